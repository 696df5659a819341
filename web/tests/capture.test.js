// What is brought to the page: files, recordings and a folder to tidy, and the questions about them.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { DESKTOP, PHONE, assertAccessible, eventually, goTo, newOwner, say } from "./harness.js";

const NOTICE = "Dear parents,\nThe museum trip is on January 21 at 8:15am.\nSigned slips are due by January 13.";

test("an attached notice becomes rows, and an unticked one is not added", async (t) => {
  const owner = newOwner(t);
  const page = await owner.open(PHONE);
  const file = { name: "notice.txt", mimeType: "text/plain", buffer: Buffer.from(NOTICE) };
  await page.locator("input[type=file]").setInputFiles(file);
  await page.getByRole("button", { name: "Send" }).click();
  await page.getByRole("checkbox", { name: /Signed slips/ }).uncheck();
  await assertAccessible(page);
  await page.getByRole("button", { name: "Yes" }).click();
  await page.getByText(/Added event #1 museum trip/).waitFor();
  assert.deepEqual(owner.json("todo", "list"), []);
});

test("a dropped file that is too large is named, and not sent", async (t) => {
  const page = await newOwner(t).open();
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(17 << 20)], "huge.pdf"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  });
  await page.getByText("huge.pdf That file is over 16 MiB.").waitFor();
  await page.getByRole("button", { name: "Send" }).click();
  assert.equal(await page.locator(".outcome").count(), 0);
});

test("the microphone's recording reaches the transcription server as WAV, and its words are acted on", async (t) => {
  let heard;
  const server = createServer(async (request, response) => {
    heard = await buffer(request);
    response.end(JSON.stringify({ text: "Remind me to call Mum tomorrow at 8am." }));
  }).listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  const owner = newOwner(t);
  await owner.stop();
  owner.run("config", "set", "speech.base_url", `http://127.0.0.1:${server.address().port}/v1`);
  owner.start();
  const page = await owner.open({ ...DESKTOP, permissions: ["microphone"] });
  await page.getByRole("button", { name: "Speak" }).click();
  await page.waitForTimeout(1500);
  await page.getByRole("button", { name: "End the recording" }).click();
  await page.getByText("🎤 Remind me to call Mum").waitFor();
  await eventually(() => assert.equal(owner.json("reminder", "list")[0].at, "2027-01-05T08:00:00+08:00"));
  assert.ok(heard.includes("WAVEfmt "));
});

test("a plan to tidy a folder is a table, and an unticked file stays where it is", async (t) => {
  const owner = newOwner(t, "en", { GUANJIA_HOME: undefined });
  const folder = join(owner.home, "Downloads");
  mkdirSync(folder);
  for (const name of ["a.pdf", "b.pdf", "c.pdf", "d.jpg", "e.jpg"]) {
    writeFileSync(join(folder, name), name);
    utimesSync(join(folder, name), 1.7e9, 1.7e9);
  }
  const page = await owner.open();
  await goTo(page, "chat");
  await say(page, "tidy my Downloads folder");
  await page.getByRole("checkbox", { name: "b.pdf" }).uncheck();
  await assertAccessible(page);
  await page.getByRole("button", { name: "Yes" }).click();
  await page.getByRole("button", { name: "Undo" }).waitFor();
  const left = ["a.pdf", "b.pdf", "c.pdf", "d.jpg", "e.jpg"].filter((name) => existsSync(join(folder, name)));
  assert.deepEqual(left, ["b.pdf"]);
});
