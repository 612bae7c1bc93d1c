import { LoreError } from "../errors.ts";
import { checkedLine } from "../facts/wording.ts";
import { nearest } from "../text/nearest.ts";
import { type JournalEntry, NOTE_TYPES } from "./journal.ts";

const LONGEST_NOTE = 1000;

export function planNote(text: string, type: string | undefined, date: string): JournalEntry {
  if (type !== undefined) refuseUnknownType(type, NOTE_TYPES, " TEXT");
  return { date, type: type ?? "log", summary: checkedLine(text, "note", LONGEST_NOTE) };
}

/** `rest` is what follows the type in the command that the fix names. */
export function refuseUnknownType(type: string, known: readonly string[], rest = ""): void {
  if (known.includes(type)) return;
  const message = `"${type}" is not a type of note; they are ${known.join(", ")}`;
  throw new LoreError("usage", message, `lore note --type ${nearest(type, known) ?? "log"}${rest}`);
}
