import type { QueryWord } from "./wording.ts";

const HAN = /[\u3400-\u9fff]/;
const KANA = /[\u3040-\u30ff]/;
const HANGUL = /[\uac00-\ud7af]/;

/** Whether a character is most likely a whole word with a particle after it: `鍵の` or `키를`. */
export function isWordByItself({ form, source }: QueryWord): boolean {
  if (HANGUL.test(form)) return source.length === 2 && source.startsWith(form);
  const at = source.indexOf(form);
  return HAN.test(form) && KANA.test(source.charAt(at + 1)) && !HAN.test(source.charAt(at - 1));
}

/** The stretches of text without spaces that no known pair covers. One stray character between two words is none. */
export function unknownStretches(
  words: readonly QueryWord[],
  isKnown: (word: QueryWord) => boolean,
): string[] {
  const covered = new Set(
    words.flatMap((word) => (word.role === "pair" && isKnown(word) ? [word.offset, word.offset + 1] : [])),
  );
  const stretches: QueryWord[][] = [];
  for (const letter of words) {
    if (letter.role !== "letter" || covered.has(letter.offset)) continue;
    if ((letter.source === letter.form || isWordByItself(letter)) && isKnown(letter)) continue;
    const last = stretches.at(-1)?.at(-1);
    if (last?.source === letter.source && last.offset + 1 === letter.offset) stretches.at(-1)?.push(letter);
    else stretches.push([letter]);
  }
  return stretches
    .filter(([first, second]) => second || (first && (first.source === first.form || isWordByItself(first))))
    .map((letters) => letters.map(({ form }) => form).join(""));
}
