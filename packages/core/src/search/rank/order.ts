import type { Corpus } from "../index/corpus.ts";

/** The best `count` pages in order. Only equal scores fall to the later date, and then to the name. */
export function bestPages(scores: Map<number, number>, count: number, corpus: Corpus): number[] {
  const cutoff = scores.size > count ? (Float64Array.from(scores.values()).sort().at(-count) ?? 0) : 0;
  const pages: number[] = [];
  scores.forEach((score, page) => {
    if (score >= cutoff) pages.push(page);
  });
  return pages
    .sort(
      (a, b) =>
        (scores.get(b) ?? 0) - (scores.get(a) ?? 0) ||
        corpus.updated(b) - corpus.updated(a) ||
        (corpus.name(a) < corpus.name(b) ? -1 : 1),
    )
    .slice(0, count);
}
