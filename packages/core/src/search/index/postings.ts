import { ByteReader } from "./bytes.ts";

/** The pages of one segment that have a term. Positions are decoded only when asked for. */
export class Postings {
  /** In rising order. */
  readonly pages: number[] = [];
  readonly headCounts: number[] = [];
  readonly bodyCounts: number[] = [];
  /** Where each page's positions lie in `bytes`. */
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  readonly bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    const reader = new ByteReader(bytes);
    for (let page = 0; reader.at < bytes.length; ) {
      page += reader.varint();
      this.pages.push(page);
      this.headCounts.push(reader.varint());
      this.bodyCounts.push(reader.varint());
      const length = reader.varint();
      this.starts.push(reader.at);
      reader.at += length;
      this.ends.push(reader.at);
    }
  }

  positionsIn(page: number): number[] {
    const positions: number[] = [];
    const index = lastAtOrBefore(this.pages, page);
    if (this.pages[index] !== page) return positions;
    const reader = new ByteReader(this.bytes, this.starts[index]);
    const end = this.ends[index] ?? 0;
    for (let position = 0; reader.at < end; ) {
      position += reader.varint();
      positions.push(position);
    }
    return positions;
  }
}

/** The index of the last item of a sorted list that is not above `value`, or -1. */
export function lastAtOrBefore<T extends string | number>(sorted: readonly T[], value: T): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as T) <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
