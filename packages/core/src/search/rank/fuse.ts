/** One list from the lists of several wordings. */
export function fuse(lists: Map<number, number>[]): Map<number, number> {
  const [only] = lists;
  if (only && lists.length === 1) return only;
  const fused = new Map<number, number>();
  for (const scores of lists) {
    for (const [page, score] of scores) fused.set(page, (fused.get(page) ?? 0) + score / lists.length);
  }
  return fused;
}
