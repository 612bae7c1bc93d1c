import { Fields } from "./fields.ts";
import { setList } from "./frontmatter-edit.ts";
import { pageOf } from "./page.ts";

/** Makes a page cite `sources`. One that stands under another tool's key stays there, until it is dropped. */
export function setSources(text: string, sources: readonly string[]): string {
  const fields = new Fields(text);
  const cited = pageOf(fields).sources;
  const lists = fields.lists("sources");
  const own = lists.find(({ key }) => key === "sources")?.items ?? [];
  let edited = text;
  for (const { key, items } of lists.filter(({ key }) => key !== "sources"))
    edited = setList(
      edited,
      key,
      items.filter((item) => sources.includes(item) || !cited.includes(item)),
    );
  return setList(
    edited,
    "sources",
    sources.filter((source) => own.includes(source) || !cited.includes(source)),
  );
}
