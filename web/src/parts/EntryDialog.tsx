// Adding an event and changing an event or a reminder, with the question that a repeat needs.

import { useState } from "preact/hooks";
import { call } from "../conversation";
import type { Entry } from "../protocol";
import { text } from "../text";
import { addDays, clock, dayInWords, inWords, minutesBetween, wall } from "../time";
import { Dialog, Field, type Values } from "./Dialog";
import { TodoDialog } from "./TodoList";

/** From a wall time to one that is not included, or the same in dates. */
export type Span = { start: string; end: string };

/** A call that changes `entry`, which was read at `cursor`. */
export type Change = { entry: Entry; cursor: number; tool: string; given: Values };

/** The arguments that give an item the time `span`. */
export function timeArguments({ start, end }: Span, hasLength = true): Values {
  if (start.length === 10) {
    const last = addDays(end, -1);
    return { when: hasLength && last > start ? `${start} to ${last}` : start };
  }
  return { when: inWords(start), ...(hasLength && { length: `${minutesBetween(start, end)}m` }) };
}

export function apply({ entry, cursor, tool, given }: Change, scope: Record<string, unknown> = {}): Promise<boolean> {
  return call(tool, { id: entry.id, ...given, ...scope }, [Number(entry.id), cursor]);
}

/** Asks which times of a repeat `change` is for, and then makes it. */
export function ScopeDialog({ change, onClose }: { change: Change; onClose: () => void }) {
  const on = inWords(change.entry.start);
  const { when } = change.given;
  // For the whole repeat only the hour is given, so a move to another day is not on offer there.
  const isSameDay = when === undefined || (when.startsWith(on.slice(0, 10)) && !change.entry.all_day);
  const choose = (scope: Record<string, unknown>) => () => apply(change, scope).then(onClose);
  return (
    <Dialog title={text().whichTimes} onClose={onClose}>
      <div class="buttons choices">
        <button onClick={choose({ on })}>{text().onlyThis}</button>
        <button onClick={choose({ on, following: true })}>{text().following}</button>
        {isSameDay && <button onClick={choose(when ? { when: clock(when) } : {})}>{text().all}</button>}
      </div>
    </Dialog>
  );
}

function SpanFields({ start, end, hasEnd }: Span & { hasEnd: boolean }) {
  const isAllDay = start.length === 10;
  const type = isAllDay ? "date" : "datetime-local";
  return (
    <div class="pair wide">
      <Field label={text().start} name="start" type={type} value={wall(start)} required />
      {hasEnd && (
        <Field label={text().end} name="end" type={type} value={isAllDay ? addDays(end, -1) : wall(end)} required />
      )}
    </div>
  );
}

function spanIn({ start = "", end = start }: Values): Span {
  return { start, end: start.length === 10 ? addDays(end, 1) : end };
}

export function NewEventDialog({ span, onClose }: { span: Span; onClose: () => void }) {
  const add = async (values: Values) => {
    if (await call("add_event", { title: values.title, place: values.place || null, ...timeArguments(spanIn(values)) }))
      onClose();
  };
  return (
    <Dialog title={text().newEvent} onClose={onClose} onSubmit={add}>
      <Field label={text().title} name="title" required />
      <SpanFields {...span} hasEnd />
      <Field label={text().place} name="place" />
      <div class="buttons">
        <button class="primary">{text().add}</button>
      </div>
    </Dialog>
  );
}

export function EntryDialog({ entry, cursor, onClose }: { entry: Entry; cursor: number; onClose: () => void }) {
  const [change, setChange] = useState<Change>();
  if (change) return <ScopeDialog change={change} onClose={onClose} />;
  if (typeof entry.id === "string") {
    return (
      <Dialog title={entry.title} onClose={onClose}>
        <p>
          {[`${dayInWords(entry.start)} ${clock(entry.start)}`, entry.place, entry.calendar, entry.note]
            .filter(Boolean)
            .join(" · ")}
        </p>
        <p class="quiet">{text().readOnly}</p>
      </Dialog>
    );
  }
  if (entry.kind === "todo") return <TodoDialog id={entry.id} onClose={onClose} />;

  const isEvent = entry.kind === "event";
  // The dialog closes even if the edit is refused, as the screen behind it then shows the newer version and the reason.
  const act = (tool: string, given: Values) =>
    entry.repeats ? setChange({ entry, cursor, tool, given }) : apply({ entry, cursor, tool, given }).then(onClose);
  const save = (values: Values) => {
    const span = spanIn(values);
    const hasMoved = span.start !== wall(entry.start) || (isEvent && span.end !== wall(entry.end));
    const changed = (["title", "place", "note"] as const).filter((name) => values[name] !== (entry[name] ?? ""));
    const given = Object.fromEntries(changed.map((name) => [name, values[name] || "none"]));
    return hasMoved || changed.length > 0
      ? act("edit_item", { ...given, ...(hasMoved && timeArguments(span, isEvent)) })
      : onClose();
  };
  const finish = () =>
    call("finish_item", { id: entry.id, on: entry.repeats ? inWords(entry.start) : null }).then(onClose);
  return (
    <Dialog title={entry.title} onClose={onClose} onSubmit={save}>
      <Field label={text().title} name="title" value={entry.title} required />
      <SpanFields start={entry.start} end={entry.end} hasEnd={isEvent} />
      <Field label={text().place} name="place" value={entry.place} />
      <Field label={text().note} name="note" value={entry.note} />
      <div class="buttons">
        <button class="primary">{text().save}</button>
        {(entry.block || !isEvent) && !entry.done && (
          <button type="button" onClick={finish}>
            {text().done}
          </button>
        )}
        <button type="button" class="danger" onClick={() => act("remove_item", {})}>
          {text().remove}
        </button>
      </div>
    </Dialog>
  );
}
