// The few settings that a page may change, with calendars, sync, spending and devices.

import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { useAnswer, useTool } from "../api";
import { call } from "../conversation";
import { Devices } from "../parts/Devices";
import { Field, valuesOf } from "../parts/Dialog";
import { Card, Loading } from "../parts/Loading";
import { Hours, LanguageAndPlace, Model, saveSettings } from "../parts/SettingFields";
import { Sync } from "../parts/Sync";
import { Table } from "../parts/View";
import type { Settings as Stored } from "../protocol";
import { text } from "../text";

type FormProps = { title: string; stored: Stored; onSaved: () => void; children: ComponentChildren };

function Form({ title, stored, onSaved, children }: FormProps) {
  const [outcome, setOutcome] = useState<string>();
  const save = async (event: JSX.TargetedSubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const problem = await saveSettings(valuesOf(event.currentTarget), stored);
    setOutcome(problem ?? text().saved);
    if (!problem) onSaved();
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
  const calendars = useTool("list_calendars", {}, false);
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
    const cost = (usd: number | null) => (usd === null ? "–" : `US$${usd.toFixed(2)}`);
    const spent = stored.spending.map(({ name, calls, cost_usd }) => [name, `× ${calls}`, cost(cost_usd)]);
    return (
      <div class="masonry">
        <Form title={text().basics} stored={stored} onSaved={settings.retry}>
          <LanguageAndPlace stored={stored} />
          <Hours stored={stored} />
        </Form>
        <Form title={text().model} stored={stored} onSaved={settings.retry}>
          <Model stored={stored} />
        </Form>
        <Devices stored={stored} onChange={settings.retry} />
        <Calendars />
        <Sync />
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
