import { type OutlineHeading, scanOutline } from "../page/outline.ts";
import { caseless } from "../text/compare.ts";
import { bodyOf, withoutComments } from "./hidden.ts";
import { DEFAULT_TOPIC, oneLine, PINNED_TOPIC, withIds } from "./identity.ts";
import { joinLeadIns } from "./lead-ins.ts";

export { DEFAULT_TOPIC, factId, factKey, oneLine, PINNED_TOPIC } from "./identity.ts";

export const FACTS_FILE = "MEMORY.md";

/** A bullet of `MEMORY.md` with all that is indented under it, a paragraph, or a rule with the list that it leads in. */
export interface Fact {
  /** Without its scope. */
  id: string;
  /** The `factKey` of its text. */
  key: string;
  /** On one line, without the bullet's mark and without comments. */
  text: string;
  /** The headings that it stands under, outermost first, the file's title apart. */
  headings: string[];
  /** The last of them. */
  topic: string;
  /** Whether it stands under a heading "Pinned", at any depth. */
  isUnderPinned: boolean;
  /** 1-based and inclusive. */
  line: number;
  endLine: number;
  /** What its `<!-- YYYY-MM-DD.N -->` says: the day it was added, and its turn on that day. */
  added: { date: string; turn: number } | undefined;
}

type Block = Omit<Fact, "id" | "key"> & { isBullet: boolean; section: number };

export const BULLET = /^( {0,3})(?:[-+*]|\d{1,9}[.)])(?:[ \t]+|$)/;
export const ADDED = /<!-- (\d{4}-\d\d-\d\d)(?:\.(\d+))? -->/;
const NOT_PROSE = /^[-*_=\s]*$|^\s*(?:<{7}|>{7}|\|{7})/;

export function parseFacts(text: string): Fact[] {
  const { written, firstLine } = bodyOf(text);
  const blocks = readBlocks(written, firstLine)
    .map((block) => ({ ...block, text: oneLine(block.text) }))
    .filter((block) => block.text !== "");
  return withIds(joinLeadIns(blocks, (line) => written[line - firstLine] ?? ""));
}

/** The title is a level-1 heading that opens the file. Two files that were joined have it twice. */
export function titlesOf(headings: readonly OutlineHeading[], lines: readonly string[]): OutlineHeading[] {
  const [first] = headings;
  if (first?.depth !== 1 || lines.slice(0, first.line).some((line) => BULLET.test(line))) return [];
  return headings.filter(({ depth, text }) => depth === 1 && text === first.text);
}

/** A fact's headings as one label. */
export function topicPath(headings: readonly string[]): string {
  return headings.join(" > ") || DEFAULT_TOPIC;
}

function readBlocks(written: readonly string[], firstLine: number): Block[] {
  const { headings, fenced } = scanOutline(written);
  const { lines } = withoutComments(written, fenced);
  const titles = titlesOf(headings, lines);
  const headingAt = new Map(headings.map((heading) => [heading.line, heading]));
  const blocks: Block[] = [];
  let above: typeof headings = [];
  let path: string[] = [];
  let open: { block: Block; indent: number | undefined } | undefined;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    const heading = headingAt.get(at);
    if (heading) {
      above = [...above.filter(({ depth }) => depth < heading.depth), heading];
      path = above.filter((each) => each.text && !titles.includes(each)).map((each) => each.text);
      at = heading.lastLine;
      open = undefined;
      continue;
    }
    if (NOT_PROSE.test(line)) continue;
    const bullet = fenced[at] ? null : BULLET.exec(line);
    const isIndented =
      open?.indent !== undefined && (/^\t/.test(line) || line.search(/\S/) > open.indent + 1);
    const followsOn = open?.block.endLine === firstLine + at - 1;
    if (!open || !(isIndented || fenced[at] || (followsOn && !bullet))) {
      const block: Block = {
        text: "",
        headings: path,
        topic: path.at(-1) ?? DEFAULT_TOPIC,
        isUnderPinned: above.some((each) => caseless(each.text) === caseless(PINNED_TOPIC)),
        line: firstLine + at,
        endLine: firstLine + at,
        added: undefined,
        isBullet: bullet !== null,
        section: above.at(-1)?.line ?? -1,
      };
      open = { block, indent: bullet?.[1]?.length };
      blocks.push(block);
    }
    const { block } = open;
    const [, date, turn = 1] = ADDED.exec((written[at] ?? "").replace(/`[^`]*`/g, "")) ?? [];
    if (date) block.added ??= { date, turn: Number(turn) };
    block.text += ` ${block.line === firstLine + at ? line.replace(BULLET, "") : line}`;
    block.endLine = firstLine + at;
  }
  return blocks;
}
