import { aligned, decodeJson, type Extent, UnusableIndex, unseal } from "./bytes.ts";
import {
  COLUMNS,
  type Column,
  FOOTER_BYTES,
  FORMAT_VERSION,
  type Header,
  type PageRecord,
  STAMP_WIDTH,
  type Stamp,
  type TermBlock,
} from "./format.ts";
import { lastAtOrBefore, Postings } from "./postings.ts";

/** Bytes that can be read by offset: a file, or memory. */
export interface ByteSource {
  size: number;
  read(offset: number, length: number): Uint8Array;
}

export interface TermEntry {
  term: string;
  extent: Extent;
}

/** Reads the layout that `format.ts` describes. Any method may throw `UnusableIndex`. */
export class Segment {
  /** The file name of each page. A page's number is its place here. */
  readonly names: string[];
  readonly #source: ByteSource;
  readonly header: Header;
  /** By page. */
  readonly columns: Record<Column, Uint32Array>;
  readonly #stamps: Float64Array;
  readonly #blocks = new Map<number, TermBlock>();
  readonly #records = new Map<number, PageRecord>();

  static fromBytes(bytes: Uint8Array): Segment {
    return new Segment({
      size: bytes.length,
      read: (offset, length) => bytes.subarray(offset, offset + length),
    });
  }

  constructor(source: ByteSource) {
    this.#source = source;
    const footer = this.#readRaw([source.size - FOOTER_BYTES, FOOTER_BYTES]);
    const [headerLength = 0, version] = new Uint32Array(aligned(footer).buffer, 0, 2);
    if (version !== FORMAT_VERSION) throw new UnusableIndex("the index is of another version");
    this.header = decodeJson(this.#read([source.size - FOOTER_BYTES - headerLength, headerLength]));
    this.names = decodeJson(this.#read(this.header.names));
    const count = this.names.length;
    // Stamps need no checksum: a damaged one matches no file, and its page is read again.
    this.#stamps = new Float64Array(
      aligned(this.#readRaw(this.header.stamps)).buffer,
      0,
      count * STAMP_WIDTH,
    );
    const table = aligned(this.#read(this.header.table)).buffer;
    const columns = COLUMNS.map((column, index) => [
      column,
      new Uint32Array(table, index * count * 4, count),
    ]);
    this.columns = Object.fromEntries(columns);
  }

  hasStamp(page: number, stamp: Stamp): boolean {
    const stamps = this.#stamps;
    const at = page * STAMP_WIDTH;
    return (
      stamps[at] === stamp.size &&
      stamps[at + 1] === stamp.mtimeMs &&
      stamps[at + 2] === stamp.ctimeMs &&
      stamps[at + 3] === stamp.ino
    );
  }

  stamp(page: number): Stamp {
    const [size = 0, mtimeMs = 0, ctimeMs = 0, ino = 0] = this.#stamps.subarray(page * STAMP_WIDTH);
    return { size, mtimeMs, ctimeMs, ino };
  }

  record(page: number): PageRecord {
    const record = this.#records.get(page) ?? decodeJson<PageRecord>(this.recordBytes(page));
    this.#records.set(page, record);
    return record;
  }

  recordBytes(page: number): Uint8Array {
    return this.#read([this.columns.recordOffset[page] ?? 0, this.columns.recordLength[page] ?? 0]);
  }

  postings(term: string): Postings | undefined {
    const number = lastAtOrBefore(this.header.firstTerms, term);
    if (number < 0) return undefined;
    const block = this.#block(number);
    const index = lastAtOrBefore(block[0], term);
    return block[0][index] === term ? this.postingsAt(entryOf(block, index)) : undefined;
  }

  postingsAt({ extent }: TermEntry): Postings {
    return new Postings(this.#read(extent));
  }

  termsStartingWith(prefix: string): TermEntry[] {
    const { firstTerms } = this.header;
    const entries: TermEntry[] = [];
    for (let number = Math.max(0, lastAtOrBefore(firstTerms, prefix)); number < firstTerms.length; number++) {
      const block = this.#block(number);
      const [terms] = block;
      for (let index = Math.max(0, lastAtOrBefore(terms, prefix)); index < terms.length; index++) {
        const term = terms[index] ?? "";
        if (term.startsWith(prefix)) entries.push(entryOf(block, index));
        else if (term > prefix) return entries;
      }
    }
    return entries;
  }

  #block(number: number): TermBlock {
    let block = this.#blocks.get(number);
    if (!block) {
      const [start = 0, end = 0] = this.header.blockOffsets.slice(number, number + 2);
      block = decodeJson<TermBlock>(this.#read([start, end - start]));
      this.#blocks.set(number, block);
    }
    return block;
  }

  #read(extent: Extent): Uint8Array {
    return unseal(this.#readRaw(extent));
  }

  #readRaw([offset, length]: Extent): Uint8Array {
    const bytes = offset >= 0 && offset + length <= this.#source.size && this.#source.read(offset, length);
    if (!bytes || bytes.length !== length) throw new UnusableIndex("the index is cut short");
    return bytes;
  }
}

function entryOf([terms, offsets]: TermBlock, index: number): TermEntry {
  const start = offsets[index] ?? 0;
  return { term: terms[index] ?? "", extent: [start, (offsets[index + 1] ?? 0) - start] };
}
