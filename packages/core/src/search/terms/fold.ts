const PLAIN_LETTERS: Record<string, string> = {
  ß: "ss",
  ı: "i",
  ø: "o",
  ł: "l",
  đ: "d",
  æ: "ae",
  œ: "oe",
  ς: "σ",
};

export function isAscii(text: string): boolean {
  return !/[\u0080-\uffff]/.test(text);
}

/** Takes the accents off a lower-case word. Marks that are vowels, as in Hindi or Thai, stay. */
export function foldAccents(word: string): string {
  if (isAscii(word)) return word;
  return word
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[ßıøłđæœς]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize("NFC");
}
