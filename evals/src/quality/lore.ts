import { type SearchOptions, type SearchResult, searchPages } from "@lore/node";
import { type RetrievalSet, writePages } from "../sets/set.ts";
import type { Workspace } from "../workspace.ts";

export type LoreSearch = (
  request: Pick<SearchOptions, "query" | "touching">,
) => Promise<SearchResult & { slugs: string[] }>;

/** The use case behind `lore search --in`, over the set as a folder, since some sets have short pages. */
export function loreOver(set: RetrievalSet, workspace: Workspace): LoreSearch {
  const cwd = workspace.folder(`lore/${set.name}`);
  writePages(set.pages, cwd);
  return async (request) => {
    const result = await searchPages({ ...request, cwd, env: workspace.env, in: "." });
    return { ...result, slugs: result.hits.map((hit) => hit.slug) };
  };
}

export async function inTurn<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) results.push(await work(item));
  return results;
}
