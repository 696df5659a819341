// Runs the real program in an empty home, and opens its page in a real Chromium.

import assert from "node:assert/strict";
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";

const PROGRAM = process.env.TEST_PROGRAM ?? resolve(import.meta.dirname, "../../target/debug/guanjia");
export const CHROMIUM = process.env.TEST_CHROMIUM ?? "/usr/bin/chromium";
/** A Monday. */
const NOW = "2027-01-04T09:10+08:00";

export const DESKTOP = { viewport: { width: 1360, height: 860 } };
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };

/** An owner with a home and a running service, both of which end with the test `t`. */
export function newOwner(t, language = "en", variables = {}) {
  const home = mkdtempSync(join(tmpdir(), "guanjia-web-"));
  const env = { HOME: home, GUANJIA_HOME: home, PATH: home, TZ: "Asia/Taipei", GUANJIA_NOW: NOW, ...variables };
  const run = (...words) => execFileSync(PROGRAM, words, { env, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
  let service;
  let browser;
  const owner = {
    home,
    run,
    /** Runs a command that reads `input`, while this process goes on serving. */
    runWith: (input, ...words) =>
      new Promise((done, fail) =>
        execFile(PROGRAM, words, { env }, (error, output) => (error ? fail(error) : done(output))).stdin.end(input),
      ),
    json: (...words) => JSON.parse(run(...words, "--json")),
    start(now = NOW) {
      service = spawn(PROGRAM, ["serve"], { env: { ...env, GUANJIA_NOW: now }, stdio: "ignore" });
    },
    async stop() {
      if (service.kill()) await once(service, "exit");
    },
    link: () => new URL(owner.json("web", "--no-open").url),
    /** A paired page. Its `faults` are the script errors and breaches of the content policy that it has had. */
    async open(options = DESKTOP) {
      browser ??= await chromium.launch({
        executablePath: CHROMIUM,
        env: { HOME: home },
        args: ["--use-fake-device-for-media-stream"],
      });
      const page = await (await browser.newContext(options)).newPage();
      page.setDefaultTimeout(8000);
      page.faults = [];
      page.on("pageerror", (error) => page.faults.push(error.message));
      page.on("console", (line) => /Content Security Policy/.test(line.text()) && page.faults.push(line.text()));
      await page.goto(owner.link().href);
      await page.locator("h1").waitFor();
      return page;
    },
  };
  run("config", "set", "language", language);
  owner.start();
  t.after(async () => {
    await browser?.close();
    await owner.stop();
    rmSync(home, { recursive: true });
  });
  return owner;
}

export async function say(page, words) {
  await page.locator(".composer textarea").fill(words);
  await page.keyboard.press("Enter");
}

export function goTo(page, screen) {
  return page.locator(`nav a[href="#${screen}"]`).click();
}

/** Waits until `check` stops throwing. */
export async function eventually(check) {
  for (let tries = 60; ; tries--) {
    try {
      return await check();
    } catch (error) {
      if (tries === 0) throw error;
      await new Promise((done) => setTimeout(done, 100));
    }
  }
}

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  assert.deepEqual(
    serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    [],
  );
}
