import { bodyStartOf } from "../page/frontmatter.ts";
import { scanOutline } from "../page/outline.ts";
import { caseless } from "../text/compare.ts";
import { lineNumberAt, splitLines } from "../text/lines.ts";

export const FACTS_FILE = "MEMORY.md";
export const DEFAULT_TOPIC = "General";
export const PINNED_TOPIC = "Pinned";

/** A bullet of `MEMORY.md` with all that is indented under it, or a paragraph. */
export interface Fact {
  /** On one line, without the bullet's mark and without comments. */
  text: string;
  /** The nearest heading above it, a level-1 title apart. */
  topic: string;
  /** Whether it stands under a heading "Pinned", at any depth. */
  isUnderPinned: boolean;
  /** 1-based and inclusive. */
  line: number;
  endLine: number;
  /** What its `<!-- YYYY-MM-DD.N -->` says: the day it was added, and its turn on that day. */
  added: { date: string; turn: number } | undefined;
}

export const BULLET = /^( {0,3})(?:[-+*]|\d{1,9}[.)])(?:[ \t]+|$)/;
const NOT_PROSE = /^[-*_=\s]*$|^\s*(?:<{7}|>{7}|\|{7})/;
const ADDED = /<!-- (\d{4}-\d\d-\d\d)(?:\.(\d+))? -->/;

export function parseFacts(text: string): Fact[] {
  const start = bodyStartOf(text);
  const firstLine = lineNumberAt(text, start);
  const source = text.slice(start).replace(/^\uFEFF/, "");
  const written = splitLines(source);
  const { headings, fenced } = scanOutline(written);
  const lines = withoutComments(written, fenced);
  const headingAt = new Map(headings.map((heading) => [heading.line, heading]));
  const facts: Fact[] = [];
  let above: typeof headings = [];
  let open: { fact: Fact; indent: number | undefined } | undefined;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    const heading = headingAt.get(at);
    if (heading) {
      above = [...above.filter(({ depth }) => depth < heading.depth), heading];
      at = heading.lastLine;
      open = undefined;
      continue;
    }
    if (NOT_PROSE.test(line)) continue;
    const bullet = fenced[at] ? null : BULLET.exec(line);
    const isIndented =
      open?.indent !== undefined && (/^\t/.test(line) || line.search(/\S/) > open.indent + 1);
    const followsOn = open?.fact.endLine === firstLine + at - 1;
    if (!open || !(isIndented || fenced[at] || (followsOn && !bullet))) {
      const fact: Fact = {
        text: "",
        topic: above.findLast(({ depth }) => depth > 1)?.text || DEFAULT_TOPIC,
        isUnderPinned: above.some((each) => caseless(each.text) === caseless(PINNED_TOPIC)),
        line: firstLine + at,
        endLine: firstLine + at,
        added: undefined,
      };
      open = { fact, indent: bullet?.[1]?.length };
      facts.push(fact);
    }
    const { fact } = open;
    const [, date, turn = 1] = ADDED.exec((written[at] ?? "").replace(/`[^`]*`/g, "")) ?? [];
    if (date) fact.added ??= { date, turn: Number(turn) };
    fact.text += ` ${fact.line === firstLine + at ? line.replace(BULLET, "") : line}`;
    fact.endLine = firstLine + at;
  }
  return facts.map((fact) => ({ ...fact, text: oneLine(fact.text) })).filter((fact) => fact.text !== "");
}

/** Two facts with one key are the same fact, whatever their case, emphasis, spacing or last full stop. */
export function factKey(text: string): string {
  return oneLine(caseless(text).replace(/[*`]/g, "")).replace(/[.!。]$/, "");
}

/** It follows the wording, so it survives any edit around the fact. */
export function factId(text: string): string {
  let hash = 0x811c9dc5;
  for (const char of factKey(text)) hash = Math.imul(hash ^ (char.codePointAt(0) ?? 0), 0x01000193);
  return `fact:${(hash >>> 0).toString(16).padStart(8, "0")}`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** A comment that starts a line may span several. One in a code span, or one left open in a line, is text. */
function withoutComments(lines: readonly string[], fenced: Uint8Array): string[] {
  let isOpen = false;
  return lines.map((line, at) => {
    if (fenced[at]) return line;
    isOpen ||= /^ {0,3}<!--/.test(line);
    if (isOpen) {
      const close = line.indexOf("-->");
      isOpen = close < 0;
      return isOpen ? "" : line.slice(close + "-->".length);
    }
    return line.includes("-->") ? line.replace(/(`[^`]*`)|<!--.{0,200}?-->/g, "$1") : line;
  });
}
