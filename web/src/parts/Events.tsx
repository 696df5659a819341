// Draws the events of a conversation, and its open question.

import { useState } from "preact/hooks";
import { call, send } from "../conversation";
import type { Ask, TurnEvent } from "../protocol";
import { useStore } from "../store";
import { text } from "../text";
import { Markdown } from "./Markdown";
import { View } from "./View";

function Receipt({ event, isLast }: { event: TurnEvent & { type: "receipt" }; isLast: boolean }) {
  const reverse = event.tool === "undo" ? "redo" : "undo";
  return (
    <div class="receipt">
      <View parts={event.view} />
      {isLast && (
        <button onClick={() => call(reverse, reverse === "undo" ? { id: event.action } : {})}>{text()[reverse]}</button>
      )}
    </div>
  );
}

function One({ event, all }: { event: TurnEvent; all: TurnEvent[] }) {
  switch (event.type) {
    case "said":
      return <p class="said">{event.text}</p>;
    case "text":
      return event.view ? <View parts={event.view} /> : <Markdown source={event.text} />;
    case "receipt": {
      // One undo takes back a whole action, so only its last receipt has the button.
      const last = all.findLast((other) => other.type === "receipt" && other.action === event.action);
      return <Receipt event={event} isLast={last === event} />;
    }
    case "error":
      return (
        <p class="problem" role="alert">
          {event.message} <span class="quiet">{event.hint}</span>
        </p>
      );
    case "tool_call": {
      const result = all
        .slice(all.indexOf(event))
        .find((other) => other.type === "tool_result" && other.id === event.id);
      return !event.by_model ? null : (
        <details class="tool">
          <summary>{event.label}</summary>
          <pre>{JSON.stringify([event.arguments, result?.type === "tool_result" ? result.result : "…"], null, 1)}</pre>
        </details>
      );
    }
    default:
      return null;
  }
}

function Approval({ ask, question }: { ask: Ask; question: number }) {
  const positions = ask.calls.map((_, position) => position);
  const [ticked, setTicked] = useState(positions);
  const toggle = (position: number) =>
    setTicked(positions.filter((one) => ticked.includes(one) !== (one === position)));
  return (
    <div class="buttons">
      {positions.length > 1 &&
        positions.map((position) => (
          <label class="inline">
            <input type="checkbox" checked={ticked.includes(position)} onChange={() => toggle(position)} />{" "}
            {position + 1}
          </label>
        ))}
      <button class="primary" onClick={() => send({ type: "allow", question, calls: ticked })}>
        {text().yes}
      </button>
      <button onClick={() => send({ type: "answer", question, yes: false })}>{text().no}</button>
    </div>
  );
}

function Question({ ask }: { ask: Ask }) {
  // The buttons stand for the last line of an approval, and for the table of choices and the note under it.
  const parts = ask.choices ? ask.view.slice(0, -2) : ask.id === null ? ask.view : ask.view.slice(0, -1);
  return (
    <div class="question">
      <View parts={parts} />
      {ask.id !== null && <Approval key={ask.id} ask={ask} question={ask.id} />}
      <div class="buttons choices">
        {ask.choices?.map(({ text: words, calls }) => (
          <button onClick={() => send({ type: "pick", calls })}>{words}</button>
        ))}
      </div>
    </div>
  );
}

export function Events({ events }: { events: TurnEvent[] }) {
  const { question, isBusy } = useStore();
  return (
    <div class="events" aria-live="polite">
      {events.map((event) => (
        <One event={event} all={events} />
      ))}
      {question && <Question ask={question} />}
      {isBusy && <p class="quiet">{text().working}</p>}
    </div>
  );
}
