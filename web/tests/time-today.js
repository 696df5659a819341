// For the benchmark. Pairs at the given link, and prints the median milliseconds from a reload until Today shows its todos.

import { chromium } from "playwright-core";
import { CHROMIUM } from "./harness.js";

const browser = await chromium.launch({ executablePath: CHROMIUM, env: {} });
const page = await browser.newPage();
await page.goto(process.argv[2]);
await page.locator("h1").waitFor();
const times = [];
while (times.length < 9) {
  // What was last shown is forgotten, so that the server's answer is timed.
  await page.evaluate(() =>
    Object.keys(localStorage).map((key) => key.includes("read ") && localStorage.removeItem(key)),
  );
  await page.reload({ waitUntil: "commit" });
  const shown = await page.waitForFunction(() => document.querySelector(".tick") && performance.now());
  times.push(await shown.jsonValue());
  await page.waitForTimeout(500);
}
await browser.close();
console.log(times.toSorted((one, other) => one - other)[4]);
