import {
  endOfContent,
  type Layout,
  labelOf,
  nearestSection,
  readLayout,
  type Section,
  sameTitle,
} from "../page/sections.ts";
import { trimBlankLines, withLineEnding } from "../text/lines.ts";
import { applySplices, type Splice } from "../text/splice.ts";

/** What an amendment did to one section. */
export interface SectionChange {
  action: "replaced" | "appended";
  /** The heading with its hashes, or `(introduction)` for the text above the first heading. */
  section: string;
  /** For a new section, a heading of the page that it may have been meant to replace. */
  near?: string;
}

export interface Merge {
  body: string;
  changes: SectionChange[];
  /** The offset of an unclosed block in a replaced section that hid further headings. */
  swallowedAt?: number;
}

/** A stretch of the amendment that is merged as one: a section, or the text above the first heading. */
interface Piece {
  section?: Section;
  text: string;
  /** The text without its heading. */
  content: string;
}

const INTRODUCTION = "(introduction)";

/** Trims a body, and closes a fence or comment that it leaves open so that it cannot hide what follows. */
export function tidyBody(body: string): string {
  const text = trimBlankLines(withLineEnding(body, "\n"));
  const { unclosed } = readLayout(text);
  return unclosed ? `${text}\n${unclosed.closer}` : text;
}

/** Merges a tidied amendment into a body by section. Bytes outside those sections stay as they are. */
export function mergeBody(
  body: string,
  amendment: string,
  options: { append: boolean; ending: string },
): Merge {
  const layout = readLayout(body);
  const bodyEnd = endOfContent(body, body.length);
  const merge: Merge = { body, changes: [] };
  const splices: Splice[] = [];
  const added: string[] = [];

  for (const [target, pieces] of assign(splitPieces(amendment), layout.sections)) {
    const first = pieces[0];
    if (!first) continue;
    const contents = pieces.map((piece) => piece.content).filter((content) => content !== "");
    if (target && options.append) {
      splices.push({ start: target.end, end: target.end, text: contents.map(asBlock).join("") });
      merge.changes.push({ action: "appended", section: labelOf(target) });
    } else if (target) {
      const text =
        first.text.slice(headingLength(first)) +
        pieces
          .slice(1)
          .map((piece) => asBlock(piece.content))
          .join("");
      splices.push({ start: target.headingEnd, end: target.end, text });
      merge.changes.push({ action: "replaced", section: labelOf(target) });
    } else if (first.section) {
      added.push(first.text);
      const near = nearestSection(first.section.title, layout.sections);
      merge.changes.push({
        action: "appended",
        section: labelOf(first.section),
        ...(near && { near: labelOf(near) }),
      });
    } else if (options.append) {
      const last = layout.sections.at(-1);
      added.push(first.text);
      merge.changes.push({ action: "appended", section: last ? labelOf(last) : INTRODUCTION });
    } else {
      const splice = introductionSplice(body, layout, first.text);
      splices.push(splice);
      merge.changes.push({
        action: splice.start < splice.end ? "replaced" : "appended",
        section: INTRODUCTION,
      });
    }
  }
  if (added.length > 0) {
    const text = added.map(asBlock).join("");
    const standsAlone = bodyEnd === 0 && splices.length === 0;
    splices.push({ start: bodyEnd, end: bodyEnd, text: standsAlone ? text.slice(1) : text });
  }

  const { unclosed } = layout;
  if (unclosed && splices.some(({ start, end }) => start <= unclosed.start && unclosed.start < end)) {
    if (/\n {0,3}#{1,6} /.test(body.slice(unclosed.start))) merge.swallowedAt = unclosed.start;
  } else if (unclosed && splices.some(({ start }) => start === bodyEnd)) {
    splices.unshift({ start: bodyEnd, end: bodyEnd, text: `\n${unclosed.closer}` });
  }
  const converted = splices.map((splice) => ({
    ...splice,
    text: withLineEnding(splice.text, options.ending),
  }));
  merge.body = applySplices(body, converted);
  if (bodyEnd === body.length && splices.some(({ end }) => end === bodyEnd)) merge.body += options.ending;
  return merge;
}

function splitPieces(amendment: string): Piece[] {
  const { sections } = readLayout(amendment);
  const introduction = trimBlankLines(amendment.slice(0, sections[0]?.start));
  const pieces: Piece[] = introduction === "" ? [] : [{ text: introduction, content: introduction }];
  let covered = 0;
  for (const section of sections) {
    if (section.start < covered) continue;
    covered = section.end;
    const content = trimBlankLines(amendment.slice(section.headingEnd, section.end));
    pieces.push({ section, text: amendment.slice(section.start, section.end), content });
  }
  return pieces;
}

/**
 * Pairs pieces with the stored sections that they amend. The nth repeat of a heading goes to the nth
 * stored one, and further repeats join the last. A piece whose section overlaps one that is already
 * amended is added as new, since one of the two would otherwise be lost.
 */
function assign(pieces: Piece[], sections: Section[]): [Section | undefined, Piece[]][] {
  const pairs: [Section | undefined, Piece[]][] = [];
  for (const piece of pieces) {
    const { section } = piece;
    const same = sections.filter(
      (stored) => stored.depth === section?.depth && sameTitle(stored.title, section.title),
    );
    const free = same.find((stored) => !pairs.some(([taken]) => taken && overlap(taken, stored)));
    const repeated = pairs.findLast(([taken]) => taken && same.includes(taken));
    if (!free && repeated) repeated[1].push(piece);
    else pairs.push([free, [piece]]);
  }
  return pairs;
}

function introductionSplice(body: string, { sections }: Layout, text: string): Splice {
  const firstHeading = sections[0]?.start;
  const end = endOfContent(body, firstHeading ?? body.length);
  if (end > 0) return { start: body.lastIndexOf("\n", body.search(/\S/)) + 1, end, text };
  if (firstHeading === undefined) return { start: 0, end: 0, text: `\n${text}` };
  return { start: firstHeading, end: firstHeading, text: `${text}\n\n` };
}

function overlap(a: Section, b: Section): boolean {
  return a.start < b.end && b.start < a.end;
}

function headingLength({ section }: Piece): number {
  return section ? section.headingEnd - section.start : 0;
}

/** The blank line keeps a leading `---` from turning the line above it into a heading. */
function asBlock(text: string): string {
  return text === "" ? "" : `\n\n${text}`;
}
