import { ALL_STEMMERS, indexDocuments, RECIPE, type Recipe, type Stemmers } from "@lore/core/internal";
import { difference, printTable, score } from "../report.ts";
import type { Question, RetrievalSet } from "../sets/set.ts";
import { mean, pairedBootstrap } from "../statistics.ts";
import { ndcg } from "./metrics.ts";
import { drawPhrases } from "./phrases.ts";

interface Ablation {
  recipe?: Partial<Recipe>;
  stemmers?: Stemmers;
  /** Applied to pages and queries alike, to hide from the tokenizer what it would split. */
  rewrite?: (text: string) => string;
}

const NO_STEMMERS = Object.fromEntries(
  ["en", ...Object.keys(ALL_STEMMERS)].map((language) => [language, (word: string) => word]),
);

/** Each run of a script without spaces becomes one Latin word. */
const sealRuns = (text: string) =>
  text.replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]+/gu, (run) => {
    const hash = [...run].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 2 ** 40, 7);
    return ` x${hash.toString(36)}x0x `;
  });

const ABLATIONS: Record<string, Ablation> = {
  stemming: { stemmers: NO_STEMMERS },
  // Each of these stands in for the others, so alone none shows its worth.
  "stemming, related words and guesses together": {
    stemmers: NO_STEMMERS,
    recipe: { relativeWeight: 0, guessWeight: 0 },
  },
  "related words": { recipe: { relativeWeight: 0 } },
  "typos and prefixes": { recipe: { guessWeight: 0 } },
  "splitting camelCase and snake_case": {
    rewrite: (text) =>
      text.replace(/\b\w*(?:_|[a-z][A-Z])\w*/g, (name) => name.toLowerCase().replaceAll("_", "")),
  },
  "identifiers as a whole": { recipe: { wholeWeight: 0, partWeight: 1 } },
  "stop words count less": { recipe: { stopWordWeight: 1 } },
  "stop words count at all": { recipe: { stopWordWeight: 0 } },
  "character pairs": { rewrite: sealRuns },
  "single characters": { recipe: { letterWeight: 0 } },
  "title weight": { recipe: { headWeight: 1 } },
  "title length": { recipe: { titleB: 0 } },
  "body length": { recipe: { b: 0 } },
  "k1 of 2, not 1.2": { recipe: { k1: 1.2 } },
  "replacements lifted": { recipe: { liftReplacements: false } },
  "the wording word for word": { recipe: { verbatimBonus: 0 } },
  "phrases and names first": { recipe: { exactFirst: false } },
};

/** What nDCG@10 loses without each ingredient. It ranks in memory, with the code that a search runs. */
export function reportAblations(set: RetrievalSet): void {
  const phrases = drawPhrases(set.pages);
  const quoted = phrases.map((phrase) => ({ ...phrase, q: `"${phrase.q}"` }));
  const groups = Object.entries({
    "known-item": set.knownItem,
    "drawn phrases": phrases,
    "the same, quoted": quoted,
  }).filter(([, questions]) => questions.length > 0);
  const whole = scorerOf(set, {});
  const full = groups.map(([, questions]) => whole(questions, {}));
  const rows = Object.entries(ABLATIONS).map(([name, ablation]) => {
    const scorer = ablation.stemmers || ablation.rewrite ? scorerOf(set, ablation) : whole;
    const gains = groups.map(([, questions], index) =>
      pairedBootstrap(full[index] ?? [], scorer(questions, ablation.recipe ?? {})),
    );
    return [name, ...gains.map(difference)];
  });
  const head = ["Ingredient", ...groups.map(([name]) => name)];
  printTable("What each ingredient adds to nDCG@10", head, [
    ["all together", ...full.map((scores) => score(mean(scores)))],
    ...rows,
  ]);
}

function scorerOf({ pages }: RetrievalSet, { stemmers = ALL_STEMMERS, rewrite = (text) => text }: Ablation) {
  const documents = pages.map((page) => ({
    ...page,
    id: page.slug,
    title: rewrite(page.title),
    body: rewrite(page.body),
  }));
  const search = indexDocuments(documents, stemmers);
  return (questions: Question[], recipe: Partial<Recipe>) =>
    questions.map(({ q, relevant }) =>
      ndcg(
        search(rewrite(q), {}, { ...RECIPE, ...recipe }).map((hit) => hit.id),
        relevant,
      ),
    );
}
