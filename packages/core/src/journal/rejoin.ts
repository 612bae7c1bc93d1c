import { lineEndingOf, splitLines } from "../text/lines.ts";

export function journalLines(journal: string): string[] {
  return splitLines(journal.replace(/^\uFEFF/, "")).filter((line) => line.trim() !== "");
}

/** One file of a lost journal and the one that was begun after it. */
export function rejoinJournal(older: string, newer: string): string {
  const known = new Set(journalLines(older));
  const added = journalLines(newer).filter((line) => !known.has(line));
  return older + asAppendix(older, added.map((line) => `${line}\n`).join(""));
}

/** Lines in the form to append: with the file's line ending, and never glued to its last line. */
export function asAppendix(file: string, lines: string): string {
  const isOpen = lines !== "" && !file.endsWith("\n") && file !== "" && file !== "\uFEFF";
  return `${isOpen ? "\n" : ""}${lines}`.replaceAll("\n", lineEndingOf(file));
}
