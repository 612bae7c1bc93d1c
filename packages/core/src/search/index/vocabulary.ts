import { type Language, type Stemmers, stemsOf } from "../terms/stemmers.ts";
import { tokenize } from "../terms/tokens.ts";

/** A chunk's width, then a term's id and its offset for each of its terms. */
export type ChunkTerms = number[];

/** Longer chunks are sentences in a script without spaces, which do not come again. */
const LONGEST_REMEMBERED = 24;
const MOST_REMEMBERED = 200_000;

/** Turns chunks of one language into term ids. It remembers each, since stemming is the slow step. */
export class Vocabulary {
  readonly #known = new Map<string, ChunkTerms>();
  readonly #language: Language;
  readonly #stemmers: Stemmers;
  readonly #idOf: (term: string) => number;

  constructor(language: Language, stemmers: Stemmers, idOf: (term: string) => number) {
    this.#language = language;
    this.#stemmers = stemmers;
    this.#idOf = idOf;
  }

  termsOf(chunk: string): ChunkTerms {
    return this.#known.get(chunk) ?? this.#learn(chunk);
  }

  #learn(text: string): ChunkTerms {
    // A copy, since a slice that stayed in a map would keep its whole page in memory.
    const chunk = text.length > 12 ? ` ${text}`.slice(1) : text;
    const { tokens, width } = tokenize(chunk);
    const terms = [width];
    for (const { form, offset, role } of tokens) {
      const stems =
        role === "pair" || role === "letter" ? [form] : stemsOf(form, this.#language, this.#stemmers);
      for (const stem of stems) terms.push(this.#idOf(stem), offset);
    }
    if (this.#known.size >= MOST_REMEMBERED) this.#known.clear();
    if (chunk.length <= LONGEST_REMEMBERED) this.#known.set(chunk, terms);
    return terms;
  }
}
