const WORD_CHARACTER = /[\p{L}\p{N}_]/u;

/** Text in no known language. A name means the lines that hold it as a word. */
export function readPlainText(source: string) {
  return {
    isCode: false,
    canonical: () => collapseSpace(source),
    names: () => [],
    find: (name: string) => {
      const word = name.replace(/\(\)$/, "");
      const text = word
        ? source
            .split("\n")
            .filter((line) => hasWord(line, word))
            .join("\n")
        : "";
      return text ? [{ name: word, text, canonical: collapseSpace(text) }] : [];
    },
  };
}

/** The canonical form of prose, which cannot change: each run of whitespace is one space. */
export function collapseSpace(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

function hasWord(line: string, word: string): boolean {
  for (let at = line.indexOf(word); at >= 0; at = line.indexOf(word, at + 1)) {
    if (!WORD_CHARACTER.test(line.charAt(at - 1) + line.charAt(at + word.length))) return true;
  }
  return false;
}
