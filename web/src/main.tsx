import { render } from "preact";
import { App } from "./App";
import { pair } from "./connection";
import { state } from "./store";
import "./style.css";

const code = /^#pair=(.+)/.exec(location.hash)?.[1];
if (code !== undefined) {
  history.replaceState(null, "", "/");
  // A browser that is paired already needs no second token. If its own has been revoked, the code is tried after all.
  const isPaired =
    state.token &&
    (await fetch("/api/state", { method: "POST", headers: { authorization: `Bearer ${state.token}` }, body: "{}" })).ok;
  if (!isPaired) await pair(code).catch(() => undefined);
}
render(<App />, document.body);
void navigator.serviceWorker?.register("/worker.js");
