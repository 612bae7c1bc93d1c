import { splitLines } from "../text/lines.ts";
import { scanOutline } from "./outline.ts";

/** The 1-based line of a git conflict. Markers that lie wholly inside a code fence are an example. */
export function findConflict(text: string): number | undefined {
  if (!text.includes("<<<<<<<")) return undefined;
  const lines = splitLines(text);
  const { fenced } = scanOutline(lines);
  let opening: number | undefined;
  for (const [index, line] of lines.entries()) {
    if (/^<{7}(?: |$)/.test(line)) opening = index;
    else if (opening !== undefined && /^>{7}(?: |$)/.test(line)) {
      if (!fenced[opening] || !fenced[index]) return opening + 1;
      opening = undefined;
    }
  }
  return undefined;
}
