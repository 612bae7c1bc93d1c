import { stopwords } from "@orama/stopwords/english";

// The tokenizer cuts at an apostrophe, so both halves of a contraction are listed.
const ENGLISH = new Set(["a", ...stopwords.flatMap((word) => word.split("'"))]);

export function isEnglishStopWord(word: string): boolean {
  return ENGLISH.has(word);
}
