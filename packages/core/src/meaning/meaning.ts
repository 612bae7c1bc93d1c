import { highest } from "./vectors.ts";

/** By page, then by passage: from 0 for unrelated texts to 1 for the same. */
export type Nearness = ReadonlyMap<number, readonly number[]>;

/** What a model makes of a corpus. A wording in a language that it does not know gets nothing. */
export interface Meaning {
  nearness(wording: string): Promise<Nearness | undefined>;
  nearnessOf(wording: string, text: string): Promise<number | undefined>;
  canRead(page: number): boolean;
}

export function nearestPassage(nearness: Nearness, page: number): number {
  return highest(nearness.get(page) ?? []);
}
