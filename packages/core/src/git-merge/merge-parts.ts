import type { Merged } from "../text/three-way.ts";
import { joinMerged, mapVersions, undisputed, type Versions } from "./merge-text.ts";

/** Merges the parts that share a key, in an order that suits both sides. Nothing, if there is no such order. */
export function mergeParts<Part>(
  parts: Versions<Map<string, Part>>,
  mergePart: (versions: Versions<Part | undefined>, key: string) => Merged | undefined,
): Merged | undefined {
  const merged = mergeOrder(mapVersions(parts, (version) => [...version.keys()]))?.map((key) =>
    mergePart(
      mapVersions(parts, (version) => version.get(key)),
      key,
    ),
  );
  return merged?.every((part) => part !== undefined) ? joinMerged(merged) : undefined;
}

/** A key for a part whose name may be repeated. */
export function unusedKey(name: string, taken: ReadonlyMap<string, unknown>): string {
  let count = 1;
  while (taken.has(`${name}\n${count}`)) count++;
  return `${name}\n${count}`;
}

/** Every key of either side. One that a side added follows what it follows there, and ours come first. */
function mergeOrder(keys: Versions<string[]>): string[] | undefined {
  const sets = mapVersions(keys, (version) => new Set(version));
  const isEverywhere = (key: string) => sets.base.has(key) && sets.ours.has(key) && sets.theirs.has(key);
  const orders = mapVersions(keys, (version) => JSON.stringify(version.filter(isEverywhere)));
  const agreed = undisputed(orders);
  if (agreed === undefined) return undefined;

  const [leader, follower] =
    agreed === orders.ours ? (["ours", "theirs"] as const) : (["theirs", "ours"] as const);
  const order = [...keys[leader]];
  const isLeadersNew = (key: string | undefined) =>
    key !== undefined && !sets.base.has(key) && !sets[follower].has(key);
  let at = 0;
  for (const key of keys[follower]) {
    if (sets[leader].has(key)) at = order.indexOf(key) + 1;
    else {
      while (isLeadersNew(order[at])) at++;
      order.splice(at++, 0, key);
    }
  }
  return order;
}
