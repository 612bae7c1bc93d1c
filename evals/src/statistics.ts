import { pick, seededRandom } from "./random.ts";

const RESAMPLES = 2000;

export interface Interval {
  mean: number;
  low: number;
  high: number;
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return mean(sorted.slice(Math.floor((sorted.length - 1) / 2), Math.floor(sorted.length / 2) + 1));
}

/** The mean, with its 95% percentile bootstrap interval. */
export function bootstrap(values: readonly number[]): Interval {
  return bootstrapGroups([values]);
}

/** The same for the mean of several groups' means. Each group is resampled by itself. */
export function bootstrapGroups(groups: readonly (readonly number[])[]): Interval {
  const random = seededRandom(1);
  const means = Float64Array.from({ length: RESAMPLES }, () =>
    mean(groups.map((values) => mean(values.map(() => pick(values, random))))),
  ).sort();
  return {
    mean: mean(groups.map(mean)),
    low: means[RESAMPLES * 0.025] ?? 0,
    high: means[RESAMPLES * 0.975 - 1] ?? 0,
  };
}

/** `a` minus `b`. Queries are resampled in pairs, so that how hard each is cancels out. */
export function pairedBootstrap(a: readonly number[], b: readonly number[]): Interval {
  return bootstrap(a.map((value, index) => value - (b[index] ?? 0)));
}

/** The chance that a random positive outscores a random negative. 0.5 is a coin's. */
export function areaUnderCurve(positives: readonly number[], negatives: readonly number[]): number {
  return mean(
    positives.map((positive) => mean(negatives.map((negative) => (Math.sign(positive - negative) + 1) / 2))),
  );
}
