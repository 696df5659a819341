// The fields of the settings that a page may change, which the settings screen and the first-run guide share.

import { Refused, post } from "../api";
import { readServerState } from "../connection";
import type { Settings } from "../protocol";
import { text } from "../text";
import { Choice, Field, type Values } from "./Dialog";

/** The service notices a changed setting within a second. */
const NOTICED_MS = 1200;

type Props = { stored: Settings };

/** Saves those of `values` that differ from what is `stored`. It returns why that failed, if it did. */
export async function saveSettings(values: Values, stored: Settings): Promise<string | undefined> {
  const changed = Object.entries(values).filter(([key, value]) => value !== (stored.values[key] ?? ""));
  try {
    for (const [key, value] of changed) await post("/api/settings/set", { key, value });
  } catch (error) {
    return error instanceof Refused ? error.message : text().needsConnection;
  }
  setTimeout(() => void readServerState().catch(() => undefined), NOTICED_MS);
  return undefined;
}

function Setting({ stored, name, label, type }: Props & { name: string; label: string; type?: string }) {
  return <Field name={name} label={label} type={type} value={stored.values[name]} />;
}

export function LanguageAndPlace({ stored }: Props) {
  const options = { auto: text().automatic, "zh-TW": "繁體中文", en: "English" };
  return (
    <div class="pair">
      <Choice label={text().language} name="language" value={stored.values.language} options={options} />
      <Setting stored={stored} name="weather.place" label={text().city} />
    </div>
  );
}

export function Hours({ stored }: Props) {
  return (
    <div class="pair">
      <Setting stored={stored} name="plan.start" label={text().workFrom} type="time" />
      <Setting stored={stored} name="plan.end" label={text().workUntil} type="time" />
      <Setting stored={stored} name="plan.check_in" label={text().checkIn} type="time" />
    </div>
  );
}

export function Model({ stored }: Props) {
  return (
    <>
      <p class="quiet">{text().modelHow}</p>
      <Setting stored={stored} name="model.name" label={text().modelName} />
      <Setting stored={stored} name="model.base_url" label={text().modelAddress} type="url" />
      <Setting stored={stored} name="model.api_key" label={text().modelKey} type="password" />
    </>
  );
}
