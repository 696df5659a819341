import { send } from "../conversation";
import { text } from "../text";

export function YesOrNo({ question, onYes }: { question: number; onYes: () => void }) {
  return (
    <div class="buttons">
      <button class="primary" onClick={onYes}>
        {text().yes}
      </button>
      <button onClick={() => send({ type: "answer", question, yes: false })}>{text().no}</button>
    </div>
  );
}
