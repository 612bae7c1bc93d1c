import { formatChange, redact, splitLines } from "@lore/core/internal";
import type { Step } from "@lore/node/internal";
import type { DraftFile } from "../edit/draft.ts";

export interface Change {
  action: Step["action"];
  path: string;
  detail: string;
  /** The lines that come and go, each after its number and a sign. */
  lines?: string[];
}

export function changeOf({ path, before, text, purposes }: DraftFile): Change {
  const action = before === undefined ? "create" : text === undefined ? "remove" : "update";
  const lines =
    before?.trim() && text?.trim() ? differences(before, text) : [...whole(before, "-"), ...whole(text, "+")];
  return { action, path, detail: [...purposes].join("; "), lines };
}

/** The lines around a change are left out, since an agent's settings often hold keys. */
function differences(before: string, after: string): string[] {
  const lines: string[] = [];
  let [old, next] = [0, 0];
  for (const line of formatChange(before, after, ["", ""]).split("\n").slice(2)) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (hunk) [old, next] = [Number(hunk[1]), Number(hunk[2])];
    else if (line.startsWith("-")) lines.push(numbered(old++, "-", line.slice(1)));
    else if (line.startsWith("+")) lines.push(numbered(next++, "+", line.slice(1)));
    else [old, next] = [old + 1, next + 1];
  }
  return lines;
}

function whole(text: string | undefined, sign: string): string[] {
  return text?.trim() ? splitLines(text.trimEnd()).map((line, at) => numbered(at + 1, sign, line)) : [];
}

function numbered(number: number, sign: string, line: string): string {
  return `${String(number).padStart(4)} ${sign} ${redact(line)}`.trimEnd();
}
