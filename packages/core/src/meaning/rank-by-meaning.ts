import type { Setting } from "../search/rank/match-wording.ts";
import { bestPages } from "../search/rank/order.ts";
import { listPages, type RankedPage, type Ranking } from "../search/rank/rank.ts";
import { type Query, type Scored, scoreQuery } from "../search/rank/score-query.ts";
import { confidenceOf, type Signals } from "./confidence.ts";
import { fusePassages, fuseScores, keepPlaces } from "./fusion.ts";
import { type Meaning, type Nearness, nearestPassage } from "./meaning.ts";
import { signalReader, signalsOfNote } from "./signals.ts";
import { hasSubject } from "./texts.ts";

export interface MeaningRanking extends Ranking {
  pages: (RankedPage & { confidence: number; signals: Signals[] })[];
}

/** Ranks by words and by meaning together. Filters, paths and supersession work as they do for words alone. */
export async function rankByMeaning(
  query: Query,
  setting: Setting,
  meaning: Meaning,
): Promise<MeaningRanking> {
  const scored = scoreQuery(query, setting);
  const byWording: (Nearness | undefined)[] = [];
  for (const wording of query.wordings) byWording.push(await meaning.nearness(wording));
  const known = byWording.filter((nearness) => nearness !== undefined);
  const allowed = [...(known[0]?.keys() ?? [])].filter(
    (page) => setting.corpus.searchable[page] && (scored.isAllowed?.(page) ?? true),
  );
  const ranking =
    known.length === 0
      ? listPages(scored, query.limit, setting)
      : listFused(scored, { known, allowed, canRead: meaning.canRead }, query.limit, setting);

  const readers = scored.wordings.flatMap((wording, at) => {
    if (!hasSubject(query.wordings[at] ?? "")) return [];
    const nearness = byWording[at];
    const byPage = nearness && new Map(allowed.map((page) => [page, nearestPassage(nearness, page)]));
    return signalReader(wording, byPage, [...scored.scores.keys()], setting);
  });
  const pages = ranking.pages.map((page) => {
    const signals = readers.map((read) => read(page.rankedAs));
    return { ...page, signals, confidence: confidenceOf(signals) };
  });
  return { ...ranking, pages };
}

/** Gives the facts and journal entries that words found a confidence, by which they compare with pages. */
export async function weighNotes(
  notes: readonly RankedPage[],
  wordings: readonly string[],
  meaning: Meaning,
): Promise<RankedPage[]> {
  const weighed: RankedPage[] = [];
  for (const note of notes) {
    const signals: Signals[] = [];
    for (const wording of wordings.filter(hasSubject))
      signals.push(signalsOfNote(note, await meaning.nearnessOf(wording, note.record.title)));
    weighed.push({ ...note, confidence: confidenceOf(signals) });
  }
  return weighed;
}

function listFused(
  scored: Scored,
  { known, allowed, canRead }: { known: Nearness[]; allowed: number[]; canRead: Meaning["canRead"] },
  limit: number,
  setting: Setting,
): Ranking {
  const { corpus, recipe } = setting;
  const meanOf = (of: (nearness: Nearness) => number) =>
    known.reduce((sum, each) => sum + of(each), 0) / known.length;
  const nearness = new Map(allowed.map((page) => [page, meanOf((each) => nearestPassage(each, page))]));
  const byWords = bestPages(scored.scores, limit, corpus);
  const scores = keepPlaces(fuseScores(scored, nearness, recipe), byWords, (page) => !canRead(page), corpus);
  return listPages({ ...scored, scores }, limit, setting, (page, passageScores) => {
    const near = passageScores.map((_, at) => meanOf((each) => each.get(page)?.[at] ?? 0));
    return canRead(page) ? fusePassages(passageScores, near, recipe) : passageScores;
  });
}
