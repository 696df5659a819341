// Every screen, the one input, and what happens when the connection comes and goes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, PHONE, assertAccessible, eventually, goTo, newOwner, say } from "./harness.js";

const SCREENS = ["today", "calendar", "lists", "chat", "activity", "settings"];
const HOSTILE = `<img src=x onerror="alert(1)"><b>bold</b>`;
const openTodos = (owner) => owner.json("todo", "list").map((todo) => todo.title);

for (const [name, options, language] of [
  ["a desktop", DESKTOP, "en"],
  ["a phone in the dark", { ...PHONE, colorScheme: "dark" }, "zh-TW"],
]) {
  test(`every screen is accessible, fits and shows a hostile title as text on ${name}`, async (t) => {
    const owner = newOwner(t, language);
    owner.run("todo", "add", HOSTILE);
    owner.run("meeting with Amy today at 3pm");
    const page = await owner.open(options);
    await page.getByText(HOSTILE).first().waitFor();
    for (const screen of SCREENS) {
      await goTo(page, screen);
      await page.locator(`main.${screen} h1`).waitFor({ state: "attached" });
      await page.locator(".skeleton").first().waitFor({ state: "detached" });
      await assertAccessible(page);
      assert.equal(await page.locator("main img, main b").count(), 0, screen);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), screen);
    }
    assert.deepEqual(page.faults, []);
  });
}

test("the input shows what Enter will do, and Enter during composition sends nothing", async (t) => {
  const owner = newOwner(t, "zh-TW");
  const page = await owner.open();
  const input = page.locator(".composer textarea");
  await input.fill("明天早上八點提醒我倒垃圾");
  await page.locator("mark", { hasText: "明天早上八點" }).waitFor({ state: "attached" });
  await page.locator(".hint", { hasText: "倒垃圾" }).waitFor();
  await input.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  assert.equal(await input.inputValue(), "明天早上八點提醒我倒垃圾");
  assert.deepEqual(owner.json("reminder", "list"), []);

  await input.press("Enter");
  await eventually(() => assert.equal(owner.json("reminder", "list")[0].title, "倒垃圾"));
  await page.locator(".outcome").getByRole("button", { name: "復原" }).click();
  await eventually(() => assert.deepEqual(owner.json("reminder", "list"), []));
});

test("a change shows in another tab, and an edit of the older version is refused", async (t) => {
  const owner = newOwner(t);
  const [one, other] = [await owner.open(), await owner.open()];
  await say(one, "todo: call the bank");
  await other.getByRole("button", { name: "call the bank" }).click();
  await other.getByLabel("Title").fill("call the bank today");
  owner.run("todo", "edit", "1", "--title", "write to the bank");
  await one.getByRole("button", { name: "write to the bank" }).waitFor();
  await other.getByRole("button", { name: "Save" }).click();
  await other.locator("dialog").getByText("changed elsewhere").waitFor();
  await eventually(async () => assert.equal(await other.getByLabel("Title").inputValue(), "write to the bank"));
  assert.deepEqual(openTodos(owner), ["write to the bank"]);
});

test("typed text outlasts a restart of the service", async (t) => {
  const owner = newOwner(t);
  const page = await owner.open();
  await page.locator(".composer textarea").fill("todo: water the plants");
  await owner.stop();
  await page.getByText("Not connected").waitFor();
  owner.start();
  await page.getByText("Not connected").waitFor({ state: "detached" });
  await page.locator(".composer textarea").press("Enter");
  await eventually(() => assert.deepEqual(openTodos(owner), ["water the plants"]));
});

test("offline, the lists still show, and ticks and new entries are sent once on return", async (t) => {
  const owner = newOwner(t);
  owner.run("todo", "add", "buy stamps");
  const page = await owner.open(PHONE);
  await goTo(page, "lists");
  await page.getByRole("button", { name: "buy stamps" }).waitFor();
  await page.evaluate(() => navigator.serviceWorker.ready);
  await owner.stop();
  await page.reload();
  await page.getByLabel("Done: buy stamps").tap();
  await say(page, "todo: post the letter");
  await page.getByText("Waiting to be sent: 2").waitFor();
  await page.reload();

  owner.start();
  await page.getByRole("button", { name: "post the letter" }).waitFor();
  await page.reload();
  await page.getByText("Not connected").waitFor({ state: "detached" });
  assert.deepEqual(openTodos(owner), ["post the letter"]);
});

test("an unpaired browser is shut out at once and forgets the data", async (t) => {
  const owner = newOwner(t);
  owner.run("todo", "add", "a private matter");
  const page = await owner.open();
  await page.getByRole("button", { name: "a private matter" }).waitFor();
  owner.run("web", "revoke", "1");
  await page.getByText("Pair this browser").waitFor();
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), /private/);

  await page.getByLabel("Code").fill(owner.json("web", "pair").code);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "a private matter" }).waitFor();
});
