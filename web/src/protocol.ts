// The JSON that the server sends and takes. `npm run check` generates `generated.ts` from the Rust types' schema.

import type { EngineEvent, PageEvent } from "./generated";

export type * from "./generated";

export type TurnEvent = EngineEvent | PageEvent;
export type Ask = Extract<TurnEvent, { type: "ask" }>;
export type Problem = Extract<TurnEvent, { type: "error" }>;
