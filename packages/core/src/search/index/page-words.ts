import { splitChunks } from "../terms/tokens.ts";
import { ByteWriter } from "./bytes.ts";
import type { PostingsLog } from "./postings-log.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** Keeps the last word of one field from counting as next to the first word of the following one. */
const FIELD_GAP = 16;

/** The occurrences of terms in one page at a time, each term's chained together. */
export class PageWords {
  position = 0;
  readonly #positions: number[] = [];
  readonly #next: number[] = [];
  #count = 0;
  #terms: number[] = [];
  /** By term id: its first and last occurrence in this page, or -1. */
  readonly #first: number[] = [];
  readonly #last: number[] = [];
  readonly #scratch = new ByteWriter();

  add(text: string, vocabulary: Vocabulary, options?: { onlyNew: boolean }): void {
    for (const chunk of splitChunks(text)) {
      const terms = vocabulary.termsOf(chunk);
      for (let at = 1; at < terms.length; at += 2) {
        const term = terms[at] ?? 0;
        if (options?.onlyNew && (this.#first[term] ?? -1) >= 0) continue;
        this.#occur(term, this.position + (terms[at + 1] ?? 0));
      }
      this.position += terms[0] ?? 0;
    }
  }

  endField(): void {
    this.position += FIELD_GAP;
  }

  /** Moves the page's occurrences to the log. Those before `bodyStart` count as its head. */
  flush(log: PostingsLog, page: number, bodyStart: number): void {
    const scratch = this.#scratch;
    for (const term of this.#terms) {
      let head = 0;
      let body = 0;
      let previous = 0;
      scratch.length = 0;
      for (let at = this.#first[term] ?? -1; at >= 0; at = this.#next[at] ?? -1) {
        const position = this.#positions[at] ?? 0;
        if (position < bodyStart) head++;
        else body++;
        scratch.varint(position - previous);
        previous = position;
      }
      log.add(term, page, head, body, scratch.bytes, 0, scratch.length);
      this.#first[term] = -1;
    }
    this.#terms = [];
    this.#count = 0;
    this.position = 0;
  }

  #occur(term: number, position: number): void {
    while (this.#first.length <= term) {
      this.#first.push(-1);
      this.#last.push(-1);
    }
    const at = this.#count++;
    this.#positions[at] = position;
    this.#next[at] = -1;
    if (this.#first[term] === -1) {
      this.#first[term] = at;
      this.#terms.push(term);
    } else this.#next[this.#last[term] ?? 0] = at;
    this.#last[term] = at;
  }
}
