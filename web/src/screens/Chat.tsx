// The conversation, and the way back to earlier ones.

import { useEffect, useRef, useState } from "preact/hooks";
import { useTool } from "../api";
import { open } from "../conversation";
import { Dialog } from "../parts/Dialog";
import { Events } from "../parts/Events";
import { Loading } from "../parts/Loading";
import type { Conversation } from "../protocol";
import { useStore } from "../store";
import { text } from "../text";
import { clock, dayInWords } from "../time";

function Earlier({ onClose }: { onClose: () => void }) {
  const [words, setWords] = useState("");
  const found = useTool(words ? "search_past" : "list_conversations", words ? { words } : {}, false);
  const all = found.data?.flatMap((one) => {
    if ("opening" in one) return [one];
    return one.conversation === null ? [] : [{ id: one.conversation, at: one.at, opening: one.text }];
  });
  const row = ({ id, at, opening }: Conversation) => (
    <li>
      <button type="button" class="row" onClick={() => open(id).then(onClose)}>
        {opening}
        <small>
          {dayInWords(at)} {clock(at)}
        </small>
      </button>
    </li>
  );
  return (
    <Dialog title={text().earlier} onClose={onClose}>
      <input
        type="search"
        aria-label={text().search}
        placeholder={text().search}
        onInput={(event) => setWords(event.currentTarget.value.trim())}
      />
      <Loading of={{ ...found, data: all }} empty={text().noHits}>
        {(rows) => <ul class="rows">{rows.map(row)}</ul>}
      </Loading>
    </Dialog>
  );
}

export function Chat() {
  const { log, question } = useStore();
  const [isPicking, setIsPicking] = useState(false);
  const end = useRef<HTMLDivElement>(null);
  useEffect(() => void end.current?.scrollIntoView(), [log, question]);
  return (
    <>
      <header>
        <h1>{text().chat}</h1>
        <button onClick={() => setIsPicking(true)}>{text().earlier}</button>
        <button onClick={() => open(undefined)}>{text().newChat}</button>
      </header>
      {log.length === 0 && <p class="empty">{text().emptyChat}</p>}
      <Events events={log} />
      <div ref={end} />
      {isPicking && <Earlier onClose={() => setIsPicking(false)} />}
    </>
  );
}
