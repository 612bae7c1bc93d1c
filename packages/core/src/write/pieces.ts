import { endOfContent, labelOf, readLayout, type Section } from "../page/sections.ts";
import { caseless } from "../text/compare.ts";
import { groupBy } from "../text/group-by.ts";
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

export function splitPieces(amendment: string, sections = readLayout(amendment).sections): Piece[] {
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
  const namesakesOf = namesakesAmong(sections);
  const amended = new Set<Section>();
  const latest = new Map<Section[], Pairing>();
  for (const piece of pieces) {
    const same = namesakesOf(piece.section);
    const free = same.find((stored) => !amended.has(stored));
    const repeated = latest.get(same);
    if (!free && repeated) {
      repeated.pieces.push(piece);
      continue;
    }
    const pairing: Pairing = { target: free, pieces: [piece] };
    pairings.push(pairing);
    if (!free) continue;
    latest.set(same, pairing);
    for (const stored of sections) if (overlap(free, stored)) amended.add(stored);
  }
  return pairings;
}

/** Looks up those of `sections` that have a section's heading. One heading always gets the same array. */
export function namesakesAmong(sections: Section[]): (section: Section | undefined) => Section[] {
  const byLabel = groupBy(sections, (section) => caseless(labelOf(section)));
  return (section) => (section && byLabel.get(caseless(labelOf(section)))) ?? [];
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
