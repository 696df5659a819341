// The ticks of a list of rows, which are all ticked at first.

import { useState } from "preact/hooks";

export function useTicks() {
  const [unticked, setUnticked] = useState<ReadonlySet<number>>(new Set());
  const toggle = (position: number) => {
    const next = new Set(unticked);
    if (!next.delete(position)) next.add(position);
    setUnticked(next);
  };
  /** The attributes of the checkbox of one row. */
  const box = (position: number) =>
    ({ type: "checkbox", checked: !unticked.has(position), onChange: () => toggle(position) }) as const;
  return { unticked, box };
}
