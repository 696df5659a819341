// A modal form, and its fields.

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useStore } from "../store";
import { text } from "../text";
import { IconButton } from "./Icon";

export type Values = Record<string, string>;

export function valuesOf(form: HTMLFormElement): Values {
  return Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim()]));
}

type Props = { title: string; onClose: () => void; onSubmit?: (values: Values) => void; children: ComponentChildren };

export function Dialog({ title, onClose, onSubmit, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const { log } = useStore();
  const openedAt = useRef(log.length);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const last = log.slice(openedAt.current).at(-1);
  const submit = (event: JSX.TargetedSubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    onSubmit?.(valuesOf(event.currentTarget));
  };
  return (
    <dialog ref={dialog} onClose={onClose} aria-label={title}>
      <form onSubmit={submit}>
        <h2>{title}</h2>
        {children}
        {last?.type === "error" && (
          <p class="problem" role="alert">
            {last.message} {last.hint}
          </p>
        )}
        <IconButton name="close" label={text().close} onClick={onClose} />
      </form>
    </dialog>
  );
}

type FieldProps = { label: string; name: string; value?: string | number | null; type?: string; required?: boolean };

/** A field is drawn afresh when its `value` changes, and otherwise keeps what has been typed into it. */
export function Field({ label, value, ...rest }: FieldProps) {
  return (
    <label>
      {label}
      <input key={value} defaultValue={String(value ?? "")} autocomplete="off" {...rest} />
    </label>
  );
}

export function Choice({ label, name, value, options }: FieldProps & { options: Record<string, string> }) {
  return (
    <label>
      {label}
      <select key={value} name={name}>
        {Object.entries(options).map(([option, words]) => (
          <option value={option} {...{ defaultSelected: option === value }}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
}
