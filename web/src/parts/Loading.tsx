// The loading, failed and empty states of a part of a screen.

import type { ComponentChildren } from "preact";
import type { Loaded } from "../api";
import { text } from "../text";

export function Skeleton() {
  return <div class="skeleton" role="status" aria-label={text().loading} />;
}

type Props<T> = { of: Loaded<T>; empty?: string; children: (data: T) => ComponentChildren };

export function Loading<T>({ of: { data, problem, retry }, empty, children }: Props<T>) {
  if (data === undefined && problem === undefined) return <Skeleton />;
  if (data === undefined) {
    return (
      <p class="empty" role="alert">
        {problem || text().failed} <button onClick={retry}>{text().retry}</button>
      </p>
    );
  }
  return empty && Array.isArray(data) && data.length === 0 ? <p class="empty">{empty}</p> : <>{children(data)}</>;
}

export function Card({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="card">
      <h2>{title}</h2>
      {children}
    </section>
  );
}
