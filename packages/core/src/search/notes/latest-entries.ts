import type { Corpus } from "../index/corpus.ts";
import { type Note, readNote } from "./note.ts";

interface Wanted {
  count: number;
  exceptType: string;
  today: string;
}

/**
 * One folder's newest journal entries. A union merge leaves a file out of order. This is the order of
 * `withSortDates`, read off the index's dates, since parsing a long journal is too slow for a brief.
 */
export function latestEntries(
  corpus: Corpus,
  origin: number,
  { count, exceptType, today }: Wanted,
): (Note & { sortDate: string })[] {
  const excepted = new Uint8Array(corpus.span);
  for (const note of corpus.labelled("kind", exceptType)) excepted[note] = 1;
  const lastDay = Number(today.replaceAll("-", ""));
  const kept: { note: number; day: number }[] = [];
  let [day, cutoff] = [lastDay, -1];
  for (const { segment, base } of corpus.partsOf(origin).reverse()) {
    const dates = segment.columns.updated;
    // A segment has its cover, then any facts, then its entries.
    let first = 1;
    while (segment.names[first]?.startsWith("f")) first++;
    for (let local = dates.length - 1; local >= first; local--) {
      const own = dates[local] ?? 0;
      if (own > 0 && own <= lastDay) day = own;
      if (day <= cutoff || excepted[base + local]) continue;
      kept.splice(kept.findLastIndex((other) => other.day >= day) + 1, 0, { note: base + local, day });
      if (kept.length > count) kept.pop();
      if (kept.length === count) cutoff = kept.at(-1)?.day ?? lastDay;
    }
  }
  return kept.map(({ note, day }) => ({
    ...readNote(corpus.name(note), corpus.record(note)),
    sortDate: String(day)
      .padStart(8, "0")
      .replace(/(\d\d)(\d\d)$/, "-$1-$2"),
  }));
}
