import { Corpus, type Part, UnusableIndex } from "@lore/core/internal";
import type { Context } from "../settings/context.ts";
import type { Collection, Stray } from "../store/scan.ts";
import { cacheFolders } from "./folders.ts";
import { SegmentFiles } from "./segment-files.ts";
import { survey } from "./survey.ts";

/** An index that matches the folder as it is now. */
export interface FreshIndex {
  corpus: Corpus;
  servedBy: "index" | "scan";
  strays: Stray[];
  /** The names of the pages that had to be read. */
  reread: string[];
}

type Use<T> = (index: FreshIndex) => Promise<T>;

/**
 * Runs `use` on a fresh index: from the first cache folder that is up to date or can be written to, or
 * else built in memory. Damage shows only when it is read, so `use` may be started again.
 */
export async function withIndex<T>(
  collection: Collection,
  context: Context,
  useCache: boolean,
  use: Use<T>,
): Promise<T> {
  for (const folder of useCache ? cacheFolders(context) : []) {
    const files = new SegmentFiles(folder, collection);
    for (const trustFiles of [true, false]) {
      try {
        const index = await openCached(collection, files, trustFiles, context);
        if (!index) break;
        return await use(index);
      } catch (error) {
        if (!(error instanceof UnusableIndex)) throw error;
      } finally {
        files.close(files.basePath);
        files.close(files.deltaPath);
      }
    }
  }
  const found = survey(collection);
  const { indexInMemory } = await import("./update.ts");
  const corpus = new Corpus([await indexInMemory(collection, found, context)]);
  return use({ corpus, servedBy: "scan", strays: found.strays, reread: [] });
}

async function openCached(
  collection: Collection,
  files: SegmentFiles,
  trustFiles: boolean,
  context: Context,
): Promise<FreshIndex | undefined> {
  const segments = trustFiles ? [files.open(files.basePath), files.open(files.deltaPath)] : [];
  const found = survey(collection, ...segments);
  const kept = {
    parts: [found.base, found.delta].filter((part): part is Part => part !== undefined),
    isSaved: true,
  };
  // Indexing is loaded only now, which keeps the YAML parser off a warm search.
  const current =
    found.pending.length === 0
      ? kept
      : await (await import("./update.ts")).updateCache(collection, files, found, context);
  if (!current) return undefined;
  const reread = found.pending.map(({ name }) => name);
  return {
    corpus: new Corpus(current.parts),
    servedBy: current.isSaved ? "index" : "scan",
    strays: found.strays,
    reread,
  };
}
