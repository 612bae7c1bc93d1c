import { ByteReader, ByteWriter, CHECKSUM_BYTES, seal } from "./bytes.ts";

const BLOCK_BYTES = 1 << 20;

/**
 * Gathers postings page by page, and writes them out term by term. They are kept encoded in the order
 * of arrival, since an array for each term would take many times the memory.
 */
export class PostingsLog {
  readonly #ids = new Map<string, number>();
  readonly #lastPages: number[] = [];
  readonly #sizes: number[] = [];
  readonly #blocks = [new ByteWriter()];

  idOf(term: string): number {
    let id = this.#ids.get(term);
    if (id === undefined) {
      id = this.#sizes.push(0) - 1;
      this.#lastPages.push(0);
      this.#ids.set(term, id);
    }
    return id;
  }

  /** Pages must come in rising order for each term. `start` to `end` of `positions` are varint steps. */
  add(
    term: number,
    page: number,
    head: number,
    body: number,
    positions: Uint8Array,
    start: number,
    end: number,
  ): void {
    let block = this.#blocks[this.#blocks.length - 1];
    if (!block || block.length > BLOCK_BYTES - 4096) {
      block = new ByteWriter(BLOCK_BYTES);
      this.#blocks.push(block);
    }
    block.varint(term);
    const before = block.length;
    block.varint(page - (this.#lastPages[term] ?? 0));
    block.varint(head);
    block.varint(body);
    block.varint(end - start);
    block.copy(positions, start, end);
    this.#lastPages[term] = page;
    this.#sizes[term] = (this.#sizes[term] ?? 0) + block.length - before;
  }

  /** An upper bound on what `writeTo` appends, with room for the terms themselves. */
  get bytes(): number {
    return this.#sizes.reduce((sum, size) => sum + size + 32, 0);
  }

  /** Appends each term's postings as a sealed record, and returns the terms in order with their lengths. */
  writeTo(out: ByteWriter): { terms: string[]; lengths: number[] } {
    const terms = [...this.#ids.keys()].filter((term) => this.#sizes[this.idOf(term)]).sort();
    const cursors = new Uint32Array(this.#sizes.length);
    const first = out.length;
    let end = first;
    const lengths = terms.map((term) => {
      const id = this.idOf(term);
      const length = (this.#sizes[id] ?? 0) + CHECKSUM_BYTES;
      cursors[id] = end;
      end += length;
      return length;
    });
    out.reserve(end - first);
    for (const block of this.#blocks) scatter(block, cursors, out.bytes);
    for (const length of lengths) {
      seal(out.bytes.subarray(out.length, out.length + length));
      out.length += length;
    }
    return { terms, lengths };
  }
}

function scatter({ bytes, length }: ByteWriter, cursors: Uint32Array, out: Uint8Array): void {
  const reader = new ByteReader(bytes);
  while (reader.at < length) {
    const term = reader.varint();
    const start = reader.at;
    for (let skipped = 0; skipped < 3; skipped++) reader.varint();
    const positionBytes = reader.varint();
    reader.at += positionBytes;
    let cursor = cursors[term] ?? 0;
    for (let at = start; at < reader.at; at++) out[cursor++] = bytes[at] ?? 0;
    cursors[term] = cursor;
  }
}
