import { Chains } from "../rank/chains.ts";
import type { Corpus } from "./corpus.ts";

/** 1 for each searchable page that is neither replaced nor of a stale status. It reads few records. */
export function currentPages(corpus: Corpus, staleStatuses: readonly string[]): Uint8Array {
  const current = corpus.searchable.slice();
  const chains = new Chains(corpus);
  const claimed = corpus
    .labelsStartingWith("supersedes", "")
    .flatMap((name) => [...corpus.labelled("id", name), ...corpus.labelled("alias", name)]);
  const outdated = [
    ...corpus.labelled("replaced", ""),
    ...["superseded", "archived", ...staleStatuses].flatMap((status) => corpus.labelled("status", status)),
    ...claimed.filter((page) => chains.successor(page) !== undefined),
  ];
  for (const page of outdated) current[page] = 0;
  return current;
}
