// What came of the latest sentence or action, above the input of any screen but the chat.

import { useEffect } from "preact/hooks";
import { send } from "../conversation";
import { update, useStore } from "../store";
import { text } from "../text";
import { Events } from "./Events";
import { IconButton } from "./Icon";

/** How long a plain receipt stays. */
const RECEIPT_MS = 10_000;

export function Outcome() {
  const { log, shownFrom, question, plan, isBusy } = useStore();
  const all = shownFrom === undefined ? [] : log.slice(shownFrom);
  // The calendar shows a plan in place, so the grid that a terminal gets for it is left out.
  const events = all.map((event) =>
    plan && event.type === "text" && event.view
      ? { ...event, view: event.view.filter((part) => !("table" in part || "heading" in part)) }
      : event,
  );
  const isPassing = !isBusy && !question && events.every((event) => event.type !== "error" && event.type !== "text");
  useEffect(() => {
    const timer = isPassing ? setTimeout(() => update({ shownFrom: undefined }), RECEIPT_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isPassing, log]);
  if (!question && !isBusy && events.length === 0) return null;

  const close = async () => {
    if (question?.id) await send({ type: "answer", question: question.id, yes: false });
    update({ shownFrom: undefined, question: undefined });
  };
  return (
    <div class="outcome">
      <div class="scrolls" tabIndex={0}>
        <Events events={events} />
      </div>
      <IconButton name="close" label={text().close} onClick={close} />
    </div>
  );
}
