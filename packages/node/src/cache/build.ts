import { join } from "node:path";
import {
  Indexer,
  loadStemmers,
  type Part,
  readDocument,
  SegmentWriter,
  type Stemmers,
} from "@lore/core/internal";
import { decodeForReading } from "../files/encoding.ts";
import { entryAt } from "../files/paths.ts";
import { readPlainFile } from "../files/plain-file.ts";
import type { Context } from "../settings/context.ts";
import { type Collection, idOf } from "../store/scan.ts";
import { isSettled } from "./settled.ts";
import type { Survey } from "./survey.ts";

/** A segment of the live pages of `kept` and the pending ones. Unreadable pages join the survey's strays. */
export async function buildSegment(
  collection: Collection,
  kept: Part[],
  { pending, strays }: Survey,
  context: Context,
): Promise<Uint8Array> {
  const writer = new SegmentWriter();
  for (const { segment, live } of kept) writer.absorb(segment, live);
  const stemmers: Stemmers = {};
  const indexer = new Indexer(writer, stemmers);
  let done = 0;
  for (const { name, stamp } of pending) {
    const path = join(collection.dir, name);
    // No file has this size, so the next search reads the page once more.
    const trusted = isSettled(stamp) ? stamp : { ...stamp, size: -1 };
    const bytes = readPlainFile(path);
    if (bytes) {
      const document = readDocument(idOf(name), decodeForReading(bytes), {
        lengthFloor: !collection.inPlace,
      });
      await loadStemmers(document.languages, stemmers);
      indexer.add(name, trusted, document);
    } else if (entryAt(path)) strays.push({ name, reason: "it cannot be read" });
    context.progress(++done, pending.length);
  }
  return writer.finish();
}
