// Draws the events of a conversation, and its open question.

import { call } from "../conversation";
import type { TurnEvent } from "../protocol";
import { useStore } from "../store";
import { text } from "../text";
import { Markdown } from "./Markdown";
import { Question } from "./Question";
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
