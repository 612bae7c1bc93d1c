const CHECKPOINT_EVERY = 32;

/** Steps through a term's postings in rising order of page, allocating nothing. */
class PostingsCursor {
  page: number;
  headCount = 0;
  bodyCount = 0;
  /** Where the page's positions lie in `bytes`. */
  start = 0;
  end: number;
  readonly bytes: Uint8Array;

  /** `page` is the one whose entry ends at `offset`. */
  constructor(bytes: Uint8Array, offset = 0, page = 0) {
    this.bytes = bytes;
    this.end = offset;
    this.page = page;
  }

  next(): boolean {
    if (this.end >= this.bytes.length) return false;
    this.page += this.#varint();
    this.headCount = this.#varint();
    this.bodyCount = this.#varint();
    const length = this.#varint();
    this.start = this.end;
    this.end += length;
    return true;
  }

  positions(): number[] {
    const positions: number[] = [];
    const { end } = this;
    this.end = this.start;
    for (let position = 0; this.end < end; positions.push(position)) position += this.#varint();
    return positions;
  }

  #varint(): number {
    let byte = this.bytes[this.end++] ?? 0;
    let value = byte & 127;
    for (let shift = 7; byte > 127; shift += 7) {
      byte = this.bytes[this.end++] ?? 0;
      value |= (byte & 127) << shift;
    }
    return value;
  }
}

/** The pages of one segment that have a term. */
export class Postings {
  readonly #bytes: Uint8Array;
  /** Places to start a search from, noted as searches pass them: the page before each, and its offset. */
  readonly #pages = [-1];
  readonly #offsets = [0];

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  cursor(): PostingsCursor {
    return new PostingsCursor(this.#bytes);
  }

  pages(): number[] {
    const pages: number[] = [];
    for (const cursor = this.cursor(); cursor.next(); ) pages.push(cursor.page);
    return pages;
  }

  positionsIn(page: number): number[] {
    const checkpoint = lastAtOrBefore(this.#pages, page - 1);
    if (checkpoint < 0) return [];
    const cursor = new PostingsCursor(
      this.#bytes,
      this.#offsets[checkpoint],
      Math.max(0, this.#pages[checkpoint] ?? 0),
    );
    const isBreakingGround = checkpoint === this.#pages.length - 1;
    for (let steps = 1; cursor.next() && cursor.page <= page; steps++) {
      if (cursor.page === page) return cursor.positions();
      if (isBreakingGround && steps % CHECKPOINT_EVERY === 0) {
        this.#pages.push(cursor.page);
        this.#offsets.push(cursor.end);
      }
    }
    return [];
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
