/**
 * One list from those of several wordings: the mean of each page's scores. Fusing by rank would give a
 * wording that barely matches anything as large a vote as one that matches well.
 */
export function fuse(lists: Map<number, number>[]): Map<number, number> {
  const fused = new Map<number, number>();
  for (const scores of lists) {
    for (const [page, score] of scores) fused.set(page, (fused.get(page) ?? 0) + score / lists.length);
  }
  return fused;
}
