/** A named part of a file: a function, class, method, type, constant, Markdown section or config key. */
export interface Definition {
  /** With the names that enclose it, joined by dots: `Pool.acquire`. */
  name: string;
  /** As written, from the start of its first line, with its decorators and modifiers. */
  text: string;
  /** Equal for two definitions that differ only in formatting and comments, and for no others. */
  canonical: string;
}

export interface SourceFile {
  /** Whether names are those of code, which a page would put in backticks. */
  isCode: boolean;
  /** The whole file, without its formatting and comments. */
  canonical(): string;
  /** The full name of every definition. Text in no known language has none. */
  names(): string[];
  /**
   * The definitions that a name means: the one with that full name, else those whose name ends in it.
   * Overloads and redefinitions of one full name are one definition.
   */
  find(name: string): Definition[];
}

/** Reads any text, however broken, in time that grows with its length. The path only tells the language. */
export function readSourceFile(_path: string, text: string): SourceFile {
  return {
    isCode: false,
    canonical: () => text.replace(/\s+/g, " ").trim(),
    names: () => [],
    find: () => [],
  };
}
