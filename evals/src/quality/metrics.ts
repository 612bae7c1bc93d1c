const CUTOFF = 10;

/** With every relevant page worth the same. */
export function ndcg(ranked: readonly string[], relevant: readonly string[]): number {
  const gain = (slugs: readonly string[]) =>
    slugs
      .slice(0, CUTOFF)
      .reduce((sum, slug, rank) => sum + (relevant.includes(slug) ? 1 / Math.log2(rank + 2) : 0), 0);
  return gain([...new Set(ranked)]) / gain([...new Set(relevant)]);
}

export function reciprocalRank(ranked: readonly string[], relevant: readonly string[]): number {
  const rank = ranked.slice(0, CUTOFF).findIndex((slug) => relevant.includes(slug));
  return rank < 0 ? 0 : 1 / (rank + 1);
}

/** The share of the relevant pages that are among the first `depth`. */
export function recall(ranked: readonly string[], relevant: readonly string[], depth: number): number {
  return relevant.filter((slug) => ranked.slice(0, depth).includes(slug)).length / relevant.length;
}
