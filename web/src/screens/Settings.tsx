// The few settings that a page may change, which are also the first-run guide, with calendars, spending and devices.

import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { Refused, post, useAnswer, useTool } from "../api";
import { readServerState } from "../connection";
import { call } from "../conversation";
import { Devices } from "../parts/Devices";
import { Choice, Field, valuesOf } from "../parts/Dialog";
import { Card, Loading } from "../parts/Loading";
import { Table } from "../parts/View";
import type { Settings as Stored } from "../protocol";
import { text } from "../text";

/** The service notices a changed setting within a second. */
const NOTICED_MS = 1200;

type FormProps = { title: string; stored: Stored; onSaved: () => void; children: ComponentChildren };

function Form({ title, stored, onSaved, children }: FormProps) {
  const [outcome, setOutcome] = useState<string>();
  const save = async (event: JSX.TargetedSubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const changed = Object.entries(valuesOf(event.currentTarget)).filter(
      ([key, value]) => value !== (stored.values[key] ?? ""),
    );
    try {
      for (const [key, value] of changed) await post("/api/settings/set", { key, value });
      setOutcome(text().saved);
      onSaved();
      setTimeout(() => void readServerState().catch(() => undefined), NOTICED_MS);
    } catch (error) {
      setOutcome(error instanceof Refused ? error.message : text().needsConnection);
    }
  };
  return (
    <Card title={title}>
      <form onSubmit={save}>
        {children}
        <div class="buttons">
          <button class="primary">{text().save}</button>
          <span role="status">{outcome}</span>
        </div>
      </form>
    </Card>
  );
}

function Calendars() {
  const calendars = useTool<{ id: number; name: string }[]>("list_calendars", {}, false);
  const add = (event: JSX.TargetedSubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    void call("add_calendar", valuesOf(event.currentTarget));
    event.currentTarget.reset();
  };
  const row = ({ id, name }: { id: number; name: string }) => (
    <li key={id}>
      <span class="row">{name}</span>
      <button class="danger" onClick={() => call("remove_calendar", { id })}>
        {text().remove}
      </button>
    </li>
  );
  return (
    <Card title={text().calendars}>
      <Loading of={calendars} empty={text().noCalendars}>
        {(all) => <ul class="rows">{all.map(row)}</ul>}
      </Loading>
      <form onSubmit={add}>
        <Field label={text().calendarAddress} name="source" type="url" required />
        <div class="buttons">
          <button>{text().add}</button>
        </div>
      </form>
    </Card>
  );
}

export function Settings() {
  const settings = useAnswer<Stored>("/api/settings");
  const cards = (stored: Stored) => {
    const field = (key: string, label: string, type?: string) => (
      <Field name={key} label={label} type={type} value={stored.values[key]} />
    );
    const cost = (usd: number | null) => (usd === null ? "–" : `US$${usd.toFixed(2)}`);
    const spent = stored.spending.map(({ name, calls, cost_usd }) => [name, `× ${calls}`, cost(cost_usd)]);
    return (
      <div class="masonry">
        <Form title={text().basics} stored={stored} onSaved={settings.retry}>
          <div class="pair">
            <Choice
              label={text().language}
              name="language"
              value={stored.values.language}
              options={{ auto: text().automatic, "zh-TW": "繁體中文", en: "English" }}
            />
            {field("weather.place", text().city)}
            {field("plan.start", text().workFrom, "time")}
            {field("plan.end", text().workUntil, "time")}
            {field("plan.check_in", text().checkIn, "time")}
          </div>
        </Form>
        <Form title={text().model} stored={stored} onSaved={settings.retry}>
          <p class="quiet">{text().modelHow}</p>
          {field("model.name", text().modelName)}
          {field("model.base_url", text().modelAddress, "url")}
          {field("model.api_key", text().modelKey, "password")}
        </Form>
        <Devices stored={stored} onChange={settings.retry} />
        <Calendars />
        <Card title={text().spending}>
          {spent.length > 0 ? <Table rows={spent} /> : <p class="empty">{text().noSpending}</p>}
        </Card>
      </div>
    );
  };
  return (
    <>
      <h1>{text().settings}</h1>
      <Loading of={settings}>{cards}</Loading>
    </>
  );
}
