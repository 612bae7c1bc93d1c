import type { Blended } from "@lore/core/internal";
import { logEvent } from "../log/log.ts";
import { placeAt } from "../store/place.ts";
import type { Reading } from "../store/reading.ts";
import { identifyNote } from "./notes.ts";

/** The project's log lies in the repository, so it names nothing global. */
export function logSearch(
  {
    wordings,
    touching,
    results,
    skipped,
  }: { wordings: string[]; touching: string[]; results: Blended[]; skipped: string[] },
  reading: Reading,
): void {
  const { store, context } = reading;
  if (!store) return;
  const nameOf = ({ hit, isNote }: Blended) => {
    const place = placeAt(reading, hit.origin);
    if (place.scope !== store.scope) return place.scope;
    return isNote ? identifyNote(hit, place).id : place.identify(hit.name).id;
  };
  logEvent(store, context, "search", {
    query: wordings.join(" | "),
    touching: touching.length > 0 ? touching : undefined,
    hits: results.length,
    top: results[0] ? nameOf(results[0]) : null,
    skipped: skipped.length || undefined,
  });
}
