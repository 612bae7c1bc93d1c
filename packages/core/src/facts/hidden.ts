import { bodyStartOf } from "../page/frontmatter.ts";
import { scanOutline } from "../page/outline.ts";
import { lineNumberAt, splitLines } from "../text/lines.ts";

const MAY_BE_UNCLOSED = /```|~~~|^\uFEFF? {0,3}<!--/m;
const FENCE = /^ {0,3}(`{3,}|~{3,})(.*)/;

/** The first comment or code fence that is left open, and so hides the facts below it. Its line is 1-based. */
export function findUnclosed(text: string): { what: "comment" | "code fence"; line: number } | undefined {
  if (!MAY_BE_UNCLOSED.test(text)) return undefined;
  const { written, firstLine } = bodyOf(text);
  // Only a fence that is left open takes in one more line.
  const { fenced } = scanOutline([...written, "", "end"]);
  const { unclosed } = withoutComments(written, fenced);
  if (unclosed !== undefined) return { what: "comment", line: firstLine + unclosed };
  if (!fenced.at(-1)) return undefined;
  let open = { marker: "", at: 0 };
  for (let at = fenced.lastIndexOf(0) + 1; at < written.length; at++) {
    const [, marker, rest] = FENCE.exec(written[at] ?? "") ?? [];
    if (marker && !open.marker) open = { marker, at };
    else if (marker?.startsWith(open.marker) && !rest?.trim()) open.marker = "";
  }
  return { what: "code fence", line: firstLine + open.at };
}

/** The lines after any frontmatter, and the number of the first. */
export function bodyOf(text: string): { written: string[]; firstLine: number } {
  const start = bodyStartOf(text);
  return {
    written: splitLines(text.slice(start).replace(/^\uFEFF/, "")),
    firstLine: lineNumberAt(text, start),
  };
}

/** A comment that starts a line may span several. One in a code span, or one left open in a line, is text. */
export function withoutComments(
  written: readonly string[],
  fenced: Uint8Array,
): { lines: string[]; unclosed: number | undefined } {
  let openedAt: number | undefined;
  let unclosed: number | undefined;
  const lines = written.map((line, at) => {
    if (fenced[at]) return line;
    if (/^ {0,3}<!--/.test(line)) openedAt ??= at;
    if (openedAt === undefined)
      return line.includes("-->") ? line.replace(/(`[^`]*`)|<!--.{0,200}?-->/g, "$1") : line;
    const close = line.indexOf("-->");
    if (close < 0) return "";
    // The end of another comment, such as a later fact's date, closes it only by accident.
    if (at > openedAt && line.slice(0, close).includes("<!--")) unclosed ??= openedAt;
    openedAt = undefined;
    return line.slice(close + "-->".length);
  });
  return { lines, unclosed: unclosed ?? openedAt };
}
