import type { Corpus } from "../index/corpus.ts";
import { Chains } from "./chains.ts";

/** The searchable pages that are neither replaced nor of a stale status. It reads few records. */
export function currentPages(corpus: Corpus, staleStatuses: readonly string[]): number[] {
  const chains = new Chains(corpus);
  const claimed = corpus
    .labelsStartingWith("supersedes", "")
    .flatMap((name) => [...corpus.labelled("id", name), ...corpus.labelled("alias", name)]);
  const outdated = new Set([
    ...corpus.labelled("replaced", ""),
    ...["superseded", "archived", "rejected", ...staleStatuses].flatMap((status) =>
      corpus.labelled("status", status),
    ),
    ...claimed.filter((page) => chains.successor(page) !== undefined),
  ]);
  return [...corpus.searchable.keys()].filter((page) => corpus.searchable[page] && !outdated.has(page));
}
