import type { Terminal } from "./terminal.ts";

/** A text that was typed as several arguments, or piped in for a lone `-`. */
export async function textOf(words: readonly string[], terminal: Terminal): Promise<string> {
  if (words.length !== 1 || words[0] !== "-") return words.join(" ");
  const bytes = await terminal.readInput();
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
}
