// The first-run guide: language and place, hours, a model, and then a first sentence to try. Any step can be left as it is.

import { useState } from "preact/hooks";
import { useAnswer } from "../api";
import { send } from "../conversation";
import type { Settings } from "../protocol";
import { text } from "../text";
import { Dialog, type Values } from "./Dialog";
import { Loading } from "./Loading";
import { Hours, LanguageAndPlace, Model, saveSettings } from "./SettingFields";

const STEPS = [
  { title: "guidePlace", Fields: LanguageAndPlace },
  { title: "guideHours", Fields: Hours },
  { title: "guideModel", Fields: Model },
] as const;

export function Guide({ onClose }: { onClose: () => void }) {
  const settings = useAnswer<Settings>("/api/settings");
  const [position, setPosition] = useState(0);
  const [problem, setProblem] = useState<string>();
  const step = STEPS[position];
  const next = async (values: Values) => {
    const failure = settings.data && (await saveSettings(values, settings.data));
    setProblem(failure);
    if (failure) return;
    settings.retry();
    setPosition(position + 1);
  };
  const trySaying = (words: string) => {
    onClose();
    void send({ type: "say", text: words });
  };
  if (!step) {
    return (
      <Dialog title={text().guideDone} onClose={onClose}>
        <div class="buttons choices">
          {[text().exampleReminder, text().exampleTodo, text().exampleAgenda].map((words) => (
            <button type="button" onClick={() => trySaying(words)}>
              {words}
            </button>
          ))}
        </div>
      </Dialog>
    );
  }
  return (
    <Dialog title={`${position + 1}/${STEPS.length} ${text()[step.title]}`} onClose={onClose} onSubmit={next}>
      <Loading of={settings}>{(stored) => <step.Fields stored={stored} />}</Loading>
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
      <div class="buttons">
        <button class="primary">{text().nextStep}</button>
        {position > 0 && (
          <button type="button" onClick={() => setPosition(position - 1)}>
            {text().back}
          </button>
        )}
      </div>
    </Dialog>
  );
}
