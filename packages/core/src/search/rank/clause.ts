import type { Corpus, PlacedPostings } from "../index/corpus.ts";

/** One word of a query against the corpus. Its terms are alternatives, and count as one. */
export class Clause {
  readonly terms: readonly string[];
  /** The searchable pages that have it. */
  readonly pages: number[] = [];
  /** By page: how often it occurs, an occurrence in the head counting `headWeight` times. */
  readonly counts: Float32Array;
  /** BM25's inverse document frequency, as MiniSearch reckons it. */
  readonly rarity: number;
  readonly #postings: PlacedPostings[];
  readonly #positions = new Map<number, number[]>();

  constructor(terms: readonly string[], corpus: Corpus, headWeight: number) {
    this.terms = terms;
    this.#postings = terms.flatMap((term) => corpus.postings(term));
    this.counts = new Float32Array(this.#postings.length > 0 ? corpus.span : 0);
    for (const { postings, base } of this.#postings) {
      const { pages, headCounts, bodyCounts } = postings;
      for (let at = 0; at < pages.length; at++) {
        const page = base + (pages[at] ?? 0);
        if (!corpus.searchable[page]) continue;
        const before = this.counts[page] ?? 0;
        if (before === 0) this.pages.push(page);
        this.counts[page] = Math.max(before, headWeight * (headCounts[at] ?? 0) + (bodyCounts[at] ?? 0));
      }
    }
    this.rarity = Math.log(1 + (corpus.count - this.pages.length + 0.5) / (this.pages.length + 0.5));
  }

  /** In rising order. */
  positionsIn(page: number): number[] {
    if (!this.counts[page]) return [];
    let positions = this.#positions.get(page);
    if (!positions) {
      const lists = this.#postings.map(({ postings, base }) => postings.positionsIn(page - base));
      positions = lists.length === 1 ? (lists[0] ?? []) : [...new Set(lists.flat())].sort((a, b) => a - b);
      this.#positions.set(page, positions);
    }
    return positions;
  }
}
