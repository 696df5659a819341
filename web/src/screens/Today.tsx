// The brief, what has rung, the day's timeline, and the todos that want attention.

import { useState } from "preact/hooks";
import { useTool } from "../api";
import { call } from "../conversation";
import { EntryDialog } from "../parts/EntryDialog";
import { Guide } from "../parts/Guide";
import { Card, Loading } from "../parts/Loading";
import { TodoList } from "../parts/TodoList";
import type { Entry } from "../protocol";
import { useStore } from "../store";
import { text } from "../text";
import { clock, dayInWords, now, wall } from "../time";

const MOST_TODOS = 8;
const MOST_RUNG = 5;

/** The brief's lines about the date, the weather and the plan. Those about single items have cards of their own. */
function Brief() {
  const brief = useTool("daily_brief", { plain: true });
  const lines = brief.data?.sections
    .flatMap((section) => section.lines)
    .filter((line) => !/^(\S+ ){0,3}#\d+ |[📅⏰]/u.test(line) || /\.$|。$/.test(line));
  return (
    <div class="brief">
      {lines?.map((line) => (
        <p>{line.replace(/^.*?\d\d:\d\d · /, "")}</p>
      ))}
    </div>
  );
}

function Rung() {
  const rung = useTool("list_rung").data?.slice(0, MOST_RUNG) ?? [];
  return rung.length === 0 ? null : (
    <Card title={text().rung}>
      <ul class="rows">
        {rung.map(({ id, title, when }) => (
          <li key={id}>
            <span class="row">
              {title}
              <small>{when}</small>
            </span>
            <button onClick={() => call("snooze_reminder", { id, shown: true })}>{text().snooze}</button>
            <button class="primary" onClick={() => call("finish_item", { id })}>
              {text().done}
            </button>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Timeline() {
  const day = useTool("show_day");
  const [opened, setOpened] = useState<{ entry: Entry; cursor: number }>();
  const entries = {
    ...day,
    data: day.data?.filter((entry) => "start" in entry).filter((entry) => entry.kind !== "todo"),
  };
  const row = (entry: Entry) => (
    <li
      class={[
        entry.block ? "block" : entry.kind,
        (entry.done || (!entry.all_day && wall(entry.end) < now().wall)) && "past",
      ]
        .filter(Boolean)
        .join(" ")}
    >
      <time>
        {entry.all_day ? text().allDay : clock(entry.start)}
        {!entry.all_day && entry.end !== entry.start && <small>{clock(entry.end)}</small>}
      </time>
      <button class="row" onClick={() => setOpened({ entry, cursor: day.cursor })}>
        {entry.done && "✓ "}
        {entry.title}
        <small>{entry.place}</small>
      </button>
    </li>
  );
  return (
    <Card title={text().timeline}>
      <Loading of={entries} empty={text().nothingToday}>
        {(all) => <ul class="rows timeline">{all.map(row)}</ul>}
      </Loading>
      {opened && <EntryDialog {...opened} onClose={() => setOpened(undefined)} />}
    </Card>
  );
}

export function Today() {
  const [isGuided, setIsGuided] = useState(false);
  const { server } = useStore();
  const todos = useTool("list_todos");
  const best = useTool("next_task").data?.todos[0];
  const overdue = todos.data?.filter((todo) => (todo.days_left ?? 0) < 0) ?? [];
  const soonest = todos.data
    ?.filter((todo) => !overdue.includes(todo) && (todo.list === null || todo.due !== null))
    .toSorted((one, other) => (one.days_left ?? 7) - (other.days_left ?? 7));
  return (
    <>
      <h1>{dayInWords(now().day, "long")}</h1>
      <Brief />
      {server?.is_new && todos.data?.length === 0 && (
        <p class="banner">
          {text().welcome} <button onClick={() => setIsGuided(true)}>{text().setUp}</button>
        </p>
      )}
      {isGuided && <Guide onClose={() => setIsGuided(false)} />}
      <div class="columns">
        <div>
          <Rung />
          <Timeline />
        </div>
        <div>
          {best && (
            <Card title={text().nextUp}>
              <p class="best">
                {best.title}{" "}
                <small>
                  {best.minutes} {text().minutes}
                </small>
              </p>
            </Card>
          )}
          {overdue.length > 0 && (
            <Card title={text().overdue}>
              <TodoList todos={overdue} />
            </Card>
          )}
          <Card title={text().todos}>
            <Loading of={{ ...todos, data: soonest }} empty={text().noTodos}>
              {(all) => <TodoList todos={all.slice(0, MOST_TODOS)} />}
            </Loading>
          </Card>
        </div>
      </div>
    </>
  );
}
