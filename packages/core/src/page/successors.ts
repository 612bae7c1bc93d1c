import { claimsOf, isArchived, isStaleStatus } from "./rules.ts";
import type { Shelf } from "./shelf.ts";

/**
 * Maps each replaced page to the names of the pages that replace it. Either side's word is enough,
 * since a crash or a hand edit can leave one of the two unwritten. The page's own stamp comes first.
 */
export function mapSuccessors(shelf: Shelf): Map<string, string[]> {
  const successors = new Map<string, string[]>();
  const involved = shelf.ids.filter((id) => /super[sc]ede|replaces|replaced.?by/i.test(shelf.text(id) ?? ""));
  const add = (old: string | undefined, successor: string) => {
    if (old === undefined || old === successor) return;
    const known = successors.get(old) ?? [];
    if (!known.includes(successor)) known.push(successor);
    successors.set(old, known);
  };
  for (const id of involved) {
    const stamp = shelf.page(id).supersededBy;
    if (stamp !== null) add(id, shelf.resolve(stamp, id) ?? stamp);
  }
  for (const id of involved) {
    for (const old of claimsOf(shelf.page(id))) add(shelf.resolve(old, id), id);
  }
  return successors;
}

/** The one page that claims to replace `id`, where `id` lacks the stamp: a kill can come between the two. */
export function missingStamp(
  id: string,
  shelf: Shelf,
  successors: Map<string, string[]>,
): string | undefined {
  const [successor, rival] = successors.get(id) ?? [];
  if (successor === undefined || rival !== undefined || isArchived(id)) return undefined;
  const isMutual = successors.get(successor)?.includes(id);
  return isMutual || shelf.page(id).supersededBy !== null ? undefined : successor;
}

/** `current`, or else why the page's advice no longer stands. */
export function standingOf(
  id: string,
  shelf: Shelf,
  successors: Map<string, string[]>,
  staleStatuses: readonly string[],
): string {
  if (isArchived(id)) return "archived";
  if (successors.has(id)) return "superseded";
  const { status } = shelf.page(id);
  return isStaleStatus(status, staleStatuses) ? status : "current";
}
