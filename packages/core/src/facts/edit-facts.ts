import { LoreError } from "../errors.ts";
import { findConflict } from "../page/conflict.ts";
import { bodyStartOf } from "../page/frontmatter.ts";
import { type OutlineHeading, scanOutline } from "../page/outline.ts";
import { caseless } from "../text/compare.ts";
import { lineAt, lineEndingOf, lineNumberAt, splitLines, withLineEnding } from "../text/lines.ts";
import { applySplices } from "../text/splice.ts";
import { BULLET, DEFAULT_TOPIC, FACTS_FILE, type Fact, PINNED_TOPIC, parseFacts } from "./facts.ts";

export interface Place {
  topic: string | undefined;
  pin: boolean;
}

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

/** Adds a bullet at the end of its topic, with the headings that it lacks. No other byte changes. */
export function insertBullet(file: string, bullet: string, place: Place): string {
  const facts = parseFacts(file);
  const lines = splitLines(file);
  const { before, headings } = findPlace(file, facts, place);
  let last = Math.min(before, lines.length);
  while (last > 0 && lines[last - 1]?.trim() === "") last--;
  const at = offsetOfLine(file, last + 1);
  const isInList =
    headings.length === 0 && facts.some((fact) => fact.endLine === last && BULLET.test(sourceOf(file, fact)));
  const lead = last === 0 ? "" : (file[at - 1] === "\n" ? "" : "\n") + (isInList ? "" : "\n");
  const tail = lines[last]?.trim() ? "\n" : "";
  const text = withLineEnding(`${lead}${[...headings, bullet].join("\n\n")}\n${tail}`, lineEndingOf(file));
  const edited = applySplices(file, [{ start: at, end: at, text }]);
  if (parseFacts(edited).length === facts.length + 1) return edited;
  throw new LoreError(
    "unclosed_block",
    `${FACTS_FILE} has an open code fence or comment, which would swallow the fact`,
    `close it in ${FACTS_FILE}, then run this again`,
  );
}

export function removeFacts(file: string, facts: readonly Fact[]): string {
  return applySplices(
    file,
    facts.map((fact) => ({ ...rangeOf(file, fact), text: "" })),
  );
}

/** A fact as it is written, with its comments and what is nested in it, ready for `insertBullet`. */
export function bulletOf(file: string, fact: Fact): string {
  const source = sourceOf(file, fact).trim();
  return BULLET.test(source) ? source : `- ${source.replaceAll("\n", "\n  ")}`;
}

function sourceOf(file: string, fact: Fact): string {
  const { start, end } = rangeOf(file, fact);
  return file.slice(start, end);
}

function rangeOf(file: string, { line, endLine }: Fact): { start: number; end: number } {
  return { start: offsetOfLine(file, line), end: offsetOfLine(file, endLine + 1) };
}

function offsetOfLine(file: string, line: number): number {
  let offset = file.startsWith("\uFEFF") ? 1 : 0;
  for (let number = 1; number < line; number++) offset = lineAt(file, offset).next;
  return offset;
}

/** How many of the file's lines come before the bullet, and the headings to write above it. */
function findPlace(
  file: string,
  facts: Fact[],
  { topic, pin }: Place,
): { before: number; headings: string[] } {
  const start = bodyStartOf(file);
  const skipped = lineNumberAt(file, start) - 1;
  const all = scanOutline(splitLines(file.slice(start))).headings;
  const isNamed = (heading: OutlineHeading, name: string) => caseless(heading.text) === caseless(name);
  const endOf = ({ line }: OutlineHeading, depth = 6) =>
    skipped + (all.find((next) => next.line > line && next.depth <= depth)?.line ?? Infinity);
  const pins = all.filter((heading) => isNamed(heading, PINNED_TOPIC));
  const isInPins = ({ line }: OutlineHeading) =>
    pins.some((each) => line >= each.line && skipped + line < endOf(each, each.depth));

  const name = topic ?? (pin ? PINNED_TOPIC : DEFAULT_TOPIC);
  const own = all.find((heading) => heading.depth > 1 && isNamed(heading, name) && isInPins(heading) === pin);
  if (own) return { before: endOf(own), headings: [] };
  if (!pin) {
    const untitled = facts.findLast((fact) => !fact.isUnderPinned && caseless(fact.topic) === caseless(name));
    return untitled
      ? { before: untitled.endLine, headings: [] }
      : { before: Infinity, headings: [`## ${name}`] };
  }
  const parent = pins.find(({ depth }) => depth < 6);
  const subheading = topic ? [`${"#".repeat((parent?.depth ?? 2) + 1)} ${topic}`] : [];
  return parent
    ? { before: endOf(parent, topic ? parent.depth : 6), headings: subheading }
    : { before: Infinity, headings: [`## ${PINNED_TOPIC}`, ...subheading] };
}
