// Requests to the server, and the hooks that keep a screen's data fresh.

import { useEffect, useState } from "preact/hooks";
import type { Problem, ToolResults } from "./protocol";
import { load, save } from "./storage";
import { state, update, useStore } from "./store";

/** The server answered, and said no. Any other error means that it was not reached. */
export class Refused extends Error {
  constructor(
    readonly status: number,
    readonly problem: Problem,
  ) {
    super(problem.message);
  }
}

/** A failure that the server has not described. */
export function problemOf(message: string): Problem {
  return { type: "error", kind: "service", message, hint: null };
}

/** A tunnel answers with these when the computer behind it does not. */
const GATEWAY_ERRORS = [502, 504];

export async function request(path: string, body?: unknown, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(path, {
    method: body === undefined ? "GET" : "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${state.token}` },
    body: JSON.stringify(body),
    signal,
  });
  if (response.ok) return response;
  if (GATEWAY_ERRORS.includes(response.status)) throw new TypeError(response.statusText);
  if (response.status === 401) {
    localStorage.clear();
    sessionStorage.clear();
    update({ token: undefined, log: [], waiting: [] });
  }
  const isJson = response.headers.get("content-type") === "application/json";
  throw new Refused(response.status, isJson ? await response.json() : problemOf(await response.text()));
}

export async function post<T>(path: string, body: unknown = {}): Promise<T> {
  return (await request(path, body)).json() as Promise<T>;
}

export function base64Of(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () => resolve(String(reader.result).replace(/^[^,]*,/, "")));
    reader.addEventListener("error", () => reject(reader.error));
    reader.readAsDataURL(file);
  });
}

/** Each line of a response, as it arrives. */
export async function* linesOf(response: Response): AsyncGenerator<string> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines;
  }
}

export type Loaded<T> = { data: T | undefined; problem: string | undefined; retry: () => void };

/** The answer to a request, fetched again at every change. With `keeps`, the last one stands in while there is no other. */
export function useAnswer<T>(path: string, body: unknown = {}, keeps = false): Loaded<T> {
  const { version } = useStore();
  const key = `read ${path} ${JSON.stringify(body)}`;
  const [fetched, setFetched] = useState<{ key: string; data?: T; problem?: string }>();
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    let isCurrent = true;
    const show = (data: T) => {
      // An answer may arrive just after this browser was unpaired.
      if (keeps && state.token) save(key, data);
      if (isCurrent) setFetched({ key, data });
    };
    const fail = (error: Error) => {
      const problem = error instanceof Refused ? error.message : "";
      if (isCurrent) setFetched((last) => ({ key, data: last?.key === key ? last.data : undefined, problem }));
    };
    post<T>(path, body).then(show, fail);
    return () => (isCurrent = false);
  }, [key, version, attempt]);
  const current = fetched?.key === key ? fetched : undefined;
  const data = current?.data ?? (keeps ? load<T>(key) : undefined);
  return { data, problem: current?.problem, retry: () => setAttempt(attempt + 1) };
}

/** A reading tool's result, and the cursor at which it was read. */
export function useTool<Name extends keyof ToolResults>(
  tool: Name,
  given: Record<string, unknown> = {},
  keeps = true,
): Loaded<ToolResults[Name]> & { cursor: number } {
  const answer = useAnswer<{ result?: ToolResults[Name]; problem?: string; cursor: number }>(
    "/api/read",
    { tool, arguments: given },
    keeps,
  );
  const problem = answer.data?.problem ?? answer.problem;
  return { data: answer.data?.result, problem, retry: answer.retry, cursor: answer.data?.cursor ?? 0 };
}
