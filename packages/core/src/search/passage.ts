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

export function readPassage([anchor, startLine, endLine]: PassageRecord, lines: readonly string[]): Passage {
  const text = lines.slice(startLine - 1, endLine).join("\n");
  return { anchor, startLine, endLine, text: text.replace(/^\uFEFF/, "") };
}

/** Scores are shown to four places: more would suggest a precision that they do not have. */
export function roundScore(score: number): number {
  return Math.round(score * 10_000) / 10_000;
}
