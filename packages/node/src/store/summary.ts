import { mapSuccessors, slugOf } from "@lore/core/internal";
import { Judge, type Verdict } from "../freshness/judge.ts";
import type { Reading } from "./reading.ts";
import type { OpenShelf } from "./shelf.ts";

export interface PageSummary extends Verdict {
  id: string;
  slug: string;
  title: string;
  kind: string;
  scope: "project";
  created: string;
  updated: string;
  status: string;
  superseded_by: string | null;
  supersedes: string[];
  sources: string[];
  tags: string[];
  path: string;
}

export function summarise(
  keys: readonly string[],
  open: OpenShelf,
  reading: Reading,
): Promise<PageSummary[]> {
  const successors = mapSuccessors(open.shelf);
  return new Judge(reading.root, reading.context).withVerdicts(
    keys,
    (key) => open.shelf.page(key),
    (key) => describe(key, open, successors, reading),
  );
}

function describe(
  key: string,
  { shelf, nameOf }: OpenShelf,
  successors: Map<string, string[]>,
  reading: Reading,
): Omit<PageSummary, keyof Verdict> {
  const { title, kind, created, updated, status, supersedes, sources, tags } = shelf.page(key);
  const { id, slug, path } = reading.identify(nameOf(key));
  const [successor = null] = successors.get(key) ?? [];
  const superseded_by =
    successor !== null && shelf.has(successor) ? reading.identify(nameOf(successor)).id : successor;
  return {
    id,
    slug,
    title: title || slugOf(key),
    kind,
    scope: "project",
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
