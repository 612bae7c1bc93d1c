import { decodeJson, type Extent, UnusableIndex, unseal } from "./bytes.ts";
import {
  COLUMN,
  FOOTER_BYTES,
  FORMAT_VERSION,
  type Header,
  type PageRecord,
  STAMP_WIDTH,
  type Stamp,
  TABLE_WIDTH,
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
  readonly #header: Header;
  readonly #stamps: Float64Array;
  readonly #table: Uint32Array;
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
    this.#header = decodeJson(this.#read([source.size - FOOTER_BYTES - headerLength, headerLength]));
    this.names = decodeJson(this.#read(this.#header.names));
    const count = this.names.length;
    this.#stamps = new Float64Array(aligned(this.#read(this.#header.stamps)).buffer, 0, count * STAMP_WIDTH);
    this.#table = new Uint32Array(aligned(this.#read(this.#header.table)).buffer, 0, count * TABLE_WIDTH);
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

  cell(page: number, column: number): number {
    return this.#table[page * TABLE_WIDTH + column] ?? 0;
  }

  record(page: number): PageRecord {
    const record = this.#records.get(page) ?? decodeJson<PageRecord>(this.recordBytes(page));
    this.#records.set(page, record);
    return record;
  }

  recordBytes(page: number): Uint8Array {
    return this.#read([this.cell(page, COLUMN.recordOffset), this.cell(page, COLUMN.recordLength)]);
  }

  postings(term: string): Postings | undefined {
    const [entry] = this.#entries(term, (found) => found === term);
    return entry && this.postingsAt(entry);
  }

  postingsAt({ extent }: TermEntry): Postings {
    return new Postings(this.#read(extent));
  }

  termsStartingWith(prefix: string): Iterable<TermEntry> {
    return this.#entries(prefix, (term) => term.startsWith(prefix));
  }

  /** The terms from `first` on, for as long as they are wanted. */
  *#entries(first: string, isWanted: (term: string) => boolean): Generator<TermEntry> {
    const { firstTerms } = this.#header;
    for (let block = Math.max(0, lastAtOrBefore(firstTerms, first)); block < firstTerms.length; block++) {
      let [offset, terms, lengths] = this.#block(block);
      for (let index = 0; index < terms.length; index++) {
        const term = terms[index] ?? "";
        const length = lengths[index] ?? 0;
        if (term >= first) {
          if (!isWanted(term)) return;
          yield { term, extent: [offset, length] };
        }
        offset += length;
      }
    }
  }

  #block(number: number): TermBlock {
    let block = this.#blocks.get(number);
    if (!block) {
      const [start = 0, end = 0] = this.#header.blockOffsets.slice(number, number + 2);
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

/** Wider typed arrays need their bytes at the start of a buffer. */
function aligned(bytes: Uint8Array): Uint8Array {
  return bytes.byteOffset === 0 ? bytes : new Uint8Array(bytes);
}
