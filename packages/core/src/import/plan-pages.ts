import { parsePage } from "../page/page.ts";
import { PAGE_FORMAT } from "../page/rules.ts";
import { Shelf } from "../page/shelf.ts";
import type { Edit } from "../write/plan.ts";
import { convertPage } from "./convert-page.ts";
import { Destinations } from "./destinations.ts";
import { chooseIds } from "./ids.ts";
import { isOwnPage, stemOf } from "./inferred.ts";
import { ALREADY_THERE, type Fate, type Fates, type Item, type Original } from "./item.ts";
import { hashOriginal, hashPage, readProvenance } from "./provenance.ts";

/** Plans the pages among the items. The shelf has the archive too. */
export function planPageImport(items: readonly Item[], shelf: Shelf): { edits: Edit[]; fates: Fates } {
  const pages = items.filter(({ type }) => type === "page");
  const files = pages.map(({ file }) => file);
  const earlier = findEarlier(files, shelf);
  const ours = new Set(earlier.values());
  const strangers = shelf.ids.filter((id) => !ours.has(id));
  const fresh = chooseIds(
    files.filter((file) => !earlier.has(file)),
    shelf.ids,
    strangers,
  );
  const ids = new Map([...earlier, ...fresh]);
  const after = new Shelf([...shelf.ids, ...fresh.values()], () => undefined);

  const edits: Edit[] = [];
  const fates: Fates = new Map();
  for (const folder of new Set(files.map((file) => file.folder))) {
    const siblings = pages.filter(({ file }) => file.folder === folder);
    const placed = siblings.map(({ file }) => [file, ids.get(file) ?? ""] as const);
    const destinations = new Destinations(placed, after);
    for (const item of siblings) {
      const id = ids.get(item.file) ?? "";
      const before = shelf.text(id);
      const fate = judge(item.file, id, before);
      fates.set(item, fate);
      if (fate.outcome === "imported")
        edits.push({ id, before, after: convertPage(item.file, id, destinations) });
    }
  }
  return { edits, fates };
}

/** The page that each file has already: by its origin, or by its text where it was moved or copied by hand. */
function findEarlier(files: readonly Original[], shelf: Shelf): Map<Original, string> {
  const origins = new Set(files.map(({ origin }) => origin));
  const [byOrigin, byHash] = [new Map<string, string>(), new Map<string, string>()];
  for (const id of shelf.ids) {
    const provenance = readProvenance(shelf.text(id) ?? "");
    if (provenance && origins.has(provenance.origin)) byOrigin.set(provenance.origin, id);
    else if (provenance) byHash.set(provenance.originalHash, id);
  }
  return new Map(
    files.flatMap((file) => {
      const copy = shelf.text(stemOf(file.name)) === file.text ? stemOf(file.name) : undefined;
      const id = byOrigin.get(file.origin) ?? copy ?? byHash.get(hashOriginal(file.text));
      return id === undefined ? [] : [[file, id] as const];
    }),
  );
}

function judge({ text }: Original, id: string, before: string | undefined): Fate {
  const { format, sources } = parsePage(text);
  if (format > PAGE_FORMAT && isOwnPage(text))
    return { outcome: "refused", reason: `it is in page format ${format}, which needs a newer lore` };
  const imported: Fate = { outcome: "imported", id, hasNoSources: sources.length === 0 };
  if (before === undefined) return imported;
  const provenance = readProvenance(before);
  if (before === text || provenance?.originalHash === hashOriginal(text)) return { ...ALREADY_THERE, id };
  if (provenance?.pageHash === hashPage(before))
    return { ...imported, reason: "the original has changed, and the page follows it" };
  return {
    outcome: "skipped",
    id,
    reason: "the original has changed, but so has the page: merge them by hand",
  };
}
