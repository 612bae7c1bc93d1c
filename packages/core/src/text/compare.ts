/** Orders by code unit, so that it is the same in every locale. */
export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** The form in which headings, kinds and tags are the same whatever their case or Unicode form. */
export function caseless(text: string): string {
  return text.normalize("NFC").toLowerCase();
}
