// Dragging on the week, and the same changes without a mouse.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, eventually, goTo, newOwner } from "./harness.js";

/** The entries of `day`, each as "10:00-11:00 title". */
function entriesOn(owner, day) {
  return owner
    .json("agenda", day)
    .map(({ start, end, title }) => `${start.slice(11, 16)}-${end.slice(11, 16)} ${title}`);
}

/** The point of the grid just after `time` on `date`. */
async function pointAt(page, date, time) {
  const column = await page.locator(`[data-date="${date}"]`).last().boundingBox();
  const row = await page.locator(`[data-time="${time}:00"]`).last().boundingBox();
  return [column.x + column.width / 2, row.y + 4];
}

async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 8 });
  await page.mouse.up();
}

async function openWeek(owner) {
  const page = await owner.open();
  await goTo(page, "calendar");
  await page.locator(".day-label small", { hasText: /./ }).first().waitFor();
  return page;
}

test("dragging makes, moves and lengthens an event", async (t) => {
  const owner = newOwner(t);
  const page = await openWeek(owner);
  const at = (date, time) => pointAt(page, date, time);
  const [x, y] = await at("2027-01-05", "10:30");
  await drag(page, await at("2027-01-05", "10:00"), [x, y + 14]);
  await page.getByLabel("Title").fill("Dentist");
  await page.keyboard.press("Enter");
  const event = page.locator(".entry", { hasText: "Dentist" });
  await event.waitFor();
  assert.deepEqual(entriesOn(owner, "2027-01-05"), ["10:00-11:00 Dentist"]);

  await drag(page, await at("2027-01-05", "10:30"), await at("2027-01-06", "11:30"));
  await page.locator(".entry", { hasText: "11:00" }).hover();
  assert.deepEqual(entriesOn(owner, "2027-01-06"), ["11:00-12:00 Dentist"]);

  const box = await event.boundingBox();
  const edge = [box.x + box.width / 2, box.y + box.height - 2];
  await drag(page, edge, [edge[0], edge[1] + box.height]);
  await eventually(() => assert.deepEqual(entriesOn(owner, "2027-01-06"), ["11:00-13:00 Dentist"]));
});

test("moving one time of a repeat asks which, and leaves the others", async (t) => {
  const owner = newOwner(t);
  owner.run("team meeting every Tuesday from 10am to 11am");
  const page = await openWeek(owner);
  await page.locator(".entry").waitFor();
  await drag(page, await pointAt(page, "2027-01-05", "10:30"), await pointAt(page, "2027-01-05", "12:30"));
  await page.getByRole("button", { name: "Only this one" }).click();
  await eventually(() => assert.deepEqual(entriesOn(owner, "2027-01-05"), ["12:00-13:00 team meeting"]));
  assert.deepEqual(entriesOn(owner, "2027-01-12"), ["10:00-11:00 team meeting"]);
});

test("a todo dragged onto the week gets a block there", async (t) => {
  const owner = newOwner(t);
  owner.run("todo", "add", "taxes", "--estimate", "90m");
  const page = await openWeek(owner);
  const todo = await page.locator("[data-todo]").boundingBox();
  await drag(page, [todo.x + 20, todo.y + 10], await pointAt(page, "2027-01-07", "11:00"));
  await eventually(() => assert.deepEqual(entriesOn(owner, "2027-01-07"), ["11:00-12:30 taxes"]));
});

test("a plan shows in place, can be dragged, and is stored only with a yes", async (t) => {
  const owner = newOwner(t);
  owner.run("todo", "add", "taxes", "--estimate", "60m");
  const page = await openWeek(owner);
  await page.getByRole("button", { name: "Plan my week" }).click();
  const box = await page.locator(".proposed").boundingBox();
  await drag(page, [box.x + box.width / 2, box.y + 8], await pointAt(page, "2027-01-07", "11:00"));
  await page.locator(".proposed", { hasText: "11:00" }).waitFor();
  assert.deepEqual(entriesOn(owner, "2027-01-07"), []);
  await page.locator(".outcome").getByRole("button", { name: "Yes" }).click();
  await eventually(() => assert.deepEqual(entriesOn(owner, "2027-01-07"), ["11:00-12:00 taxes"]));
});

test("a tap opens the dialog that moves an event", async (t) => {
  const owner = newOwner(t);
  owner.run("meeting with Amy today from 10am to 11am");
  const page = await owner.open(PHONE);
  await goTo(page, "calendar");
  await page.locator(".entry").tap();
  await page.getByLabel("Start").fill("2027-01-08T15:00");
  await page.getByLabel("End", { exact: true }).fill("2027-01-08T15:45");
  await page.getByRole("button", { name: "Save" }).tap();
  await eventually(() => assert.deepEqual(entriesOn(owner, "2027-01-08"), ["15:00-15:45 meeting with Amy"]));
});
