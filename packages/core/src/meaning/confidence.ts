/** What speaks for a hit answering one wording. A lead is over the next best pages. */
export interface Signals {
  coverage: number;
  wordsLead: number;
  /** Nothing where the model does not know the language. */
  nearness?: number;
  nearnessLead?: number;
}

export type Calibration = Partial<Record<keyof Signals, number>> & { bias: number };

/** Logistic regressions, fitted on the repository's own set. `npm run eval:meaning` prints them. */
const WITH_MEANING: Calibration = {
  bias: -4.99,
  coverage: 4.34,
  wordsLead: 0.59,
  nearness: 4.83,
  nearnessLead: 3.73,
};
const BY_WORDS: Calibration = { bias: -3.64, coverage: 4.87, wordsLead: 1.91 };

/** Below this, a search says that the store may have no answer. */
export const LOW_CONFIDENCE = 0.3;

/** The chance that a hit answers the question. The best wording counts, since a synonym that misses says little. */
export function confidenceOf(byWording: readonly Signals[]): number {
  return Math.max(
    0,
    ...byWording.map((signals) =>
      chanceBy(signals.nearness === undefined ? BY_WORDS : WITH_MEANING, signals),
    ),
  );
}

export function chanceBy({ bias, ...weights }: Calibration, signals: Signals): number {
  const logit = Object.entries(weights).reduce(
    (sum, [name, weight]) => sum + weight * (signals[name as keyof Signals] ?? 0),
    bias,
  );
  return 1 / (1 + Math.exp(-logit));
}
