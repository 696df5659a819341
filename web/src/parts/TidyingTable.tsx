// The question about a plan to tidy a folder, as a table of moves that can be unticked.

import { useTool } from "../api";
import { call, send } from "../conversation";
import type { Ask, Tidying } from "../protocol";
import { state } from "../store";
import { text } from "../text";
import { useTicks } from "../ticks";
import { Loading } from "./Loading";
import { Table, View } from "./View";
import { YesOrNo } from "./YesOrNo";

/** A plan with more moves than this is shown by folder, and is changed in words. */
const MOST_ROWS = 1000;

export function TidyingTable({ ask, question }: { ask: Ask; question: number }) {
  const plan = ask.calls[0]?.arguments.plan;
  const listed = useTool("list_tidying", { plan }, false);
  const { unticked, box } = useTicks();
  const approve = async () => {
    // Leaving moves out brings a question about the rest, which is what the owner has just said yes to.
    if (unticked.size > 0 && !(await call("leave_out_of_tidying", { plan, moves: [...unticked] }))) return;
    if (state.question?.id) await send({ type: "answer", question: state.question.id, yes: true });
  };
  const table = ({ moves, skipped, warnings }: Tidying) =>
    moves.length > MOST_ROWS ? (
      <View parts={ask.view.slice(0, -1)} />
    ) : (
      <>
        <View parts={ask.view.filter((part) => "heading" in part).slice(1, 2)} />
        <table class="moves">
          {moves.map(({ from, to, why }, position) => (
            <tr>
              <td>
                <label class="tickable">
                  <input {...box(position)} /> {from}
                </label>
              </td>
              <td>
                → {to} <small>{why}</small>
              </td>
            </tr>
          ))}
        </table>
        {skipped.length > 0 && (
          <details>
            <summary>
              {text().leftAlone} {skipped.length}
            </summary>
            <Table rows={skipped.slice(0, MOST_ROWS).map(({ path, why }) => [path, why])} />
          </details>
        )}
        <View parts={warnings.map((note) => ({ note }))} />
      </>
    );
  return (
    <>
      <Loading of={listed}>{table}</Loading>
      <YesOrNo question={question} onYes={approve} />
    </>
  );
}
