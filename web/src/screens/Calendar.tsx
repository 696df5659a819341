// The day, the week and the month. All that a drag does can also be done in the dialog that a tap or Enter opens.

import type { EventApi, EventInput } from "fullcalendar";
import { Draggable } from "fullcalendar/interaction";
import { useEffect, useRef, useState } from "preact/hooks";
import { useAnswer, useTool } from "../api";
import { call } from "../conversation";
import {
  EntryDialog,
  NewEventDialog,
  ScopeDialog,
  apply,
  timeArguments,
  type Change,
  type Span,
} from "../parts/EntryDialog";
import { Grid, VIEWS, type GridProps } from "../parts/Grid";
import { IconButton } from "../parts/Icon";
import { Loading } from "../parts/Loading";
import { TodoDialog, detailsOf } from "../parts/TodoList";
import type { Day, Entry, Plan, Todo } from "../protocol";
import { useStore } from "../store";
import { locale, text } from "../text";
import { addDays, asDate, dayInWords, inWords, minutesBetween, now, wall, wallOf } from "../time";

type ViewName = GridProps["view"];
/** What an event on the grid stands for: an entry, or a block that a plan proposes for its todo at `position`. */
type Meaning = { entry: Entry } | { position: number; start: string };

/** The first and the last day that `view` shows around `date`. */
function daysShown(view: ViewName, date: string): [string, string] {
  if (view === "day") return [date, date];
  const start = view === "month" ? `${date.slice(0, 8)}01` : date;
  const monday = addDays(start, -((asDate(start).getUTCDay() + 6) % 7));
  return [monday, addDays(monday, view === "month" ? 41 : 6)];
}

function stepped(view: ViewName, date: string, direction: number): string {
  if (view !== "month") return addDays(date, direction * (view === "week" ? 7 : 1));
  const first = asDate(date);
  return wallOf(new Date(Date.UTC(first.getUTCFullYear(), first.getUTCMonth() + direction))).slice(0, 10);
}

function eventsOf(entries: Entry[], plan: Plan | undefined): EventInput[] {
  const changes = plan?.changes ?? [];
  const isLeaving = (entry: Entry) =>
    entry.block && changes.some(({ removed }) => removed.some(({ start }) => start === entry.start));
  const clashes = (entry: Entry) =>
    entry.busy &&
    entries.some((other) => other !== entry && other.busy && other.start < entry.end && entry.start < other.end);
  const stored = entries.map((entry) => ({
    title: `${entry.done ? "✓ " : ""}${clashes(entry) ? `⚠ ${entry.title} · ${text().clashes}` : entry.title}`,
    start: wall(entry.start),
    end: entry.end === entry.start ? undefined : wall(entry.end),
    allDay: entry.all_day,
    startEditable: typeof entry.id === "number",
    durationEditable: typeof entry.id === "number" && entry.kind === "event",
    className: [
      "entry",
      entry.block ? "block" : typeof entry.id === "string" ? "subscribed" : entry.kind,
      clashes(entry) && "clash",
      isLeaving(entry) && "leaving",
    ]
      .filter(Boolean)
      .join(" "),
    extendedProps: { entry } satisfies Meaning,
  }));
  const proposed = changes.flatMap(({ title, added }, position) =>
    added.map(({ start, end }) => ({
      title,
      start: wall(start),
      end: wall(end),
      editable: true,
      className: "entry proposed",
      extendedProps: { position, start } satisfies Meaning,
    })),
  );
  return [...stored, ...proposed];
}

function TodosToPlace() {
  const todos = useTool("list_todos");
  const [opened, setOpened] = useState<number>();
  const list = useRef<HTMLElement>(null);
  useEffect(() => {
    const draggable = new Draggable(list.current as HTMLElement, {
      itemSelector: "[data-todo]",
      eventData: { create: false },
    });
    return () => draggable.destroy();
  }, []);
  const row = (todo: Todo) => (
    <li key={todo.id} data-todo={todo.id}>
      <button class="row" onClick={() => setOpened(todo.id)}>
        {todo.title}
        <small>{detailsOf(todo)}</small>
      </button>
    </li>
  );
  const worthTime = todos.data?.filter(
    (todo) => todo.list === null || todo.due !== null || todo.estimate_minutes !== null,
  );
  return (
    <aside class="card" ref={list}>
      <h2>{text().unplanned}</h2>
      <Loading of={{ ...todos, data: worthTime }} empty={text().noTodos}>
        {(all) => <ul class="rows">{all.map(row)}</ul>}
      </Loading>
      {opened !== undefined && <TodoDialog id={opened} onClose={() => setOpened(undefined)} />}
    </aside>
  );
}

