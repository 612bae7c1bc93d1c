import { join } from "node:path";
import {
  type BriefScope,
  type Corpus,
  compareText,
  FACT_ARCHIVE,
  latestEntries,
  localDate,
  parseFacts,
  type Scope,
} from "@lore/core/internal";
import { readWithinLimit } from "../store/file-limits.ts";
import { factFilesOf, journalFileOf } from "../store/note-files.ts";
import type { Place } from "../store/place.ts";
import type { Reading } from "../store/reading.ts";

const LATEST_ENTRIES = 5;

/** A scope's facts and latest entries, those of its included folders too. `notes` is the index of all places. */
export function notesOf(
  scope: Scope,
  notes: Corpus,
  { places, context }: Reading,
): Pick<BriefScope, "facts" | "journal"> {
  const wanted = { count: LATEST_ENTRIES, exceptType: FACT_ARCHIVE, today: localDate(context.now()) };
  const own = [...places.entries()].filter(([, place]) => place.scope === scope);
  const journal = own.flatMap(([origin, place]) =>
    latestEntries(notes, origin, wanted).map(({ date, label, text, line, sortDate }) => ({
      date,
      type: label,
      summary: text,
      line,
      sortDate,
      ...fileOf(place, journalFileOf(place)),
    })),
  );
  return {
    facts: own.flatMap(([, place]) => factsOf(place)),
    journal: journal.sort((a, b) => compareText(b.sortDate, a.sortDate)).slice(0, LATEST_ENTRIES),
  };
}

export function factsOf(place: Place): BriefScope["facts"] {
  return factFilesOf(place).flatMap((name) => {
    const facts = parseFacts(readWithinLimit(join(place.dir, name)) ?? "");
    return place.inPlace ? facts.map((fact) => ({ ...fact, ...fileOf(place, name) })) : facts;
  });
}

function fileOf(place: Place, name: string): { file?: string } {
  return place.inPlace ? { file: place.identify(name).id } : {};
}
