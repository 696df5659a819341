// The log with its undo, and what guanjia keeps and does by itself.

import { useTool } from "../api";
import { call } from "../conversation";
import { Card, Loading } from "../parts/Loading";
import type { Action, Fact, Job } from "../protocol";
import { text } from "../text";
import { clock, dayInWords } from "../time";

function actionRow({ id, at, actor, kind, done, undone }: Action) {
  const about = [`${dayInWords(at)} ${clock(at)}`, actor === "model" && text().byModel, undone && text().undone];
  return (
    <li key={id}>
      <span class="row">
        {done.join("\n")}
        <small>{about.filter(Boolean).join(" · ")}</small>
      </span>
      {kind === "do" && !undone && <button onClick={() => call("undo", { id })}>{text().undo}</button>}
    </li>
  );
}

function factRow({ id, text: fact }: Fact) {
  return (
    <li key={id}>
      <span class="row">{fact}</span>
      <button onClick={() => call("forget", { id })}>{text().forget}</button>
    </li>
  );
}

function jobRow({ id, prompt, when, state }: Job) {
  const verb = state === "active" ? "pause" : "resume";
  return (
    <li key={id}>
      <span class="row">
        {prompt}
        <small>{when}</small>
      </span>
      <button onClick={() => call(`${verb}_job`, { id })}>{text()[verb]}</button>
      <button class="danger" onClick={() => call("delete_job", { id })}>
        {text().remove}
      </button>
    </li>
  );
}

export function Activity() {
  const log = useTool("show_log", { count: 30 }, false);
  const facts = useTool("recall", {}, false);
  const jobs = useTool("list_jobs", {}, false);
  return (
    <>
      <h1>{text().activity}</h1>
      <div class="columns">
        <Card title={text().history}>
          <Loading of={log} empty={text().noActivity}>
            {(all) => <ul class="rows">{all.map(actionRow)}</ul>}
          </Loading>
        </Card>
        <div>
          <Card title={text().memory}>
            <Loading of={facts} empty={text().noMemory}>
              {(all) => <ul class="rows">{all.map(factRow)}</ul>}
            </Loading>
          </Card>
          <Card title={text().jobs}>
            <Loading of={jobs} empty={text().noJobs}>
              {(all) => <ul class="rows">{all.map(jobRow)}</ul>}
            </Loading>
          </Card>
        </div>
      </div>
    </>
  );
}