export function Calendar() {
  const { plan, question } = useStore();
  const [view, setView] = useState<ViewName>(innerWidth < 700 ? "day" : "week");
  const [date, setDate] = useState(now().day);
  const [dialog, setDialog] = useState<{ span: Span } | { entry: Entry; cursor: number } | { change: Change }>();
  const [from, to] = daysShown(view, date);
  const entries = useTool("show_day", { when: from === to ? from : `${from} to ${to}` });
  const days = useAnswer<Day[]>("/api/days", { from, to }, true).data ?? [];
  const { cursor } = entries;
  const close = () => setDialog(undefined);

  const move = (event: EventApi, span: Span) => {
    const meaning = event.extendedProps as Meaning;
    if ("position" in meaning) {
      const dragged = [
        String(meaning.position),
        inWords(meaning.start),
        inWords(span.start),
        `${minutesBetween(span.start, span.end)}m`,
      ];
      return void call("adjust_plan", { dragged });
    }
    const { entry } = meaning;
    const change = { entry, cursor, tool: "edit_item", given: timeArguments(span, entry.kind === "event") };
    if (entry.repeats && entry.kind !== "todo") setDialog({ change });
    else void apply(change);
  };
  const open = ({ extendedProps }: EventApi) =>
    "entry" in extendedProps && setDialog({ entry: extendedProps.entry as Entry, cursor });
  const dropTodo = (id: number, start: string) =>
    void (start.length === 10
      ? call("edit_todo", { id, due: start })
      : call("add_block", { id, when: inWords(start) }));
  const isThisWeek = daysShown("week", date)[0] <= now().day;
  const heading =
    view === "day"
      ? dayInWords(date)
      : asDate(date).toLocaleDateString(locale(), { year: "numeric", month: "long", timeZone: "UTC" });
  return (
    <>
      <header>
        <h1>{heading}</h1>
        <IconButton name="previous" label={text().previous} onClick={() => setDate(stepped(view, date, -1))} />
        <button onClick={() => setDate(now().day)}>{text().today}</button>
        <IconButton name="next" label={text().next} onClick={() => setDate(stepped(view, date, 1))} />
        <div class="segments">
          {(Object.keys(VIEWS) as ViewName[]).map((name) => (
            <button aria-pressed={name === view} onClick={() => setView(name)}>
              {text()[name]}
            </button>
          ))}
        </div>
        <button onClick={() => setDialog({ span: { start: `${date}T14:00`, end: `${date}T15:00` } })}>
          {text().newEvent}
        </button>
        <button
          class="primary"
          onClick={() => call("plan_todos", isThisWeek ? {} : { when: daysShown("week", date).join(" to ") })}
        >
          {text().planWeek}
        </button>
      </header>
      {entries.data === undefined && entries.problem !== undefined && <Loading of={entries}>{() => null}</Loading>}
      <div class="board">
        <Grid
          view={view}
          date={date}
          days={days}
          events={eventsOf(entries.data?.filter((entry) => "start" in entry) ?? [], question?.id ? plan : undefined)}
          onCreate={(span) => setDialog({ span })}
          onOpen={open}
          onMove={move}
          onDropTodo={dropTodo}
        />
        <TodosToPlace />
      </div>
      {dialog && "span" in dialog && <NewEventDialog span={dialog.span} onClose={close} />}
      {dialog && "entry" in dialog && <EntryDialog {...dialog} onClose={close} />}
      {dialog && "change" in dialog && <ScopeDialog change={dialog.change} onClose={close} />}
    </>
  );
}
