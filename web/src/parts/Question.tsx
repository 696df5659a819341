// The open question: what is proposed, with a tick for each part of it, or the choices that a sentence could mean.

import { send } from "../conversation";
import type { Ask } from "../protocol";
import { text } from "../text";
import { useTicks } from "../ticks";
import { TidyingTable } from "./TidyingTable";
import { View } from "./View";
import { YesOrNo } from "./YesOrNo";

function Approval({ ask, question }: { ask: Ask; question: number }) {
  const { unticked, box } = useTicks();
  const calls = ask.calls.map((_, position) => position).filter((position) => !unticked.has(position));
  let numbered = 0;
  // The buttons stand for the last line. When there are several calls, each begins with its number.
  const pieces = ask.view.slice(0, -1).map((part) => {
    const words = "text" in part ? part.text : "heading" in part ? part.heading : "";
    if (ask.calls.length === 1 || !words.startsWith(`${numbered + 1}.`)) return <View parts={[part]} />;
    return (
      <label class="tickable">
        <input {...box(numbered++)} />
        <View parts={[part]} />
      </label>
    );
  });
  return (
    <>
      {pieces}
      <YesOrNo question={question} onYes={() => send({ type: "allow", question, calls })} />
    </>
  );
}

function Choices({ ask }: { ask: Ask }) {
  // The buttons stand for the table of choices and the note under it.
  return (
    <>
      <View parts={ask.choices ? ask.view.slice(0, -2) : ask.view} />
      <div class="buttons choices">
        {ask.choices?.map(({ text: words, calls }) => (
          <button onClick={() => send({ type: "pick", calls })}>{words}</button>
        ))}
      </div>
    </>
  );
}

export function Question({ ask }: { ask: Ask }) {
  const Proposal = ask.calls.length === 1 && ask.calls[0]?.tool === "move_files" ? TidyingTable : Approval;
  return (
    <div class="question" role="group" aria-label={text().question}>
      {ask.id === null ? <Choices ask={ask} /> : <Proposal key={ask.id} ask={ask} question={ask.id} />}
    </div>
  );
}
