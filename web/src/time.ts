// Times on the owner's clock. The server writes them with the owner's offset, and the page shows them as written, so a
// phone in another zone agrees with the terminal. A "wall time" here is `2027-01-04T10:00`, or a date alone.

import { state } from "./store";
import { locale } from "./text";

const DAY_MS = 86_400_000;

export function wall(time: string): string {
  return time.slice(0, 16);
}

/** A wall time as a `Date` whose UTC fields show it. */
export function asDate(time: string): Date {
  return new Date(time.length > 10 ? `${wall(time)}Z` : time);
}

export function wallOf(date: Date): string {
  return wall(date.toISOString());
}

export function now(): { wall: string; day: string; instant: number } {
  const time = wallOf(new Date(Date.now() + state.clockOffset));
  return { wall: time, day: time.slice(0, 10), instant: Date.parse(`${time}:00${state.server?.now.slice(19) ?? "Z"}`) };
}

export function addDays(day: string, days: number): string {
  return wallOf(new Date(asDate(day).getTime() + days * DAY_MS)).slice(0, 10);
}

export function minutesBetween(start: string, end: string): number {
  return (asDate(end).getTime() - asDate(start).getTime()) / 60_000;
}

export function clock(time: string): string {
  return time.slice(11, 16);
}

export function dayInWords(time: string, style: "short" | "long" = "short"): string {
  const options = { month: style, day: "numeric", weekday: style, timeZone: "UTC" } as const;
  return asDate(time.slice(0, 10)).toLocaleDateString(locale(), options);
}

/** A wall time as the server's tools read it. */
export function inWords(time: string): string {
  return wall(time).replace("T", " ");
}
