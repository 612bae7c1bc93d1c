import { LoreError } from "../errors.ts";
import { findConflict } from "../page/conflict.ts";
import { lineEndingOf, splitLines, withLineEnding } from "../text/lines.ts";
import { applySplices } from "../text/splice.ts";
import { BULLET, FACTS_FILE, type Fact, parseFacts } from "./facts.ts";
import { findUnclosed } from "./hidden.ts";
import { LIST_END } from "./lead-ins.ts";
import { findSpot, type Place } from "./place.ts";

export function refuseConflict(file: string): void {
  const line = findConflict(file);
  if (line === undefined) return;
  const message = `${FACTS_FILE} has git conflict markers at line ${line}`;
  throw new LoreError(
    "conflict_markers",
    message,
    `resolve the conflict in ${FACTS_FILE}, then run this again`,
  );
}

/** Adds a bullet, or a run of `count`, at the end of its topic, with the headings that it lacks. No other byte changes. */
export function insertBullet(file: string, bullet: string, place: Place, count = 1): string {
  const facts = parseFacts(file);
  const lines = splitLines(file);
  const { before, above, below = [] } = findSpot(file, facts, place);
  let last = Math.min(before, lines.length);
  while (last > 0 && lines[last - 1]?.trim() === "") last--;
  const at = offsetOfLine(file, last + 1);
  const tail = lines[last]?.trim() ? "\n" : "";
  // A bullet right after a rule's list would become one of its items. But the mark would close an open comment.
  const openings = findUnclosed(file) ? [above] : [above, [LIST_END, ...above]];
  for (const opening of openings) {
    const isInList =
      opening.length === 0 &&
      facts.some((fact) => fact.endLine === last && BULLET.test(sourceOf(file, fact)));
    const lead = last === 0 ? "" : (file[at - 1] === "\n" ? "" : "\n") + (isInList ? "" : "\n");
    const text = withLineEnding(
      `${lead}${[...opening, bullet, ...below].join("\n\n")}\n${tail}`,
      lineEndingOf(file),
    );
    const edited = applySplices(file, [{ start: at, end: at, text }]);
    if (parseFacts(edited).length === facts.length + count) return edited;
  }
  throw new LoreError(
    "unclosed_block",
    `${FACTS_FILE} has an open code fence or comment, which would swallow the fact`,
    `close it in ${FACTS_FILE}, then run this again`,
  );
}

export function removeFacts(file: string, facts: readonly Fact[]): string {
  if (facts.length === 0) return file;
  const replace = (text: string, some: readonly Fact[], by = "") =>
    applySplices(
      text,
      some.map((fact) => ({ ...rangeOf(text, fact), text: by })),
    );
  const countOf = (text: string) => parseFacts(text).length;
  const removed = replace(file, facts);
  if (countOf(removed) === countOf(file) - facts.length) return removed;
  // One of them kept a rule's list apart from later bullets.
  return facts
    .toSorted((a, b) => b.line - a.line)
    .reduce((text, fact) => {
      const without = replace(text, [fact]);
      return countOf(without) < countOf(text) - 1
        ? replace(text, [fact], LIST_END + lineEndingOf(file))
        : without;
    }, file);
}

/** A fact as it is written, with its comments and what is nested in it, ready for `insertBullet`. */
export function bulletOf(file: string, fact: Fact): string {
  const source = sourceOf(file, fact).trim();
  return BULLET.test(source) ? source : `- ${source.replaceAll("\n", "\n  ")}`;
}

export function sourceOf(file: string, fact: Fact): string {
  const { start, end } = rangeOf(file, fact);
  return file.slice(start, end);
}

function rangeOf(file: string, { line, endLine }: Fact): { start: number; end: number } {
  return { start: offsetOfLine(file, line), end: offsetOfLine(file, endLine + 1) };
}

/** The cap can move every fact of a file at once, and each asks for its lines. */
let lastIndexed = { file: "", starts: [0] };

function offsetOfLine(file: string, line: number): number {
  if (lastIndexed.file !== file) {
    const starts = [file.startsWith("\uFEFF") ? 1 : 0];
    for (let at = file.indexOf("\n"); at >= 0; at = file.indexOf("\n", at + 1)) starts.push(at + 1);
    lastIndexed = { file, starts };
  }
  // Two equal strings are compared in full, unless they are the same one.
  lastIndexed.file = file;
  return lastIndexed.starts[line - 1] ?? file.length;
}
