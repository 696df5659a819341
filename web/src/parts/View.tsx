// Draws the program's views: paragraphs, lists, tables and diffs.

import type { Part } from "../protocol";

const STEP_MARKS = { waiting: "○", doing: "◐", done: "●" };
const DIFF_CLASSES: Record<string, string> = { "+": "added", "-": "removed" };

export function Table({ rows }: { rows: string[][] }) {
  return (
    <div class="scrolls" tabIndex={0}>
      <table>
        {rows.map((row) => (
          <tr>
            {row.map((cell) => (
              <td>{cell}</td>
            ))}
          </tr>
        ))}
      </table>
    </div>
  );
}

function Piece({ part }: { part: Part }) {
  if ("text" in part) return <p>{part.text}</p>;
  if ("heading" in part) return <p class="heading">{part.heading}</p>;
  if ("note" in part) return <p class="quiet">{part.note}</p>;
  if ("file" in part) return <p class="quiet">{part.file}</p>;
  if ("table" in part) return <Table rows={part.table} />;
  if ("diff" in part)
    return (
      <pre>
        {part.diff.map((line) => (
          <div class={DIFF_CLASSES[line.charAt(0)]}>{line}</div>
        ))}
      </pre>
    );
  const lines = "list" in part ? part.list : part.steps.map(([progress, step]) => `${STEP_MARKS[progress]} ${step}`);
  return (
    <ul>
      {lines.map((line) => (
        <li>{line}</li>
      ))}
    </ul>
  );
}

export function View({ parts }: { parts: Part[] }) {
  return (
    <div class="view">
      {parts.map((part) => (
        <Piece part={part} />
      ))}
    </div>
  );
}
