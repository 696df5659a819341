// The todos of each list, those that are finished, and the reminders with their history.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useTool } from "../api";
import { call } from "../conversation";
import { Dialog, valuesOf } from "../parts/Dialog";
import { Card, Loading } from "../parts/Loading";
import { TodoList } from "../parts/TodoList";
import type { Reminder, Todo } from "../protocol";
import { text } from "../text";
import { clock, dayInWords } from "../time";

const MOST_FINISHED = 20;

function List({ name, todos }: { name: string | null; todos: Todo[] }) {
  const add = (event: JSX.TargetedSubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    void call("add_todo", { title: valuesOf(event.currentTarget).title, list: name });
    event.currentTarget.reset();
  };
  return (
    <Card title={name ?? text().todos}>
      <TodoList todos={todos} />
      <form onSubmit={add}>
        <input
          class="adding"
          name="title"
          required
          autocomplete="off"
          placeholder={`+ ${text().add}`}
          aria-label={`${text().add}: ${name ?? text().todos}`}
        />
      </form>
    </Card>
  );
}

function ReminderDialog({ reminder, onClose }: { reminder: Reminder; onClose: () => void }) {
  const history = useTool("item_history", { id: reminder.id }, false);
  const outcomes: Record<string, string> = { done: text().done, skipped: text().skipped, missed: text().missed };
  return (
    <Dialog title={reminder.title} onClose={onClose}>
      <p>{[reminder.when, reminder.repeat].filter(Boolean).join(" · ")}</p>
      <Loading of={{ ...history, data: history.data?.times }} empty={text().noActivity}>
        {(times) => (
          <ul>
            {times.map(({ at, outcome }) => (
              <li>
                {dayInWords(at)} {clock(at)} · {outcomes[outcome] ?? "–"}
              </li>
            ))}
          </ul>
        )}
      </Loading>
      <div class="buttons">
        <button class="danger" onClick={() => call("remove_item", { id: reminder.id }).then(onClose)}>
          {text().remove}
        </button>
      </div>
    </Dialog>
  );
}

function Reminders() {
  const reminders = useTool("list_reminders");
  const [opened, setOpened] = useState<Reminder>();
  const row = (reminder: Reminder) => (
    <li key={reminder.id}>
      <button class="row" onClick={() => setOpened(reminder)}>
        {reminder.title}
        <small>{reminder.repeat ?? reminder.when}</small>
      </button>
    </li>
  );
  return (
    <Card title={text().reminders}>
      <Loading of={reminders} empty={text().noReminders}>
        {(all) => <ul class="rows">{all.map(row)}</ul>}
      </Loading>
      {opened && <ReminderDialog reminder={opened} onClose={() => setOpened(undefined)} />}
    </Card>
  );
}

function Finished() {
  const finished = useTool("list_todos", { done: true }, false);
  const row = ({ id, title }: Todo) => (
    <li key={id}>
      <span class="row">{title}</span>
      <button onClick={() => call("reopen_todo", { id })}>{text().reopen}</button>
    </li>
  );
  return (
    <Loading of={finished} empty={text().noActivity}>
      {(all) => <ul class="rows">{all.slice(0, MOST_FINISHED).map(row)}</ul>}
    </Loading>
  );
}

export function Lists() {
  const todos = useTool("list_todos");
  const [showsFinished, setShowsFinished] = useState(false);
  const lists = (all: Todo[]) =>
    [...new Set([null, ...all.map((todo) => todo.list)])].map((name) => (
      <List key={name} name={name} todos={all.filter((todo) => todo.list === name)} />
    ));
  return (
    <>
      <h1>{text().lists}</h1>
      <div class="masonry">
        <Loading of={todos}>{lists}</Loading>
        <Reminders />
        <details class="card" onToggle={(event) => setShowsFinished(event.currentTarget.open)}>
          <summary>{text().finished}</summary>
          {showsFinished && <Finished />}
        </details>
      </div>
    </>
  );
}
