import { isUtf8 } from "node:buffer";

/** In a string of bytes read as Latin-1: a run of valid UTF-8, or in the group a byte that is not. */
const UTF8_OR_STRAY =
  /[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2}|([\x80-\xff])/g;
const ESCAPED_BYTE = /((?<![\ud800-\udbff])[\udc80-\udcff])/g;
const ESCAPE_BASE = 0xdc00;
const WINDOWS_1252_FROM_0X80 = "€�‚ƒ„…†‡ˆ‰Š‹Œ�Ž��‘’“”•–—˜™š›œ�žŸ";

export type Encoding = "utf8" | "utf16le" | "utf16be";

export function encodingOf(bytes: Buffer): Encoding {
  if (bytes.length % 2 === 0 && bytes[0] === 0xff && bytes[1] === 0xfe) return "utf16le";
  if (bytes.length % 2 === 0 && bytes[0] === 0xfe && bytes[1] === 0xff) return "utf16be";
  if (bytes.length % 2 === 1 || bytes.length < 4) return "utf8";
  // Without a byte-order mark, it shows in the two ASCII characters that Markdown and JSON mostly start with.
  if (bytes[0] && !bytes[1] && bytes[2] && !bytes[3]) return "utf16le";
  return !bytes[0] && bytes[1] && !bytes[2] && bytes[3] ? "utf16be" : "utf8";
}

/** Text to read: a byte that is not UTF-8 is taken as Windows-1252, and lines may end in CR alone. */
export function decodeForReading(bytes: Buffer): string {
  const text = decode(bytes, (byte) => WINDOWS_1252_FROM_0X80[byte - 0x80] ?? String.fromCharCode(byte));
  return text.includes("\n") ? text : text.replaceAll("\r", "\n");
}

/** Text to edit: a byte that is not UTF-8 becomes a lone surrogate, which `encode` turns back. */
export function decodeForEditing(bytes: Buffer): string {
  return decode(bytes, (byte) => String.fromCharCode(ESCAPE_BASE + byte));
}

export function encode(text: string, encoding: Encoding = "utf8"): Buffer {
  if (encoding !== "utf8") {
    const bytes = Buffer.from(text.startsWith("\uFEFF") ? text : `\uFEFF${text}`, "utf16le");
    return encoding === "utf16be" ? bytes.swap16() : bytes;
  }
  const pieces = text.split(ESCAPED_BYTE);
  return Buffer.concat(
    pieces.map((piece, at) => (at % 2 ? Buffer.of(piece.charCodeAt(0) - ESCAPE_BASE) : Buffer.from(piece))),
  );
}

function decode(bytes: Buffer, stray: (byte: number) => string): string {
  const encoding = encodingOf(bytes);
  if (encoding !== "utf8")
    return (encoding === "utf16be" ? Buffer.from(bytes).swap16() : bytes).toString("utf16le");
  if (isUtf8(bytes)) return bytes.toString();
  return bytes
    .toString("latin1")
    .replace(UTF8_OR_STRAY, (run, byte?: string) =>
      byte ? stray(byte.charCodeAt(0)) : Buffer.from(run, "latin1").toString(),
    );
}
