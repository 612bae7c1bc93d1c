import { endOfContent, readLayout, type Section, sameTitle } from "../page/sections.ts";
import { trimBlankLines } from "../text/lines.ts";

/** A stretch of an amendment that is merged as one: a section, or the text above the first heading. */
export interface Piece {
  section?: Section;
  text: string;
  /** The text without its heading. */
  content: string;
}

/** The pieces that go to one stored section, or a single piece that has none to go to. */
export interface Pairing {
  target: Section | undefined;
  pieces: [Piece, ...Piece[]];
}

export function splitPieces(amendment: string): Piece[] {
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
export function pairPieces(pieces: Piece[], sections: Section[]): Pairing[] {
  const pairings: Pairing[] = [];
  for (const piece of pieces) {
    const same = namesakes(piece.section, sections);
    const free = same.find((stored) => !pairings.some(({ target }) => target && overlap(target, stored)));
    const repeated = pairings.findLast(({ target }) => target && same.includes(target));
    if (!free && repeated) repeated.pieces.push(piece);
    else pairings.push({ target: free, pieces: [piece] });
  }
  return pairings;
}

export function namesakes(section: Section | undefined, sections: Section[]): Section[] {
  return sections.filter(
    (stored) => stored.depth === section?.depth && sameTitle(stored.title, section.title),
  );
}

export function subsectionsOf(parent: Section, sections: Section[]): Section[] {
  return sections.filter(({ start }) => parent.start < start && start < parent.end);
}

/** Where a section's own text ends, before its first subsection. */
export function ownEnd(section: Section, sections: Section[], body: string): number {
  const [first] = subsectionsOf(section, sections);
  return first ? endOfContent(body, first.start) : section.end;
}

function overlap(a: Section, b: Section): boolean {
  return a.start < b.end && b.start < a.end;
}
