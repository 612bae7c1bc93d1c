import { readdirSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../files/attempt.ts";
import { decodeForReading, encodingOf } from "../files/encoding.ts";
import { entryAt } from "../files/paths.ts";
import { readPlainFile } from "../files/plain-file.ts";

const PASSED_OVER = new Set([".git", "node_modules"]);
const LARGEST_FILE_BYTES = 32 << 20;
/** As much as git reads to tell a binary. */
const SNIFFED_BYTES = 8000;

/** A file's text, or why a file or folder that may hold text was not read. */
export type TextFile = { path: string; text: string } | { path: string; fault: string };

/** The text files at or under a path, in the order of their names. No symlink is followed. */
export function* textFilesAt(path: string): Generator<TextFile> {
  const entry = entryAt(path);
  if (entry?.isDirectory()) {
    const names = attempt(() => readdirSync(path));
    if (!names) yield { path, fault: "it cannot be read" };
    for (const name of names?.sort() ?? []) if (!PASSED_OVER.has(name)) yield* textFilesAt(join(path, name));
  } else if (entry?.isFile() && entry.size > LARGEST_FILE_BYTES) {
    yield { path, fault: `it is over ${LARGEST_FILE_BYTES >> 20} MiB` };
  } else if (!entry || entry.isFile()) {
    const bytes = readPlainFile(path);
    if (!bytes) yield { path, fault: "it cannot be read" };
    else if (!isBinary(bytes)) yield { path, text: decodeForReading(bytes) };
  }
}

function isBinary(bytes: Buffer): boolean {
  return encodingOf(bytes) === "utf8" && bytes.subarray(0, SNIFFED_BYTES).includes(0);
}
