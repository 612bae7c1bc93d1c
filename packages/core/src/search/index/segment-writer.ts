import { ByteWriter, encodeJson } from "./bytes.ts";
import {
  COLUMNS,
  type Column,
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
  readonly #rows: Record<Column, number>[] = [];

  /** Returns the page's number. */
  addPage({ name, stamp, record, words, titleWords, updated, flags }: PageRow): number {
    this.#stamps.push(stamp.size, stamp.mtimeMs, stamp.ctimeMs, stamp.ino);
    const [recordOffset, recordLength] = this.#out.record(record);
    this.#rows.push({ recordOffset, recordLength, words, titleWords, updated, flags });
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
        words: segment.columns.words[page] ?? 0,
        titleWords: segment.columns.titleWords[page] ?? 0,
        updated: segment.columns.updated[page] ?? 0,
        flags: segment.columns.flags[page] ?? 0,
      });
    });
    for (const entry of segment.termsStartingWith("")) {
      const term = this.postings.idOf(entry.term);
      for (const cursor = segment.postingsAt(entry).cursor(); cursor.next(); ) {
        const page = numbers[cursor.page] ?? -1;
        if (page >= 0)
          this.postings.add(
            term,
            page,
            cursor.headCount,
            cursor.bodyCount,
            cursor.bytes,
            cursor.start,
            cursor.end,
          );
      }
    }
  }

  finish(): Uint8Array {
    const out = this.#out;
    const names = encodeJson(this.#names);
    const rows = this.#rows;
    const table = new Uint32Array(COLUMNS.flatMap((column) => rows.map((row) => row[column])));
    out.reserve(this.postings.bytes + names.length + this.#stamps.length * 8 + table.byteLength);
    const header: Header = {
      ...this.#writeTerms(),
      words: rows.reduce((sum, row) => sum + row.words, 0),
      titleWords: rows.reduce((sum, row) => sum + row.titleWords, 0),
      flagged: rows.flatMap((row, page) => (row.flags ? page : [])),
      stamps: out.record(new Uint8Array(new Float64Array(this.#stamps).buffer)),
      table: out.record(new Uint8Array(table.buffer)),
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
      const offsets = [offset];
      for (const length of lengths.slice(first, end)) {
        offset += length;
        offsets.push(offset);
      }
      this.#out.record(encodeJson([terms.slice(first, end), offsets] satisfies TermBlock));
      firstTerms.push(terms[first] ?? "");
      blockOffsets.push(this.#out.length);
    }
    return { firstTerms, blockOffsets };
  }
}
