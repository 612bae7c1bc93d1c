import { ByteWriter, encodeJson } from "./bytes.ts";
import {
  COLUMN,
  FORMAT_VERSION,
  type Header,
  type Stamp,
  TERMS_PER_BLOCK,
  type TermBlock,
} from "./format.ts";
import { PostingsLog } from "./postings-log.ts";
import type { Segment } from "./segment.ts";

export interface PageRow {
  name: string;
  stamp: Stamp;
  record: Uint8Array;
  words: number;
  titleWords: number;
  updated: number;
  flags: number;
}

/** Writes the layout that `format.ts` describes. */
export class SegmentWriter {
  readonly postings = new PostingsLog();
  readonly #out = new ByteWriter();
  readonly #names: string[] = [];
  readonly #stamps: number[] = [];
  readonly #table: number[] = [];

  /** Returns the page's number. */
  addPage({ name, stamp, record, words, titleWords, updated, flags }: PageRow): number {
    this.#stamps.push(stamp.size, stamp.mtimeMs, stamp.ctimeMs, stamp.ino);
    this.#table.push(...this.#out.record(record), words, titleWords, updated, flags);
    return this.#names.push(name) - 1;
  }

  /** Copies the live pages of another segment, without their text being read again. */
  absorb(segment: Segment, live: Uint8Array): void {
    if (!live.includes(1)) return;
    const numbers = segment.names.map((name, page) => {
      if (!live[page]) return -1;
      return this.addPage({
        name,
        stamp: segment.stamp(page),
        record: segment.recordBytes(page),
        words: segment.cell(page, COLUMN.words),
        titleWords: segment.cell(page, COLUMN.titleWords),
        updated: segment.cell(page, COLUMN.updated),
        flags: segment.cell(page, COLUMN.flags),
      });
    });
    for (const entry of segment.termsStartingWith("")) {
      const { pages, headCounts, bodyCounts, bytes, starts, ends } = segment.postingsAt(entry);
      const term = this.postings.idOf(entry.term);
      for (let at = 0; at < pages.length; at++) {
        const page = numbers[pages[at] ?? 0] ?? -1;
        if (page < 0) continue;
        this.postings.add(
          term,
          page,
          headCounts[at] ?? 0,
          bodyCounts[at] ?? 0,
          bytes,
          starts[at] ?? 0,
          ends[at] ?? 0,
        );
      }
    }
  }

  finish(): Uint8Array {
    const out = this.#out;
    const names = encodeJson(this.#names);
    out.reserve(this.postings.bytes + names.length + this.#stamps.length * 8 + this.#table.length * 4);
    const header: Header = {
      ...this.#writeTerms(),
      stamps: out.record(new Uint8Array(new Float64Array(this.#stamps).buffer)),
      table: out.record(new Uint8Array(new Uint32Array(this.#table).buffer)),
      names: out.record(names),
    };
    const [, headerLength] = out.record(encodeJson(header));
    const footer = new Uint8Array(new Uint32Array([headerLength, FORMAT_VERSION]).buffer);
    out.copy(footer, 0, footer.length);
    return out.bytes.subarray(0, out.length);
  }

  #writeTerms(): Pick<Header, "firstTerms" | "blockOffsets"> {
    let offset = this.#out.length;
    const { terms, lengths } = this.postings.writeTo(this.#out);
    const firstTerms: string[] = [];
    const blockOffsets = [this.#out.length];
    for (let first = 0; first < terms.length; first += TERMS_PER_BLOCK) {
      const end = first + TERMS_PER_BLOCK;
      const block: TermBlock = [offset, terms.slice(first, end), lengths.slice(first, end)];
      this.#out.record(encodeJson(block));
      for (const length of block[2]) offset += length;
      firstTerms.push(terms[first] ?? "");
      blockOffsets.push(this.#out.length);
    }
    return { firstTerms, blockOffsets };
  }
}
