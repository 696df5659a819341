// Pairs this browser, and keeps the stream of changes open.

import { linesOf, post, request } from "./api";
import { sendWaiting } from "./conversation";
import type { ServerState } from "./protocol";
import { save } from "./storage";
import { state, update } from "./store";

const RETRY_MS = 1000;
/** The server says something every five seconds, so a stream that is quiet for this long is dead. */
const SILENCE_MS = 12_000;

export async function pair(code: string): Promise<void> {
  const system = /iPhone|iPad|Android|Mac|Windows|Linux/.exec(navigator.userAgent)?.[0];
  const browser = /Firefox|Edg|Chrome|Safari/.exec(navigator.userAgent)?.[0];
  const { token } = await post<{ token: string }>("/pair", { code, name: [browser, system].join(" · ") });
  save("token", token);
  update({ token });
}

export async function readServerState(): Promise<void> {
  const server = await post<ServerState>("/api/state");
  const clockOffset = Date.parse(`${server.now.slice(0, 19)}Z`) - Date.now();
  save("server", server);
  save("clockOffset", clockOffset);
  update({ server, clockOffset });
}

async function listen(): Promise<void> {
  const watchdog = new AbortController();
  let timer = setTimeout(() => watchdog.abort(), SILENCE_MS);
  await readServerState();
  const response = await request("/api/events", undefined, watchdog.signal);
  addEventListener("offline", () => watchdog.abort(), { once: true, signal: watchdog.signal });
  update({ isConnected: true });
  for await (const line of linesOf(response)) {
    clearTimeout(timer);
    timer = setTimeout(() => watchdog.abort(), SILENCE_MS);
    if (line === "event: change") update({ version: state.version + 1 });
    if (line === "" && (state.waiting.length > 0 || !state.isConnected)) {
      update({ isConnected: true });
      sendWaiting();
    }
  }
}

/** Listens for as long as `token` is this browser's, and connects again whenever the stream ends. */
export async function stayConnected(token: string): Promise<void> {
  while (state.token === token) {
    await listen().catch(() => update({ isConnected: false }));
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
