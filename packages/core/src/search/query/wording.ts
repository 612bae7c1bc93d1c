import { stemsOf } from "../terms/stemmers.ts";
import { isEnglishStopWord } from "../terms/stop-words.ts";
import { splitChunks, type Token, tokenize } from "../terms/tokens.ts";
import type { Lexicon } from "./lexicon.ts";

/** A token of a query. Its `offset` counts from the start of the wording. */
export interface QueryWord extends Token {
  /** Its stem in each language of the corpus, since a few words cannot tell their own language. */
  terms: string[];
  isStop: boolean;
  /** Which pair of quotes it stands in, if any. */
  phrase: number | undefined;
}

export function readWording(text: string, lexicon: Lexicon): QueryWord[] {
  const words: QueryWord[] = [];
  const stretches = text.split(/["“”„«»]/);
  let position = 0;
  stretches.forEach((stretch, index) => {
    const phrase = index % 2 === 1 && index < stretches.length - 1 ? index : undefined;
    for (const chunk of splitChunks(stretch)) {
      const { tokens, width } = tokenize(chunk);
      for (const token of tokens) {
        const terms =
          token.role === "pair" || token.role === "letter" ? [token.form] : stemsIn(token.form, lexicon);
        words.push({ ...token, offset: position + token.offset, terms, isStop: false, phrase });
      }
      position += width;
    }
  });
  markStopWords(words, lexicon);
  return words;
}

export function stemsIn(word: string, { languages, stemmers }: Lexicon): string[] {
  const latin = ["en" as const, ...languages.filter((language) => language !== "ru")];
  return [...new Set(latin.flatMap((language) => stemsOf(word, language, stemmers)))];
}

/**
 * Another Latin-script language's stop words apply only to a wording that is clearly in it: `die`,
 * `os` and `ci` mean something in English. A wording of nothing but stop words keeps them all.
 */
function markStopWords(words: QueryWord[], { languages, stopWords }: Lexicon): void {
  const plain = words.filter((word) => word.role === "word");
  const english = plain.filter((word) => isEnglishStopWord(word.form));
  const stops = new Set(english);
  for (const language of languages) {
    const found = plain.filter((word) => stopWords[language]?.includes(word.form));
    if (language === "ru" || found.length > Math.max(1, english.length))
      for (const word of found) stops.add(word);
  }
  if (stops.size === words.length) return;
  // In capitals it is a name or a keyword: `IT`, `WHERE`.
  const isShouted = plain.every((word) => !/[a-z]/.test(word.source));
  for (const word of stops) word.isStop = isShouted || !/^[A-Z]{2,}$/.test(word.source);
}
