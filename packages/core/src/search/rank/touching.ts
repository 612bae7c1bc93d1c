import { citedPath } from "../cited-path.ts";
import type { Corpus } from "../index/corpus.ts";

export interface Touch {
  /** The asked paths that the page touches. */
  paths: string[];
  /** False where the page only cites a folder above them. */
  isDirect: boolean;
}

/** The pages that cite one of the paths, something under it, or a folder that holds it. */
export function findTouching(paths: readonly string[], corpus: Corpus): Map<number, Touch> {
  const touches = new Map<number, Touch>();
  for (const asked of new Set(paths)) {
    const path = citedPath(asked);
    const below = corpus.labelsStartingWith("source", path === "." ? "" : `${path}/`);
    const above = [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index));
    for (const [sources, isDirect] of [
      [[path, ...below], true],
      [above, false],
    ] as const) {
      for (const page of sources.flatMap((source) => corpus.labelled("source", source))) {
        const touch = touches.get(page) ?? { paths: [], isDirect };
        if (!touch.paths.includes(asked)) touch.paths.push(asked);
        touch.isDirect ||= isDirect;
        if (corpus.searchable[page]) touches.set(page, touch);
      }
    }
  }
  return touches;
}
