import type { Corpus } from "../index/corpus.ts";
import type { PageRecord } from "../index/format.ts";

/** A fact or a journal entry, as search sees it. */
export interface Note {
  type: "fact" | "journal";
  line: number;
  text: string;
  /** A fact's topic, or an entry's type. */
  label: string;
  date: string;
}

/** A note's name in a segment is the letter of its type and its line. Its record has the rest. */
export function nameOfNote({ type, line }: Note): string {
  return `${type.charAt(0)}${line}`;
}

export function readNote(name: string, { title, kind, updated }: PageRecord): Note {
  const type = name.startsWith("f") ? "fact" : "journal";
  return { type, line: Number(name.slice(1)), text: title, label: kind, date: updated };
}

/** One folder's newest journal entries, those of one type apart. A union merge leaves a file out of order. */
export function latestEntries(corpus: Corpus, origin: number, count: number, exceptType: string): Note[] {
  const eligible = corpus.searchable.slice();
  for (const note of corpus.labelled("kind", exceptType)) eligible[note] = 0;
  const isEntry = (note: number) => corpus.name(note).startsWith("j");
  return corpus
    .newest(origin, count, (note) => eligible[note] === 1 && isEntry(note))
    .map((note) => readNote(corpus.name(note), corpus.record(note)));
}
