import { resolve } from "node:path";
import { LoreError } from "@lore/core";
import { redact, type SecretFinding } from "@lore/core/internal";
import { entryAt, pathWithin, realPath } from "../files/paths.ts";
import { findSecrets } from "../secrets/find-secrets.ts";
import { textFilesAt } from "../secrets/text-files.ts";
import type { Context, LoreOptions } from "../settings/context.ts";
import { openStore } from "../store/open.ts";

export interface ScanOptions extends LoreOptions {
  /** Files and folders. The default is the whole store. */
  paths?: readonly string[] | undefined;
}

export interface ScanResult {
  /** How many files were read. */
  scanned: number;
  /** `path` is from the working folder, or absolute for a file outside it. */
  findings: (SecretFinding & { path: string })[];
}

/** Files are scanned together, but a large tree is never in memory at once. */
const BATCH_CHARS = 2 << 20;

/** Lists the likely secrets in files, redacted. */
export async function scanSecrets(options: ScanOptions = {}): Promise<ScanResult> {
  const { store, context } = await openStore(options);
  const named = options.paths?.map((path) => requirePath(path, context)) ?? [];
  const result: ScanResult = { scanned: 0, findings: [] };
  for (const batch of batchesOf(named.length > 0 || !store.exists ? named : [store.dir], context)) {
    const found = await findSecrets([...batch.values()], store.root, context);
    [...batch.keys()].forEach((path, at) => {
      for (const finding of found[at] ?? []) result.findings.push({ path: shown(path, context), ...finding });
    });
    result.scanned += batch.size;
  }
  return result;
}

/** A symlink that the user names is followed. */
function requirePath(typed: string, { cwd }: Context): string {
  const path = realPath(resolve(cwd, typed));
  const entry = typed === "" ? undefined : entryAt(path);
  if (entry?.isFile() || entry?.isDirectory()) return path;
  throw new LoreError(
    "usage",
    `there is no file or folder "${typed}"`,
    "lore scan PATH…, or lore scan for the store",
  );
}

/** Texts by their paths, each file once. */
function* batchesOf(paths: readonly string[], context: Context): Generator<Map<string, string>> {
  const seen = new Set<string>();
  let batch = new Map<string, string>();
  let chars = 0;
  for (const path of paths) {
    for (const file of textFilesAt(path)) {
      if (seen.has(file.path)) continue;
      seen.add(file.path);
      if ("fault" in file) {
        context.notify({
          code: "unreadable",
          message: `${shown(file.path, context)} was not scanned: ${file.fault}`,
        });
        continue;
      }
      batch.set(file.path, file.text);
      chars += file.text.length;
      if (chars < BATCH_CHARS) continue;
      yield batch;
      [batch, chars] = [new Map(), 0];
    }
  }
  yield batch;
}

function shown(path: string, { cwd }: Context): string {
  return redact(pathWithin(cwd, path) ?? path);
}
