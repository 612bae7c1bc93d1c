import { LoreError } from "../errors.ts";
import { checkedLine } from "../facts/wording.ts";
import { nearest } from "../text/nearest.ts";
import { type JournalEntry, NOTE_TYPES } from "./journal.ts";

const LONGEST_NOTE = 1000;

export function planNote(text: string, type: string | undefined, date: string): JournalEntry {
  if (type !== undefined && !NOTE_TYPES.some((known) => known === type)) {
    const message = `"${type}" is not a type of note; they are ${NOTE_TYPES.join(", ")}`;
    throw new LoreError("usage", message, `lore note --type ${nearest(type, NOTE_TYPES) ?? "log"} TEXT`);
  }
  return { date, type: type ?? "log", summary: checkedLine(text, "note", LONGEST_NOTE) };
}
