/** The constants of ranking. The evals switch each ingredient off in turn to show what it earns. */
export interface Recipe {
  /** BM25's saturation of repeated words, and how far a page's length counts against it. */
  k1: number;
  b: number;
  /** How many words of the body one word of the title, slug or tags is worth. */
  headWeight: number;
  dropStopWords: boolean;
  /** The weight of an identifier as a whole, beside its parts. */
  wholeWeight: number;
  /** The weight of a single character, beside pairs, in scripts without spaces. */
  letterWeight: number;
  /** The weight of a word that was taken for a typo or a prefix. */
  guessWeight: number;
  /** The weight of the best passage's score, added to the page's. */
  passageWeight: number;
  /** The weight of query words that stand close together in the page. */
  proximityWeight: number;
  /** Whether a quoted phrase or a lone identifier puts its pages above all others. */
  exactFirst: boolean;
  /** Whether a replaced page goes under its replacement. */
  liftReplacements: boolean;
}

export const RECIPE: Recipe = {
  k1: 1.2,
  b: 0.75,
  headWeight: 3,
  dropStopWords: true,
  wholeWeight: 1,
  letterWeight: 0.5,
  guessWeight: 0.5,
  passageWeight: 0.3,
  proximityWeight: 0.2,
  exactFirst: true,
  liftReplacements: true,
};
