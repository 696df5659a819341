// The one input. As the owner types, it marks what was found in their words and says what Enter will do.

import { useEffect, useRef, useState } from "preact/hooks";
import { base64Of, post } from "../api";
import { send, stop } from "../conversation";
import type { Preview } from "../protocol";
import { useStore } from "../store";
import { text } from "../text";
import { IconButton } from "./Icon";
import { Microphone } from "./Microphone";

const MAX_FILE_BYTES = 16 << 20;
const PAUSE_MS = 80;
/** Longer messages are not previewed, as nothing but a model reads them. */
const MAX_PREVIEW_CHARS = 600;
/** The key code of a key that an input method has taken. Safari ends the composition before it reports the key. */
const COMPOSING = 229;

/** `typed`, with the first place where each mark's words stand wrapped in a `<mark>`. */
function marked(typed: string, marks: Preview["marks"]) {
  const found = marks.map(([kind, words]) => ({ kind, words, at: typed.indexOf(words) })).filter(({ at }) => at >= 0);
  const pieces = [];
  let position = 0;
  for (const { kind, words, at } of found.toSorted((one, other) => one.at - other.at)) {
    if (at < position) continue;
    pieces.push(typed.slice(position, at), <mark class={kind}>{words}</mark>);
    position = at + words.length;
  }
  return [...pieces, typed.slice(position), " "];
}

function usePreview(typed: string, conversation: number | undefined): Preview | undefined {
  const [preview, setPreview] = useState<Preview>();
  useEffect(() => {
    if (!typed.trim() || typed.length > MAX_PREVIEW_CHARS) return setPreview(undefined);
    let isCurrent = true;
    const show = (answer?: Preview) => isCurrent && setPreview(answer);
    const timer = setTimeout(
      () => post<Preview>("/api/preview", { text: typed, conversation }).then(show, () => show()),
      PAUSE_MS,
    );
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [typed]);
  return preview;
}

export function Composer() {
  const { conversation, isBusy, server, question } = useStore();
  const [typed, setTyped] = useState(() => sessionStorage.getItem("typed") ?? "");
  const [file, setFile] = useState<File>();
  const picker = useRef<HTMLInputElement>(null);
  const preview = usePreview(typed, conversation);
  useEffect(() => sessionStorage.setItem("typed", typed), [typed]);
  useEffect(() => {
    const take = (event: Event, files?: FileList) => {
      if (!files?.[0]) return;
      event.preventDefault();
      setFile(files[0]);
    };
    window.addEventListener("dragover", (event) => event.preventDefault());
    window.addEventListener("drop", (event) => take(event, event.dataTransfer?.files));
    window.addEventListener("paste", (event) => take(event, event.clipboardData?.files));
  }, []);

  const isTooLarge = file !== undefined && file.size > MAX_FILE_BYTES;
  const submit = async () => {
    if (isTooLarge || (!typed.trim() && !file)) return;
    setTyped("");
    setFile(undefined);
    await send({ type: "say", text: typed.trim(), attachment: file && (await base64Of(file)) });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === COMPOSING) return;
    event.preventDefault();
    void submit();
  };
  const otherwise = server?.has_model ? text().forTheModel : text().forChoices;
  const hint = preview && !question && (preview.problem ?? (preview.lines.join(" · ") || otherwise));
  return (
    <div class="composer">
      {file && (
        <p class={isTooLarge ? "hint problem" : "hint"}>
          {file.name} {isTooLarge && text().tooLarge}
          <IconButton name="close" label={text().remove} onClick={() => setFile(undefined)} />
        </p>
      )}
      <div class="box">
        <input ref={picker} type="file" hidden onChange={(event) => setFile(event.currentTarget.files?.[0])} />
        <IconButton name="attach" label={text().attach} onClick={() => picker.current?.click()} />
        <div class="field">
          <div aria-hidden="true">{marked(typed, preview?.marks ?? [])}</div>
          <textarea
            rows={1}
            aria-label={text().message}
            placeholder={text().placeholder}
            enterkeyhint="send"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
            onKeyDown={onKeyDown}
          />
        </div>
        {server?.has_speech && <Microphone />}
        {isBusy ? (
          <IconButton name="stop" label={text().stop} onClick={stop} />
        ) : (
          <IconButton name="send" label={text().send} onClick={submit} />
        )}
      </div>
      <p class="hint" role="status">
        {hint && `↵ ${hint}`}
      </p>
    </div>
  );
}
