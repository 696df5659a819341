// How each synced calendar stands: its last success, what is waiting, and what needs the owner's answer.

import { useTool } from "../api";
import { call } from "../conversation";
import type { Standing as CalendarStanding, SyncReport } from "../protocol";
import { text } from "../text";
import { clock, dayInWords } from "../time";
import { Card, Loading } from "./Loading";

function Standing({ of: calendar }: { of: CalendarStanding }) {
  const at = calendar.synced_at;
  const id = String(calendar.id);
  const troubles = [calendar.failure, ...calendar.problems].filter((trouble) => trouble !== null);
  return (
    <li class="standing">
      <span class="row">
        {calendar.name}
        <small>
          {at ? `${text().lastSynced} ${dayInWords(at)} ${clock(at)}` : text().neverSynced}
          {calendar.waiting > 0 && ` · ${text().waiting} ${calendar.waiting}`}
        </small>
      </span>
      {troubles.map((trouble) => (
        <p class="problem">{trouble}</p>
      ))}
      {calendar.held > 0 && (
        <div class="buttons">
          {text().held} {calendar.held}
          <button onClick={() => call("allow_held_sync", { id })}>{text().review}</button>
          <button onClick={() => call("refuse_held_sync", { id })}>{text().keepAsIs}</button>
        </div>
      )}
    </li>
  );
}

export function Sync() {
  const report = useTool("sync_status", {}, false);
  const card = ({ calendars, conflicts, faults }: SyncReport) =>
    calendars.length === 0 ? (
      <p class="empty">{text().noSync}</p>
    ) : (
      <>
        <ul class="rows">
          {calendars.map((calendar) => (
            <Standing key={calendar.id} of={calendar} />
          ))}
          {conflicts.map(({ number, text: words }) => (
            <li>
              <span class="row">{words}</span>
              <button onClick={() => call("take_other_version", { number })}>{text().takeOther}</button>
            </li>
          ))}
        </ul>
        {faults.map((fault) => (
          <p class="problem">{fault}</p>
        ))}
        <div class="buttons">
          <button onClick={() => call("sync", {}).then(report.retry)}>{text().syncNow}</button>
        </div>
      </>
    );
  return (
    <Card title={text().sync}>
      <Loading of={report}>{card}</Loading>
    </Card>
  );
}
