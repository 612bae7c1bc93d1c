import { join } from "node:path";
import { parsePage } from "@lore/core";
import { keywordsOf, loadLexicon, overlapsClosely, RECIPE, rankPages } from "@lore/core/internal";
import { withIndex } from "../cache/with-index.ts";
import { readForReading } from "../files/text-file.ts";
import type { Context } from "../settings/context.ts";
import type { Store } from "./store.ts";

const CANDIDATES = 6;
const MOST_NAMED = 3;

/** The current pages that a new one closely overlaps. The index picks the few that are compared. */
export async function findSimilar(store: Store, id: string, text: string, context: Context) {
  const page = parsePage(text);
  const { pages } = await withIndex(context, true, async (indexes) => {
    const { corpus } = await indexes.ofPages([store]);
    const setting = {
      corpus,
      lexicon: await loadLexicon(corpus.languages()),
      recipe: { ...RECIPE, guessWeight: 0, exactFirst: false },
    };
    return rankPages({ wordings: [keywordsOf(page)], limit: CANDIDATES }, setting);
  });
  return pages
    .filter(
      ({ record, supersededBy }) =>
        record.id !== id && supersededBy === null && !page.supersedes.includes(record.id),
    )
    .filter(({ name }) => overlapsClosely(page, parsePage(readForReading(join(store.dir, name)) ?? "")))
    .slice(0, MOST_NAMED)
    .map(({ record }) => ({ id: record.id, title: record.title }));
}
