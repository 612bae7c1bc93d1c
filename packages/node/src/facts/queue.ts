import { join } from "node:path";
import { parseQueue, type Queue } from "@lore/core/internal";
import { readWithinLimit } from "../store/file-limits.ts";
import { QUEUE_FILE, type Store } from "../store/store.ts";

/** The facts that await a flush. */
export function readQueue(store: Pick<Store, "dir">): Queue {
  return parseQueue(readWithinLimit(join(store.dir, QUEUE_FILE)) ?? "");
}
