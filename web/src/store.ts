// The state that all screens share, and the hook that redraws a component when it changes.

import { useLayoutEffect, useState } from "preact/hooks";
import type { Ask, Input, Plan, ServerState, TurnEvent } from "./protocol";
import { load } from "./storage";

/** A message on its way to the server. */
export type Message = { input: Input; key: string; written_at?: number; seen?: [id: number, cursor: number] };

type State = {
  token: string | undefined;
  server: ServerState | undefined;
  /** The owner's wall clock, less this device's own time. */
  clockOffset: number;
  isConnected: boolean;
  /** Goes up whenever the owner's data may have changed. */
  version: number;
  conversation: number | undefined;
  log: TurnEvent[];
  /** Where the latest turn begins in the log, while its outcome is on show. */
  shownFrom: number | undefined;
  question: Ask | undefined;
  /** The plan that the open question is about. */
  plan: Plan | undefined;
  isBusy: boolean;
  /** What was done with no connection, oldest first. */
  waiting: Message[];
};

export const state: State = {
  token: load("token"),
  server: load("server"),
  clockOffset: load("clockOffset") ?? -new Date().getTimezoneOffset() * 60_000,
  isConnected: true,
  version: 0,
  conversation: undefined,
  log: [],
  shownFrom: undefined,
  question: undefined,
  plan: undefined,
  isBusy: false,
  waiting: load("waiting") ?? [],
};

const listeners = new Set<() => void>();

export function update(changes: Partial<State>): void {
  Object.assign(state, changes);
  for (const listener of listeners) listener();
}

export function useStore(): State {
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const listener = () => redraw({});
    listeners.add(listener);
    return () => listeners.delete(listener);
  }, []);
  return state;
}
