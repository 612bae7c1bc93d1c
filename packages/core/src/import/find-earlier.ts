import type { Shelf } from "../page/shelf.ts";
import { groupBy } from "../text/group-by.ts";
import { stemOf } from "./inferred.ts";
import type { Original } from "./item.ts";
import { hashOriginal, readProvenance } from "./provenance.ts";

/** The page that each file has already: by its origin, or by its text where it was moved or copied by hand. */
export function findEarlier(files: readonly Original[], shelf: Shelf): Map<Original, string> {
  const imported = shelf.ids.flatMap((id) => {
    const provenance = readProvenance(shelf.text(id) ?? "");
    return provenance ? { id, ...provenance } : [];
  });
  const byOrigin = groupBy(imported, ({ origin }) => origin);
  const byHash = groupBy(imported, ({ originalHash }) => originalHash);
  const idsOf = (pages: typeof imported = []) => pages.map(({ id }) => id);
  const surestFirst: ((file: Original) => string[])[] = [
    ({ origin }) => idsOf(byOrigin.get(origin)).reverse(),
    ({ name, text }) => (shelf.text(stemOf(name)) === text ? [stemOf(name)] : []),
    ({ text }) => idsOf(byHash.get(hashOriginal(text))),
    ({ archivedFrom = "" }) => idsOf(byOrigin.get(archivedFrom)),
  ];
  const earlier = new Map<Original, string>();
  const taken = new Set<string>();
  for (const candidatesFor of surestFirst) {
    for (const file of files) {
      const id = earlier.has(file) ? undefined : candidatesFor(file).find((each) => !taken.has(each));
      if (id === undefined) continue;
      earlier.set(file, id);
      taken.add(id);
    }
  }
  return earlier;
}
