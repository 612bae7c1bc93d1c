import type { Corpus } from "../index/corpus.ts";

/** The best `count` pages in order. Only equal scores fall to the nearer folder, to the later date, and then to the name. */
export function bestPages(scores: Map<number, number>, count: number, corpus: Corpus): number[] {
  return [...scores.keys()]
    .sort(
      (a, b) =>
        (scores.get(b) ?? 0) - (scores.get(a) ?? 0) ||
        corpus.origin(a) - corpus.origin(b) ||
        byDateThenName(a, b, corpus),
    )
    .slice(0, count);
}

export function byDateThenName(a: number, b: number, corpus: Corpus): number {
  return corpus.updated(b) - corpus.updated(a) || (corpus.name(a) < corpus.name(b) ? -1 : 1);
}
