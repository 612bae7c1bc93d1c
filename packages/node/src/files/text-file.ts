import { decodeForEditing, decodeForReading } from "./encoding.ts";
import { readPlainFile } from "./plain-file.ts";

export function readForReading(path: string, mostBytes?: number): string | undefined {
  const bytes = readPlainFile(path, mostBytes);
  return bytes && decodeForReading(bytes);
}

export function readForEditing(path: string): string | undefined {
  const bytes = readPlainFile(path);
  return bytes && decodeForEditing(bytes);
}
