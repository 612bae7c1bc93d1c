import type { GlobMatcher } from "../../freshness/glob.ts";
import type { Corpus } from "../index/corpus.ts";
import { guessTerms } from "../query/guess.ts";
import type { Lexicon } from "../query/lexicon.ts";
import { findRelatives } from "../query/relatives.ts";
import { isWordByItself, unknownStretches } from "../query/unspaced.ts";
import { asTyped, exactRuns, isIdentifier, type QueryWord, readWording } from "../query/wording.ts";
import { isEverywhere } from "../terms/stop-words.ts";
import { Clause } from "./clause.ts";
import type { Recipe } from "./recipe.ts";
import { pagesWithRun, type Run } from "./runs.ts";

/** A wording, looked up in a corpus. */
export interface MatchedWording {
  /** The clauses that make a page a hit, with their weights. */
  weights: Map<Clause, number>;
  /** Stop words and single characters, which only help to order the best hits. */
  hints: Map<Clause, number>;
  /** The words that count, if several, at their distances. A shell strips the quotes that would mark it. */
  verbatim: Run;
  /** Runs that a page must have word for word to be put first. */
  exact: { run: Run; pages: Set<number> }[];
  /** Words that no page has, as typed: those taken for a typo or prefix, and the rest. */
  guessed: string[];
  unmatched: string[];
}

export interface Setting {
  corpus: Corpus;
  lexicon: Lexicon;
  recipe: Recipe;
  /** Only a search by path needs it, so it is loaded apart. */
  globMatcher?: GlobMatcher | undefined;
}

/** Guessing scans the dictionary, and a pasted log can hold hundreds of unknown words. */
const MOST_GUESSED_WORDS = 6;
const RELATIVE_SHARE = 0.55;

export function matchWording(text: string, { corpus, lexicon, recipe }: Setting): MatchedWording {
  const words = readWording(text, lexicon);
  const clauseOf = rememberClauses(corpus, recipe);
  const isKnown = (word: QueryWord) => word.terms.some((term) => corpus.postings(term).length > 0);
  const sourcesOf = (some: QueryWord[]) => new Set(some.map((word) => word.source));
  const paired = sourcesOf(words.filter((word) => word.role === "pair"));
  const knownWholes = sourcesOf(words.filter((word) => word.role === "whole" && isKnown(word)));
  const matched: MatchedWording = {
    weights: new Map(),
    hints: new Map(),
    verbatim: [],
    exact: [],
    guessed: [],
    unmatched: [],
  };
  let guesses = recipe.guessWeight > 0 ? MOST_GUESSED_WORDS : 0;

  const add = (clause: Clause, weight: number, weights = matched.weights) => {
    if (weight > 0 && clause.count > 0) weights.set(clause, Math.max(weight, weights.get(clause) ?? 0));
  };
  for (const word of words) {
    const { role, source, terms } = word;
    if (word.isStop && isEverywhere(word.form) && recipe.stopWordWeight < 1) continue;
    if (word.isStop && recipe.stopWordWeight < 1) add(clauseOf(terms), recipe.stopWordWeight, matched.hints);
    else if (role === "letter" && paired.has(source) && !isWordByItself(word))
      add(clauseOf(terms), recipe.letterWeight, matched.hints);
    // The parts of `read-only` are what it means, while those of `max_retry_ms` are a poor second to it.
    else if (role === "whole") add(clauseOf(terms), recipe.wholeWeight / (isIdentifier(source) ? 1 : 2));
    else if (isKnown(word)) {
      const isPart = role === "word" && isIdentifier(source) && knownWholes.has(source);
      const relatives =
        recipe.relativeWeight > 0 && !isPart ? findRelatives(terms, RELATIVE_SHARE, corpus) : [];
      add(clauseOf(terms, relatives), isPart ? recipe.partWeight : 1);
    } else if (role === "word" && !knownWholes.has(source)) {
      const mayGuess = word.phrase === undefined && guesses-- > 0;
      const guessed = mayGuess ? guessTerms(word, corpus, lexicon) : [];
      add(clauseOf(guessed), recipe.guessWeight);
      (guessed.length > 0 ? matched.guessed : matched.unmatched).push(asTyped(word));
    }
  }
  const stepsOf = (run: QueryWord[]) => run.map(({ terms, offset }) => ({ clause: clauseOf(terms), offset }));
  const plain = words.filter(({ role, isStop }) => (role === "word" || role === "letter") && !isStop);
  const exact = (recipe.exactFirst ? exactRuns(text, words) : []).map((quoted) => {
    const run = stepsOf(quoted.words);
    const pages = new Set(pagesWithRun(run));
    if (pages.size === 0 && quoted.text !== undefined && quoted.words.every(isKnown))
      matched.unmatched.push(`"${quoted.text}"`);
    return { run, pages };
  });
  const isReported = (source: string) =>
    [...matched.unmatched, ...matched.guessed].some((part) => source.includes(part));
  const unknownNames = words.filter(
    ({ role, source }) => role === "whole" && isIdentifier(source) && !knownWholes.has(source),
  );
  matched.unmatched.push(
    ...unknownNames.map(({ source }) => source).filter((source) => !isReported(source)),
    ...unknownStretches(words, isKnown),
  );
  return { ...matched, verbatim: plain.length > 1 ? stepsOf(plain) : [], exact };
}

/** A word that a query repeats is one clause, and counts once. */
function rememberClauses(corpus: Corpus, recipe: Recipe) {
  const clauses = new Map<string, Clause>();
  return (terms: string[], relatives: string[] = []): Clause => {
    const clause = clauses.get(terms.join()) ?? new Clause(terms, relatives, corpus, recipe);
    clauses.set(terms.join(), clause);
    return clause;
  };
}
