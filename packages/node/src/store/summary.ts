import { isStaleStatus, mapSuccessors, type Scope, slugOf } from "@lore/core/internal";
import type { Judge, Verdict } from "../freshness/judge.ts";
import type { Place } from "./place.ts";
import type { OpenShelf } from "./shelf.ts";

export interface PageSummary extends Verdict {
  id: string;
  slug: string;
  title: string;
  kind: string;
  scope: Scope;
  created: string;
  updated: string;
  status: string;
  superseded_by: string | null;
  /** Whether it has been replaced, or has one of the `staleStatuses`. */
  outdated: boolean;
  supersedes: string[];
  sources: string[];
  tags: string[];
  path: string;
}

export function summarise(
  keys: readonly string[],
  open: OpenShelf,
  place: Place,
  judge: Judge,
  staleStatuses: readonly string[],
): Promise<PageSummary[]> {
  const successors = mapSuccessors(open.shelf);
  return judge.withVerdicts(
    keys,
    (key) => ({ ...open.shelf.page(key), scope: place.scope }),
    (key) => ({
      ...describe(key, open, successors, place),
      outdated: successors.has(key) || isStaleStatus(open.shelf.page(key).status, staleStatuses),
    }),
  );
}

function describe(
  key: string,
  { shelf, nameOf }: OpenShelf,
  successors: Map<string, string[]>,
  place: Place,
): Omit<PageSummary, keyof Verdict | "outdated"> {
  const { title, kind, created, updated, status, supersedes, sources, tags } = shelf.page(key);
  const { id, slug, path } = place.identify(nameOf(key));
  const [successor = null] = successors.get(key) ?? [];
  const superseded_by =
    successor !== null && shelf.has(successor) ? place.identify(nameOf(successor)).id : successor;
  return {
    id,
    slug,
    title: title || slugOf(key),
    kind,
    scope: place.scope,
    created,
    updated,
    status,
    superseded_by,
    supersedes,
    sources,
    tags,
    path,
  };
}
