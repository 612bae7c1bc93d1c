import MiniSearch from "minisearch";
import type { Peer } from "./peer.ts";

/** MiniSearch with its defaults, over the same fields as lore. */
export const miniSearch: Peer = async () => async (set) => {
  const index = new MiniSearch({ idField: "slug", fields: ["title", "slug", "tags", "body"] });
  index.addAll(set.pages);
  const search = async (query: string) =>
    index
      .search(query)
      .slice(0, 10)
      .map((hit) => String(hit.id));
  return { systems: [{ name: "MiniSearch, as it comes", search }], notes: [] };
};
