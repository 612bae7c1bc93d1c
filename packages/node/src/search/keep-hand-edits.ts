import { History } from "../history/history.ts";
import type { Context } from "../settings/context.ts";
import type { Place } from "../store/place.ts";
import { idOf } from "../store/scan.ts";

/** A search is often the only command between a hand edit and a `git clean`. It adds to a history, but starts none. */
export async function keepHandEdits({ store }: Place, reread: string[], context: Context): Promise<void> {
  if (!store || reread.length === 0 || store.mode === "tracked") return;
  const history = new History(store.place, context);
  if (history.state()) (await import("../history/sweep.ts")).recordPages(store, reread.map(idOf), history);
}
