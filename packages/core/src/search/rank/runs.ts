import type { Clause } from "./clause.ts";

/** Clauses that must stand at exactly these distances from each other. */
export type Run = { clause: Clause; offset: number }[];

export function pagesWithRun(run: Run): number[] {
  const [rarest] = run.toSorted((a, b) => a.clause.count - b.clause.count);
  const pages: number[] = [];
  rarest?.clause.frequencies.forEach((frequency, page) => {
    if (frequency > 0 && hasRun(page, run)) pages.push(page);
  });
  return pages;
}

export function hasRun(page: number, run: Run): boolean {
  return startsOfRun(page, run).length > 0;
}

/** The positions in a page at which the run begins. */
export function startsOfRun(page: number, run: Run): number[] {
  const [first, ...others] = run;
  if (!first || !run.every(({ clause }) => clause.frequencies[page])) return [];
  let starts = first.clause.positionsIn(page);
  for (const { clause, offset } of others) {
    if (starts.length === 0) break;
    const positions = new Set(clause.positionsIn(page));
    starts = starts.filter((start) => positions.has(start + offset - first.offset));
  }
  return starts;
}
