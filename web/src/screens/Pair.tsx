import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Refused } from "../api";
import { pair } from "../connection";
import { Field, valuesOf } from "../parts/Dialog";
import { text } from "../text";

export function Pair() {
  const [problem, setProblem] = useState<string>();
  const submit = (event: JSX.TargetedSubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    pair(valuesOf(event.currentTarget).code ?? "").catch((error: unknown) =>
      setProblem(error instanceof Refused ? error.message : text().unreachable),
    );
  };
  return (
    <main class="pairing">
      <form class="card" onSubmit={submit}>
        <img src="/icon.svg" alt="guanjia" width="56" height="56" />
        <h1>{text().pairTitle}</h1>
        <p>{text().pairHow}</p>
        <pre>guanjia web pair</pre>
        <Field label={text().code} name="code" required />
        {problem && (
          <p class="problem" role="alert">
            {problem}
          </p>
        )}
        <button class="primary">{text().pair}</button>
      </form>
    </main>
  );
}
