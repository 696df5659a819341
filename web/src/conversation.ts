// Sends the owner's sentences and actions, and turns the events that come back into the shared state.

import { Refused, linesOf, post, problemOf, request } from "./api";
import type { Input, Plan, TurnEvent } from "./protocol";
import { save } from "./storage";
import { state, update, type Message } from "./store";
import { text } from "./text";
import { now } from "./time";

/** Beside sentences, these still mean the same later, so they can wait for a connection. */
const CAN_WAIT = ["add_todo", "complete_todo", "finish_item", "add_event"];
const CONVERSATION = "conversation";

/** One message at a time, in the order in which they were given. */
let queue: Promise<unknown> = Promise.resolve();

function take(event: TurnEvent): void {
  const last = state.log.at(-1);
  if (event.type === "conversation") {
    sessionStorage.setItem(CONVERSATION, String(event.id));
    update({ conversation: event.id });
  } else if (event.type === "text" && !event.view && last?.type === "text" && !last.view) {
    update({ log: [...state.log.slice(0, -1), { ...last, text: last.text + event.text }] });
  } else if (event.type === "ask") {
    update({ question: event });
  } else if (!["route", "usage", "progress", "done"].includes(event.type)) {
    const isPlan = event.type === "tool_result" && ["plan_todos", "adjust_plan", "add_wish"].includes(event.name);
    update({ log: [...state.log, event], plan: isPlan && !event.is_error ? (event.result as Plan) : state.plan });
  }
}

/** Returns whether the server took the message and nothing in it failed. It throws if the server was not reached. */
async function deliver(message: Message): Promise<boolean> {
  try {
    let hasWorked = true;
    const response = await request("/api/send", { ...message, conversation: state.conversation });
    for await (const line of linesOf(response)) {
      const event = JSON.parse(line) as TurnEvent;
      hasWorked &&= event.type !== "error";
      take(event);
    }
    return hasWorked;
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    take(error.problem);
    return false;
  }
}

function keepWaiting(waiting: Message[]): void {
  if (!state.token) return;
  save("waiting", waiting);
  update({ waiting });
}

async function turn(message: Message): Promise<boolean> {
  const { input } = message;
  const said: TurnEvent[] = input.type === "say" ? [{ type: "said", text: input.text || text().aFile }] : [];
  const shownFrom = state.log.length + said.length;
  update({ log: [...state.log, ...said], shownFrom, question: undefined, plan: undefined, isBusy: true });
  try {
    return await deliver(message);
  } catch {
    const canWait = input.type === "say" ? !input.attachment : input.type === "call" && CAN_WAIT.includes(input.tool);
    if (canWait) keepWaiting([...state.waiting, { ...message, written_at: Math.floor(now().instant / 1000) }]);
    else take(problemOf(text().needsConnection));
    update({ isConnected: false });
    return canWait;
  } finally {
    update({ isBusy: false, version: state.version + 1 });
  }
}

/** Sends `input`. An edit names the item that it has `seen`, and is refused if that has changed since. */
export function send(input: Input, seen?: Message["seen"]): Promise<boolean> {
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const sent = queue.then(() => turn({ input, key, seen }));
  queue = sent;
  return sent;
}

export function call(tool: string, given: Record<string, unknown>, seen?: Message["seen"]): Promise<boolean> {
  return send({ type: "call", tool, arguments: given }, seen);
}

/** Sends what was done with no connection. The server knows each message by its key, so none counts twice. */
export function sendWaiting(): void {
  const sendAll = async () => {
    if (state.waiting.length > 0) update({ shownFrom: state.log.length });
    for (const message of state.waiting) {
      await deliver(message);
      keepWaiting(state.waiting.filter((other) => other.key !== message.key));
    }
  };
  queue = queue.then(sendAll).catch(() => update({ isConnected: false }));
}

/** Shows a problem of the page's own, where the outcome of a turn would be. */
export function report(message: string): void {
  update({ shownFrom: state.log.length, log: [...state.log, problemOf(message)] });
}

export function stop(): void {
  post("/api/stop", { conversation: state.conversation }).catch(() => update({ isConnected: false }));
}

/** Goes on with the stored conversation `id`, or begins a new one. */
export async function open(id: number | undefined): Promise<void> {
  sessionStorage.setItem(CONVERSATION, String(id ?? ""));
  update({ conversation: id, log: [], question: undefined, shownFrom: undefined });
  if (id === undefined) return;
  const past = await post<TurnEvent[]>("/api/past", { conversation: id }).catch(() => []);
  if (state.log.length === 0) update({ log: past });
}

/** Each tab has a conversation of its own, which outlasts a reload. */
export function resume(): Promise<void> {
  return open(Number(sessionStorage.getItem(CONVERSATION)) || undefined);
}
