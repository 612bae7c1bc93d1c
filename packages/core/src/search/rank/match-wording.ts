import type { Corpus } from "../index/corpus.ts";
import { guessTerms } from "../query/guess.ts";
import type { Lexicon } from "../query/lexicon.ts";
import { type QueryWord, readWording } from "../query/wording.ts";
import { Clause } from "./clause.ts";
import type { Recipe } from "./recipe.ts";

/** A clause where it stands in the wording. */
export interface Step {
  clause: Clause;
  offset: number;
}

/** A wording, looked up in a corpus. */
export interface MatchedWording {
  weights: Map<Clause, number>;
  /** Clauses that add to a page's score, but are too weak to make it a hit. */
  weak: Set<Clause>;
  /** The words that count, in their order. */
  sequence: Step[];
  /** Runs that a page must have word for word to be put first. */
  exact: Step[][];
  /** Words that no page has, as typed: those taken for a typo or prefix, and the rest. */
  guessed: string[];
  unmatched: string[];
}

export interface Setting {
  corpus: Corpus;
  lexicon: Lexicon;
  recipe: Recipe;
}

/** Guessing scans the dictionary, and a pasted log can hold hundreds of unknown words. */
const MOST_GUESSED_WORDS = 6;

export function matchWording(text: string, { corpus, lexicon, recipe }: Setting): MatchedWording {
  const clauses = new Map<string, Clause>();
  const clauseOf = ({ terms }: { terms: string[] }) => {
    const clause = clauses.get(terms.join()) ?? new Clause(terms, corpus, recipe.headWeight);
    clauses.set(terms.join(), clause);
    return clause;
  };
  const words = readWording(text, lexicon);
  const counted = words.filter((word) => !word.isStop || !recipe.dropStopWords);
  const sourcesOf = (role: QueryWord["role"]) =>
    new Set(
      counted
        .filter((word) => word.role === role && clauseOf(word).pages.length > 0)
        .map((word) => word.source),
    );
  const [knownWholes, knownPairs] = [sourcesOf("whole"), sourcesOf("pair")];
  const paired = new Set(counted.filter((word) => word.role === "pair").map((word) => word.source));
  const weights = { word: 1, pair: 1, whole: recipe.wholeWeight, letter: recipe.letterWeight };
  const exact = recipe.exactFirst
    ? exactRuns(words).map((run) => run.map((word) => ({ clause: clauseOf(word), offset: word.offset })))
    : [];
  const matched: MatchedWording = {
    weights: new Map(),
    weak: new Set(),
    sequence: [],
    exact,
    guessed: [],
    unmatched: [],
  };

  let guesses = recipe.guessWeight > 0 ? MOST_GUESSED_WORDS : 0;
  for (const word of counted) {
    let clause = clauseOf(word);
    const isWeak = word.role === "letter" && paired.has(word.source);
    let weight = word.role === "letter" && !isWeak ? 1 : weights[word.role];
    if (clause.pages.length === 0 && word.role === "word" && !knownWholes.has(word.source)) {
      if (word.phrase === undefined && guesses-- > 0)
        clause = clauseOf({ terms: guessTerms(word, corpus, lexicon) });
      weight *= recipe.guessWeight;
      (clause.pages.length > 0 ? matched.guessed : matched.unmatched).push(asTyped(word));
    } else if (clause.pages.length === 0 && (word.role === "pair" || (word.role === "letter" && !isWeak))) {
      if (!knownPairs.has(word.source)) matched.unmatched.push(word.source);
    }
    if (clause.pages.length === 0 || weight === 0) continue;
    if (!isWeak) matched.weak.delete(clause);
    else if (!matched.weights.has(clause)) matched.weak.add(clause);
    matched.weights.set(clause, Math.max(weight, matched.weights.get(clause) ?? 0));
    if (word.role === "word" || word.role === "pair") matched.sequence.push({ clause, offset: word.offset });
  }
  return matched;
}

/** Each quoted phrase, and each identifier: `max_retry_ms` and `ADR-0042`, but not `read-only`. */
function exactRuns(words: QueryWord[]): QueryWord[][] {
  const phrases = new Map<number, QueryWord[]>();
  for (const word of words) {
    if (word.phrase === undefined || (word.role !== "word" && word.role !== "letter")) continue;
    phrases.set(word.phrase, [...(phrases.get(word.phrase) ?? []), word]);
  }
  const isAlone = new Set(words.filter((word) => !word.isStop).map((word) => word.source)).size === 1;
  const identifiers = words.filter((word) => word.role === "whole" && isAlone);
  return [...phrases.values(), ...identifiers.map((word) => [word])];
}

/** The word in its own case, and without the rest of its identifier. */
function asTyped({ form, source }: QueryWord): string {
  const at = source.toLowerCase().indexOf(form);
  return source.toLowerCase() === form || at < 0 ? source : source.slice(at, at + form.length);
}
