import { splitLines } from "../text/lines.ts";
import { hashText } from "./fingerprint.ts";

type Range = [first: number, last: number];

const INDENTATION_COUNTS = /(?:\.(?:pyi?|ya?ml|mk)|makefile)$/i;

/** Each line as it is hashed: "" if blank, with single spaces, and indented only where that has a meaning. */
export function plainLines(path: string, text: string): string[] {
  const keepsIndent = INDENTATION_COUNTS.test(path);
  return splitLines(text).map((line) => {
    const words = line.trim().replace(/\s+/g, " ");
    return words === "" ? "" : `${keepsIndent ? line.slice(0, line.search(/\S/)) : ""}${words}\n`;
  });
}

export function textOfRange(lines: readonly string[], [first, last]: Range): string {
  return lines.slice(first - 1, last).join("");
}

/** Every range whose text has this hash and this many characters. */
export function findRanges(lines: readonly string[], hash: string, chars: number): Range[] {
  const found: Range[] = [];
  let end = 0;
  let held = 0;
  lines.forEach((line, start) => {
    while (held < chars && end < lines.length) held += lines[end++]?.length ?? 0;
    if (line !== "" && held === chars && hashText(textOfRange(lines, [start + 1, end])) === hash)
      found.push([start + 1, end]);
    held -= line.length;
  });
  return found;
}
