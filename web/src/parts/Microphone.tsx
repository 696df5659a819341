// The button that records a spoken request at one press, and sends it at the next.

import { useEffect, useState } from "preact/hooks";
import { base64Of } from "../api";
import { report, send } from "../conversation";
import { record } from "../recorder";
import { text } from "../text";
import { IconButton } from "./Icon";

/** A recording that is forgotten is ended and sent after this long. */
const LONGEST_MS = 5 * 60_000;

export function Microphone() {
  const [recording, setRecording] = useState<{ end: () => Promise<Blob> }>();
  const start = () =>
    record().then(
      (end) => setRecording({ end }),
      () => report(text().noMicrophone),
    );
  const finish = async () => {
    setRecording(undefined);
    const sound = await recording?.end().catch(() => report(text().nothingRecorded));
    if (sound) await send({ type: "speak", recording: await base64Of(sound) });
  };
  useEffect(() => {
    const timer = recording && setTimeout(finish, LONGEST_MS);
    return () => clearTimeout(timer);
  }, [recording]);
  return recording ? (
    <span class="recording">
      <IconButton name="stop" label={text().sendRecording} onClick={finish} />
    </span>
  ) : (
    <IconButton name="microphone" label={text().speak} onClick={start} />
  );
}
