// The paired browsers: unpairing one, inviting another, and having reminders pushed to this one.

import { useState } from "preact/hooks";
import { encode } from "uqr";
import { post } from "../api";
import type { Invitation, Settings } from "../protocol";
import { text } from "../text";
import { dayInWords } from "../time";
import { Dialog } from "./Dialog";
import { Card } from "./Loading";

function QrCode({ url }: { url: string }) {
  const { data, size } = encode(url, { border: 3 });
  const squares = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")));
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label={url}>
      <path d={squares.join("")} />
    </svg>
  );
}

async function subscribe(key: string): Promise<void> {
  const { pushManager } = await navigator.serviceWorker.ready;
  await post("/api/devices/push", await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key }));
}

export function Devices({ stored, onChange }: { stored: Settings; onChange: () => void }) {
  const [invitation, setInvitation] = useState<Invitation>();
  const [problem, setProblem] = useState<string>();
  const unreached = () => setProblem(text().needsConnection);
  const hasPush = stored.devices.some((device) => device.is_this && device.has_push);
  return (
    <Card title={text().devices}>
      <ul class="rows">
        {stored.devices.map(({ id, name, paired_at, is_this }) => (
          <li key={id}>
            <span class="row">
              {name}
              <small>
                {dayInWords(paired_at)}
                {is_this && ` · ${text().thisDevice}`}
              </small>
            </span>
            <button class="danger" onClick={() => post("/api/devices/revoke", { id }).then(onChange, unreached)}>
              {text().unpair}
            </button>
          </li>
        ))}
      </ul>
      <div class="buttons">
        <button onClick={() => post<Invitation>("/api/devices/invite").then(setInvitation, unreached)}>
          {text().pairAnother}
        </button>
        {hasPush ? (
          <span>{text().notifyOn}</span>
        ) : (
          <button onClick={() => subscribe(stored.push_key).then(onChange, () => setProblem(text().notifyFailed))}>
            {text().notify}
          </button>
        )}
      </div>
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
      {invitation && (
        <Dialog title={text().pairAnother} onClose={() => setInvitation(undefined)}>
          {invitation.url ? <QrCode url={invitation.url} /> : <p class="quiet">{text().needsAddress}</p>}
          <p class="best">{invitation.code}</p>
        </Dialog>
      )}
    </Card>
  );
}
