import {
  type BriefScope,
  type Corpus,
  currentPages,
  findTouching,
  newestPages,
  type Scope,
} from "@lore/core/internal";
import { Judge } from "../freshness/judge.ts";
import { loadGlobMatcher } from "../search/glob-matcher.ts";
import { placeAt } from "../store/place.ts";
import type { Reading } from "../store/reading.ts";

/** Each pointer costs a record and a verdict, and a long list of titles is no substitute for a search. */
const FEWEST_OFFERED = 20;
const TOKENS_PER_OFFER = 100;

type Pointers = Pick<BriefScope, "pages" | "unlistedPages">;

/** For each scope, its current pages that cite changed files and then its newest. */
export async function findPointers(
  corpus: Corpus,
  changed: readonly string[],
  budget: number,
  reading: Reading,
): Promise<Record<Scope, Pointers>> {
  const judge = new Judge(reading.root, reading.context);
  const globMatcher = await loadGlobMatcher(changed, corpus);
  const touches = findTouching(changed, judge.moves.formerly, { corpus, globMatcher });
  const current = currentPages(corpus, reading.settings.staleStatuses);
  const count = Math.max(FEWEST_OFFERED, Math.ceil(budget / TOKENS_PER_OFFER));
  const placeOf = (page: number) => placeAt(reading, corpus.origin(page));

  const pointersOf = async (scope: Scope): Promise<Pointers> => {
    const own = current.filter((page) => placeOf(page).scope === scope);
    const touching = (isDirect: boolean) => own.filter((page) => touches.get(page)?.isDirect === isDirect);
    const offered = new Set(
      [touching(true), touching(false), own].flatMap((pages) => newestPages(pages, count, corpus)),
    );
    const pages = await judge.withVerdicts(
      [...offered],
      (page) => ({ ...corpus.record(page), scope }),
      (page) => {
        const { title, kind, updated } = corpus.record(page);
        const { id } = placeOf(page).identify(corpus.name(page));
        return { id, title, kind, updated, touching: touches.get(page)?.paths ?? [] };
      },
    );
    return { pages, unlistedPages: own.length - pages.length };
  };
  return { project: await pointersOf("project"), global: await pointersOf("global") };
}
