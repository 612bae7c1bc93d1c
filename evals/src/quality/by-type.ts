import type { System } from "../peers/peer.ts";
import { difference, printTable, score, withInterval } from "../report.ts";
import type { Question, RetrievalSet } from "../sets/set.ts";
import { bootstrap, mean, pairedBootstrap } from "../statistics.ts";
import { inTurn } from "./lore.ts";
import { ndcg, recall, reciprocalRank } from "./metrics.ts";

export interface Run {
  name: string;
  /** For each known-item question and then each ambiguous one. */
  rankings: string[][];
}

type Metric = (ranked: string[], relevant: string[]) => number;

const METRICS: Record<string, Metric> = {
  "nDCG@10": ndcg,
  MRR: reciprocalRank,
  "recall@1": (ranked, relevant) => recall(ranked, relevant, 1),
  "recall@3": (ranked, relevant) => recall(ranked, relevant, 3),
};

export async function runSystem({ name, search }: System, set: RetrievalSet): Promise<Run> {
  return { name, rankings: await inTurn([...set.knownItem, ...set.ambiguous], ({ q }) => search(q)) };
}

/** lore's figures with their intervals, then each peer's with the paired interval of lore's lead. */
export function reportByType(set: RetrievalSet, lore: Run, peers: Run[]): void {
  const questions = [...set.knownItem, ...set.ambiguous];
  const groups = new Map<string, Question[]>([["all known-item", set.knownItem]]);
  for (const question of set.knownItem)
    groups.set(question.type, [...(groups.get(question.type) ?? []), question]);
  if (set.ambiguous.length > 0) groups.set("ambiguous", set.ambiguous);
  const valuesOf = (run: Run, group: Question[], metric: Metric) =>
    group.map((question) => metric(run.rankings[questions.indexOf(question)] ?? [], question.relevant));
  const metrics = Object.values(METRICS);

  printTable(
    "lore, by query type",
    ["Queries", "n", ...Object.keys(METRICS)],
    [...groups].map(([type, group]) => [
      type,
      group.length,
      ...metrics.map((metric) => withInterval(bootstrap(valuesOf(lore, group, metric)))),
    ]),
  );
  for (const peer of peers) {
    const cell = (group: Question[], metric: Metric) => {
      const theirs = valuesOf(peer, group, metric);
      return `${score(mean(theirs))}; ${difference(pairedBootstrap(valuesOf(lore, group, metric), theirs))}`;
    };
    printTable(
      `${peer.name}: its figure; lore's lead`,
      ["Queries", ...Object.keys(METRICS)],
      [...groups].map(([type, group]) => [type, ...metrics.map((metric) => cell(group, metric))]),
    );
  }
}
