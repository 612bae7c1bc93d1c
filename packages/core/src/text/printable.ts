// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it takes out
const CONTROLS = /[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Titles, paths and queries are other people's text: they can neither start a line nor steer the terminal. */
export function printable(line: string): string {
  return line.replace(CONTROLS, " ");
}
