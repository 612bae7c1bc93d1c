import { DEFAULT_TOPIC, type Fact } from "../../facts/facts.ts";
import type { Journal } from "../../journal/journal.ts";
import { BLANK_DOCUMENT, languagesOf } from "../index/document.ts";
import { FLAG, NO_STAMP } from "../index/format.ts";
import { Indexer } from "../index/indexer.ts";
import { SegmentWriter } from "../index/segment-writer.ts";
import { loadStemmers, type Stemmers } from "../terms/stemmers.ts";
import { type Note, nameOfNote } from "./note.ts";

/** A segment of notes. Its first name is `cover`, which says what it was made from and is never a hit. */
export async function indexNotes(
  cover: string,
  facts: readonly Fact[],
  entries: Journal["entries"],
): Promise<Uint8Array> {
  const writer = new SegmentWriter();
  const stemmers: Stemmers = {};
  const indexer = new Indexer(writer, stemmers);
  indexer.add(cover, NO_STAMP, { ...BLANK_DOCUMENT, flags: FLAG.tooShort });
  const notes = [
    ...facts.map(
      ({ id, line, text, topic, added }): Note => ({
        type: "fact",
        slug: id,
        line,
        text,
        label: topic,
        date: added?.date ?? "",
      }),
    ),
    ...entries.map(
      ({ line, summary, type, date }): Note => ({
        type: "journal",
        slug: `journal:${line}`,
        line,
        text: summary,
        label: type,
        date,
      }),
    ),
  ];
  for (const note of notes) {
    const { text: title, label: kind, date: updated } = note;
    const languages = languagesOf(title, "");
    await loadStemmers(languages, stemmers);
    const description = note.type === "fact" && kind !== DEFAULT_TOPIC ? [kind] : [];
    indexer.add(nameOfNote(note), NO_STAMP, {
      ...BLANK_DOCUMENT,
      title,
      kind,
      updated,
      description,
      languages,
    });
  }
  return writer.finish();
}
