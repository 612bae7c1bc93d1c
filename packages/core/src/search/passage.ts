import { excerpt } from "./excerpt.ts";
import type { PassageRecord } from "./index/format.ts";

/** A stretch of a page under one heading. */
export interface Passage {
  /** The heading that it stands under, or `null` above the first heading. */
  anchor: string | null;
  /** 1-based and inclusive, counting the frontmatter. */
  startLine: number;
  endLine: number;
  text: string;
}

/** Only a line of great length makes a passage this long, and an agent would have to read it. */
const LONGEST_TEXT = 10_000;

export function readPassage(
  [anchor, startLine, endLine]: PassageRecord,
  lines: readonly string[],
  terms: readonly string[],
): Passage {
  const text = lines.slice(startLine - 1, endLine).join("\n");
  return {
    anchor,
    startLine,
    endLine,
    text: text.length > LONGEST_TEXT ? excerpt(text, terms, LONGEST_TEXT / 5) : text.replace(/^\uFEFF/, ""),
  };
}

/** Scores are shown to four places: more would suggest a precision that they do not have. */
export function roundScore(score: number): number {
  return Math.round(score * 10_000) / 10_000;
}
