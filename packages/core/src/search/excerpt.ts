import { foldAccents, isAscii } from "./terms/fold.ts";

const EXCERPT_CHARS = 140;
const LEAD_CHARS = 30;
const MOST_TERMS = 24;
const MOST_PLACES = 12;

/** One line of a passage, cut around the place with the most of `terms`, the earlier ones counting more. */
export function excerpt(passage: string, terms: readonly string[], width = EXCERPT_CHARS): string {
  const text = passage.replace(/\s+/g, " ").trim().normalize("NFC");
  if (text.length <= width) return text;
  const folded = isAscii(text) ? text.toLowerCase() : text.replace(/[A-Z\u00c0-\u04ff]/g, foldInPlace);
  const places = terms.slice(0, MOST_TERMS).map((term) => placesOf(term, folded));

  let best = 0;
  let bestWorth = 0;
  for (const start of places.flat().sort((a, b) => a - b)) {
    const isShown = (place: number) => place >= start && place < start + width - LEAD_CHARS;
    const worth = places.reduce(
      (sum, found, rank) => sum + (found.some(isShown) ? 1 + 1 / (rank + 1) : 0),
      0,
    );
    if (worth > bestWorth) [best, bestWorth] = [start, worth];
  }
  let start = Math.max(0, Math.min(best - LEAD_CHARS, text.length - width));
  const space = text.indexOf(" ", start);
  if (start > 0 && space >= 0 && space < best) start = space + 1;
  const end = start + width;
  const cut = text.slice(start, end).replace(/^[\uDC00-\uDFFF]|[\uD800-\uDBFF]$/g, "");
  return `${start > 0 ? "…" : ""}${cut.trim()}${end < text.length ? "…" : ""}`;
}

function foldInPlace(letter: string): string {
  return foldAccents(letter.toLowerCase()).charAt(0) || letter;
}

/** A stem is looked for without a last letter that stemming may have changed: `retri` for `retry`. */
function placesOf(term: string, folded: string): number[] {
  const needle = term.length > 3 ? term.replace(/[ie]$/, "") : term;
  const places: number[] = [];
  for (
    let at = folded.indexOf(needle);
    at >= 0 && places.length < MOST_PLACES;
    at = folded.indexOf(needle, at + 1)
  ) {
    if (needle.length > 4 || !/[a-z]/.test(folded.charAt(at - 1))) places.push(at);
  }
  return places;
}
