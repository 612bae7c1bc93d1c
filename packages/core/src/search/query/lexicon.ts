import { type ForeignLanguage, loadStemmers, type Stemmers } from "../terms/stemmers.ts";

/** What reading a query needs to know of the languages that a corpus is written in, besides English. */
export interface Lexicon {
  languages: readonly ForeignLanguage[];
  stemmers: Stemmers;
  stopWords: Partial<Record<ForeignLanguage, readonly string[]>>;
}

export async function loadLexicon(languages: readonly ForeignLanguage[]): Promise<Lexicon> {
  const stopWords =
    languages.length > 0 ? (await import("../terms/foreign-stop-words.ts")).FOREIGN_STOP_WORDS : {};
  return { languages, stemmers: await loadStemmers(languages), stopWords };
}
