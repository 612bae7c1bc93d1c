const WORD_CHARACTER = /[\p{L}\p{N}_]/u;

/** Text in no known language. A name means the lines that hold it as a word, and what is indented under them. */
export function readPlainText(source: string) {
  return {
    isCode: false,
    canonical: () => collapseSpace(source),
    names: () => [],
    find: (name: string) => {
      const word = name.replace(/\(\)$/, "");
      const text = word ? linesAbout(word, source.split("\n")).join("\n") : "";
      return text ? [{ name: word, text, canonical: collapseSpace(text) }] : [];
    },
  };
}

/** The canonical form of prose, which cannot change: each run of whitespace is one space. */
export function collapseSpace(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

function linesAbout(word: string, lines: string[]): string[] {
  let openIndent = Number.POSITIVE_INFINITY;
  return lines.filter((line) => {
    const indent = line.search(/\S/);
    if (indent < 0) return false;
    if (indent <= openIndent) openIndent = hasWord(line, word) ? indent : Number.POSITIVE_INFINITY;
    return indent >= openIndent;
  });
}

function hasWord(line: string, word: string): boolean {
  for (let at = line.indexOf(word); at >= 0; at = line.indexOf(word, at + 1)) {
    if (!WORD_CHARACTER.test(line.charAt(at - 1) + line.charAt(at + word.length))) return true;
  }
  return false;
}
