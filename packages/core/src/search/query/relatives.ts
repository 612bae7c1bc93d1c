import type { Corpus } from "../index/corpus.ts";

const SHORTEST_ROOT = 4;
/** From this length on, two terms may both go on past their common start: `блокировк` and `блокировок`. */
const SHORTEST_FORKED_ROOT = 5;
const LONGEST_FORK = 2;

/**
 * The terms that start as one of these does, for at least `leastShare` of the longer one. They are the
 * short forms that programmers use, and the inflections that a stemmer leaves apart.
 */
export function findRelatives(terms: readonly string[], leastShare: number, corpus: Corpus): string[] {
  const relatives = terms.flatMap((term) => {
    if (term.length < SHORTEST_ROOT || /\d/.test(term)) return [];
    const start = term.slice(0, Math.max(SHORTEST_ROOT, Math.ceil(term.length * leastShare)));
    return corpus.termsStartingWith(start).filter((other) => isRelative(term, other, leastShare));
  });
  return [...new Set(relatives)].filter((relative) => !terms.includes(relative));
}

function isRelative(a: string, b: string, leastShare: number): boolean {
  let root = 0;
  while (root < a.length && a[root] === b[root]) root++;
  const fork = Math.min(a.length, b.length) - root;
  const isClose = root >= leastShare * Math.max(a.length, b.length);
  return isClose && fork <= (root >= SHORTEST_FORKED_ROOT ? LONGEST_FORK : 0) && !/\d/.test(b);
}
