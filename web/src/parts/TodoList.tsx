// Todos as rows that are ticked with one thumb, and the dialog that edits one.

import { useState } from "preact/hooks";
import { useTool } from "../api";
import { call } from "../conversation";
import type { Todo } from "../protocol";
import { useStore } from "../store";
import { text } from "../text";
import { dayInWords, inWords } from "../time";
import { Choice, Dialog, Field, type Values } from "./Dialog";

/** The arguments of `edit_todo` for each field, as they stand in `values`. */
function argumentsOf(values: Values): Values {
  const { title = "", priority = "", list, note, repeat, estimate, due, due_time: hour } = values;
  return {
    title,
    priority,
    list: list || "none",
    note: note || "none",
    repeat: repeat || "none",
    estimate: estimate ? `${estimate}m` : "none",
    due: due ? `${due} ${hour}`.trim() : "none",
  };
}

export function TodoDialog({ id, onClose }: { id: number; onClose: () => void }) {
  const todos = useTool("list_todos");
  // The form shows the todo as it was when the dialog opened, or when an edit was last refused.
  const [seen, setSeen] = useState<{ todo: Todo; cursor: number }>();
  const [wasRefused, setWasRefused] = useState(false);
  const newest = todos.data?.find((todo) => todo.id === id);
  if (newest && (!seen || (wasRefused && JSON.stringify(seen.todo) !== JSON.stringify(newest)))) {
    setSeen({ todo: newest, cursor: todos.cursor });
    setWasRefused(false);
  }
  if (!seen) return null;

  const { todo } = seen;
  const act = async (tool: string, given: Values) => {
    if (await call(tool, { id, ...given }, [id, seen.cursor])) return onClose();
    setSeen({ ...seen, cursor: Math.max(seen.cursor, todos.cursor) });
    setWasRefused(true);
  };
  const save = (values: Values) => {
    const shown = { ...todo, estimate: todo.estimate_minutes };
    const before = argumentsOf(
      Object.fromEntries(Object.entries(shown).map(([name, value]) => [name, String(value ?? "")])),
    );
    const changed = Object.entries(argumentsOf(values)).filter(([name, value]) => before[name] !== value);
    if (values.block) void call("add_block", { id, when: inWords(values.block) });
    return changed.length === 0 ? onClose() : act("edit_todo", Object.fromEntries(changed));
  };
  return (
    <Dialog title={todo.title} onClose={onClose} onSubmit={save}>
      <Field label={text().title} name="title" value={todo.title} required />
      <div class="pair">
        <Field label={text().due} name="due" type="date" value={todo.due} />
        <Field label={text().dueTime} name="due_time" type="time" value={todo.due_time} />
        <Field label={text().list} name="list" value={todo.list} />
        <Choice
          label={text().priority}
          name="priority"
          value={todo.priority}
          options={{ 高: text().high, 中: text().medium, 低: text().low }}
        />
        <Field label={text().repeat} name="repeat" value={todo.repeat} />
        <Field label={text().estimate} name="estimate" type="number" value={todo.estimate_minutes} />
      </div>
      <Field label={text().note} name="note" value={todo.note} />
      <Field label={text().blockTime} name="block" type="datetime-local" />
      <div class="buttons">
        <button class="primary">{text().save}</button>
        <button type="button" class="danger" onClick={() => act("delete_todo", {})}>
          {text().remove}
        </button>
      </div>
    </Dialog>
  );
}

export function detailsOf(todo: Todo): string {
  const due = todo.due && `${dayInWords(todo.due)} ${todo.due_time ?? ""}`.trim();
  const estimate = todo.estimate_minutes && `${todo.estimate_minutes} ${text().minutes}`;
  return [due, todo.repeat, estimate, todo.note].filter(Boolean).join(" · ");
}

export function TodoList({ todos }: { todos: Todo[] }) {
  const { waiting } = useStore();
  const [editing, setEditing] = useState<number>();
  const isTicked = (todo: Todo) => waiting.some(({ input }) => input.type === "call" && input.arguments.id === todo.id);
  return (
    <>
      <ul class="rows">
        {todos.map((todo) => (
          <li key={todo.id} class={todo.priority === "高" ? "urgent" : undefined}>
            <label class="tick">
              <input
                type="checkbox"
                aria-label={`${text().done}: ${todo.title}`}
                checked={isTicked(todo)}
                disabled={isTicked(todo)}
                onChange={() => call("complete_todo", { id: todo.id })}
              />
            </label>
            <button class="row" onClick={() => setEditing(todo.id)}>
              {todo.title}
              <small class={(todo.days_left ?? 0) < 0 ? "late" : undefined}>{detailsOf(todo)}</small>
            </button>
          </li>
        ))}
      </ul>
      {editing !== undefined && <TodoDialog id={editing} onClose={() => setEditing(undefined)} />}
    </>
  );
}
