/**
 * One item of a page's `fingerprints`: `ALGORITHM:HASH[:DETAIL] SOURCE`. It is a plain scalar on a line of
 * its own, which pagelore keeps and git merges. An algorithm never changes; a new one gets a new id.
 */
export interface Fingerprint {
  algorithm: string;
  hash: string;
  /** For `symbol` on a whole file, the tracked symbol. For `lines` and `files`, a size that helps to find them again. */
  detail: string;
  source: string;
}

export const ALGORITHM = { symbol: "s1", file: "f1", lines: "l1", files: "d1" } as const;

export function parseFingerprint(item: string): Fingerprint | undefined {
  const [, algorithm, hash, detail = "", source] = /^(\w+):(\w+)(?::(\S+))? (.+)$/.exec(item) ?? [];
  if (!algorithm || !hash || !source) return undefined;
  return { algorithm, hash, detail: unescapeText(detail), source: unescapeText(source) };
}

export function formatFingerprint({ algorithm, hash, detail, source }: Fingerprint): string {
  // What would end a plain scalar is escaped, since pagelore drops the quotes.
  const safeSource = source.replace(/%|:(?=\s|$)|(?<=^|\s)#/g, escapeCharacter);
  return `${algorithm}:${hash}${detail === "" ? "" : `:${detail.replace(/[%\s:]/g, escapeCharacter)}`} ${safeSource}`;
}

export function fingerprintsOf(source: string, items: readonly string[]): Fingerprint[] {
  return items
    .flatMap((item) => parseFingerprint(item) ?? [])
    .filter((fingerprint) => fingerprint.source === source);
}

/** 48 bits as hex. It detects edits, and makes no claim against forgery. */
export function hashText(text: string): string {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(((high << 13) | (high >>> 19)) ^ unit, 0x85ebca6b);
  }
  const hex = (lane: number) =>
    (Math.imul(lane ^ (lane >>> 16), 0xc2b2ae35) >>> 8).toString(16).padStart(6, "0");
  return hex(low) + hex(high);
}

function escapeCharacter(character: string): string {
  return `%${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
}

function unescapeText(text: string): string {
  return text.replace(/%([0-9a-f]{2})/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}
