// The conversation, with a fake model.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { goTo, newOwner, say } from "./harness.js";

/** Opens the chat, with a model that streams `pieces` to the agent. Unless it `finishes`, the reply then hangs. */
async function chatWith(t, pieces, finishes) {
  const model = createServer(async (request, response) => {
    const isAgent = (await json(request)).tools !== undefined;
    const write = (choice) => response.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
    for (const content of isAgent ? pieces : ["{}"]) write({ delta: { content } });
    if (isAgent && !finishes) return;
    write({ delta: {}, finish_reason: "stop" });
    response.end("data: [DONE]\n\n");
  }).listen(0, "127.0.0.1");
  t.after(() => model.close());
  await once(model, "listening");
  const url = `http://127.0.0.1:${model.address().port}/v1`;
  const page = await newOwner(t, "en", { GUANJIA_MODEL: "openai:fake", GUANJIA_BASE_URL: url }).open();
  await goTo(page, "chat");
  await say(page, "write a poem about the sea");
  return page;
}

test("a reply is drawn as Markdown, with no HTML, picture or script link, and outlasts a reload", async (t) => {
  const hostile = " <u>raw</u> ![picture](/icon.svg) [link](javascript:alert(1))";
  const page = await chatWith(t, ["The **wide", " sea**", hostile], true);
  await page.getByText("<u>raw</u>").waitFor();
  assert.equal(await page.locator('main u, main img, main a[href^="javascript"]').count(), 0);
  await page.getByRole("button", { name: "Send" }).waitFor();
  await page.reload();
  await page.locator("main strong", { hasText: "wide sea" }).waitFor();
  assert.deepEqual(page.faults, []);
});

test("a reply shows as it arrives, and can be stopped", async (t) => {
  const page = await chatWith(t, ["The tide is coming in.\n\n", "And then"], false);
  await page.getByText("The tide is coming in.").waitFor();
  await page.getByRole("button", { name: "Stop" }).click();
  await page.getByRole("button", { name: "Send" }).waitFor();
  await say(page, "todo: buy a boat");
  await page.getByText("Added todo #1 buy a boat").waitFor();
});
