import { splitLines } from "../text/lines.ts";
import { squeeze } from "./codebase.ts";
import { hashText } from "./fingerprint.ts";

type Range = [first: number, last: number];

/** The text of a range without its whitespace, which is what its fingerprint is of. */
export function squeezeRange(text: string, [first, last]: Range): string {
  return squeeze(
    splitLines(text)
      .slice(first - 1, last)
      .join(""),
  );
}

/** Where lines with this hash and this many characters are now: the place nearest to `was`. */
export function findRange(text: string, hash: string, chars: number, was: Range): Range | undefined {
  const lines = splitLines(text).map(squeeze);
  if (hashText(lines.slice(was[0] - 1, was[1]).join("")) === hash) return was;
  const found: Range[] = [];
  let end = 0;
  let held = 0;
  lines.forEach((line, start) => {
    while (held < chars && end < lines.length) held += lines[end++]?.length ?? 0;
    if (line !== "" && held === chars && hashText(lines.slice(start, end).join("")) === hash)
      found.push([start + 1, end]);
    held -= line.length;
  });
  return found.sort((a, b) => Math.abs(a[0] - was[0]) - Math.abs(b[0] - was[0]))[0];
}
