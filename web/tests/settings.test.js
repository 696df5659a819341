// The first-run guide, the settings, and finding one's way back to a day or a conversation.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { PHONE, assertAccessible, eventually, goTo, newOwner, say } from "./harness.js";

test("the guide saves each step, names a wrong value, and ends with a sentence that works", async (t) => {
  const owner = newOwner(t);
  const page = await owner.open(PHONE);
  const next = () => page.getByRole("button", { name: "Next" }).click();
  await page.getByRole("button", { name: "Set up" }).click();
  await page.getByLabel("City, for the weather").fill("Tainan");
  await assertAccessible(page);
  await next();
  await page.getByLabel("Work from").fill("10:00");
  await next();
  await page.getByLabel("Name").fill("nonsense");
  await next();
  await page.getByRole("alert").waitFor();
  await page.getByLabel("Name").fill("");
  await next();
  await page.getByRole("button", { name: /take out the trash/ }).click();
  await eventually(() => assert.equal(owner.json("reminder", "list").length, 1));
  assert.match(owner.run("config", "get", "weather.place"), /Tainan/);
  assert.match(owner.run("config", "get", "plan.start"), /10:00/);
});

test("a saved language changes the page, and a saved key is not shown again", async (t) => {
  const page = await newOwner(t).open();
  await goTo(page, "settings");
  await page.getByLabel("Key").fill("sk-test-0123456789abcdef");
  await page.getByRole("button", { name: "Save" }).last().click();
  await eventually(async () => assert.equal(await page.getByLabel("Key").inputValue(), "********"));
  await page.getByLabel("Language").selectOption("zh-TW");
  await page.getByRole("button", { name: "Save" }).first().click();
  await page.getByRole("heading", { name: "設定" }).waitFor();
});

test("a search finds an earlier conversation, which opens", async (t) => {
  const page = await newOwner(t).open();
  await goTo(page, "chat");
  await say(page, "todo: renew the passport");
  await page.getByText("Added todo #1").waitFor();
  await page.getByRole("button", { name: "New conversation" }).click();
  await page.getByRole("button", { name: "Earlier conversations" }).click();
  await page.getByRole("searchbox").fill("kangaroo");
  await page.getByText("Nothing was found.").waitFor();
  await page.getByRole("searchbox").fill("passport");
  await page.locator("dialog .row").first().click();
  await page.getByText("Added todo #1").waitFor();
});

test("the month has its events, lunar dates and days off", async (t) => {
  const owner = newOwner(t, "zh-TW");
  owner.run("2月10日下午三點跟阿姨喝茶");
  const page = await owner.open();
  await goTo(page, "calendar");
  await page.getByRole("button", { name: "月", exact: true }).click();
  await page.locator("main header button.round").last().click();
  await page.getByText("跟阿姨喝茶").first().waitFor();
  await page.getByText("除夕").first().waitFor();
  await assertAccessible(page);
});

/** A CalDAV account with one empty calendar, which takes no writes. */
function refuseWrites(request, response) {
  const property = `<d:current-user-principal><d:href>/</d:href></d:current-user-principal>
    <c:calendar-home-set><d:href>/</d:href></c:calendar-home-set><d:displayname>Family</d:displayname>
    <d:resourcetype><d:collection/><c:calendar/></d:resourcetype>`;
  const found = `<d:response><d:href>/family/</d:href><d:propstat><d:prop>${property}</d:prop>
    <d:status>HTTP/1.1 200 OK</d:status></d:propstat></d:response>`;
  response.statusCode = request.method === "PUT" ? 503 : 207;
  response.end(`<d:multistatus xmlns:d="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav">
    ${request.method === "PROPFIND" ? found : "<d:sync-token>1</d:sync-token>"}</d:multistatus>`);
}

test("the settings show when a calendar was last synced, and what is waiting", async (t) => {
  const server = createServer(refuseWrites).listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  const owner = newOwner(t);
  await owner.runWith("sesame", "calendar", "add", `http://127.0.0.1:${server.address().port}/`, "--user", "mei");
  owner.run("config", "set", "calendar.default", "Family");
  const page = await owner.open();
  await goTo(page, "settings");
  await page.getByText("Not synced yet").waitFor();
  await page.getByRole("button", { name: "Sync now" }).click();
  await page.getByText(/Last synced .* 09:1/).waitFor();
  await say(page, "meeting with Amy tomorrow at 3pm");
  await page.getByText("Waiting to be sent: 1").waitFor();
});
