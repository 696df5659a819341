// The JSON that the server sends and takes. docs/cli.md describes the events and the tools' results.

export type Call = { tool: string; arguments: Record<string, unknown> };

export type Part =
  | { text: string }
  | { heading: string }
  | { note: string }
  | { list: string[] }
  | { table: string[][] }
  | { diff: string[] }
  | { steps: ["waiting" | "doing" | "done", string][] }
  | { file: string };

export type Ask = {
  type: "ask";
  id: number | null;
  view: Part[];
  calls: Call[];
  choices?: { text: string; calls: Call[] }[];
};

export type Problem = { type: "error"; message: string; hint?: string | null };

export type TurnEvent =
  | Ask
  | Problem
  | { type: "conversation"; id: number }
  | { type: "said"; text: string }
  | { type: "text"; text: string; view?: Part[] }
  | { type: "tool_call"; id: string; name: string; by_model: boolean; label?: string; arguments: unknown }
  | { type: "tool_result"; id: string; name: string; is_error: boolean; result: unknown }
  | { type: "receipt"; action: number; tool: string; view: Part[] }
  | { type: "route" | "usage" | "progress" | "done" };

export type Input =
  | { type: "say"; text: string; attachment?: string }
  | { type: "speak"; recording: string }
  | ({ type: "call" } & Call)
  | { type: "answer"; question: number; yes: boolean }
  | { type: "allow"; question: number; calls: number[] }
  | { type: "pick"; calls: Call[] };

export type ServerState = { language: string; now: string; has_model: boolean; has_speech: boolean; is_new: boolean };

export type Preview = { lines: string[]; marks: [kind: string, words: string][]; problem: string | null };

/** One occurrence of an event, a reminder or a dated todo. A subscribed event has a string for its id. */
export type Entry = {
  id: number | string;
  kind: "todo" | "reminder" | "event";
  title: string;
  start: string;
  end: string;
  all_day: boolean;
  calendar: string;
  place: string | null;
  note?: string;
  busy: boolean;
  block?: boolean;
  done?: boolean;
  repeats?: boolean;
};

export type Todo = {
  id: number;
  title: string;
  due: string | null;
  due_time: string | null;
  days_left: number | null;
  priority: "高" | "中" | "低";
  list: string | null;
  repeat: string | null;
  note: string | null;
  estimate_minutes: number | null;
};

export type Reminder = { id: number; title: string; at: string; when: string; repeat: string | null };

export type Plan = {
  changes: { title: string; added: { start: string; end: string }[]; removed: { start: string; end: string }[] }[];
};

export type Tidying = {
  moves: { from: string; to: string; why: string }[];
  skipped: { path: string; why: string }[];
  warnings: string[];
};

export type SyncReport = {
  calendars: {
    id: number;
    name: string;
    started: boolean;
    synced_at: string | null;
    waiting: number;
    held: number;
    failure: string | null;
    problems: string[];
  }[];
  conflicts: { number: number; text: string }[];
  faults: string[];
};

export type Day = { date: string; lunar: string; festivals: string[]; is_off: boolean };

export type Settings = {
  values: Record<string, string | null>;
  devices: { id: number; name: string; paired_at: string; is_this: boolean; has_push: boolean }[];
  spending: { name: string; calls: number; cost_usd: number | null }[];
  push_key: string;
};
