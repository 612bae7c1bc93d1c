import { Fields } from "../page/fields.ts";
import { setList, setValue, yamlQuoted, yamlScalar } from "../page/frontmatter-edit.ts";
import { type Page, pageOf } from "../page/page.ts";
import { slugOf } from "../page/rules.ts";
import { lineEndingOf, withLineEnding } from "../text/lines.ts";
import { withSlug } from "../write/plan-move.ts";
import type { Destinations } from "./destinations.ts";
import { foreignKeys, yamlList } from "./foreign-keys.ts";
import { isOwnPage, kindOf, titleOf } from "./inferred.ts";
import type { Original } from "./item.ts";
import { withProvenance } from "./provenance.ts";
import { relink } from "./relink.ts";
import { withPageLength } from "./short-notes.ts";
import { separateProse } from "./stray-prose.ts";

/** A note as a page of the store. */
export function convertPage(file: Original, id: string, destinations: Destinations): string {
  const { text, prose } = separateProse(file.text);
  const fields = new Fields(text);
  const read = pageOf(fields);
  const follow = (reference: string) => destinations.ofReference(reference, file) ?? reference;
  const page = {
    ...read,
    supersededBy: read.supersededBy && follow(read.supersededBy),
    supersedes: [...new Set(read.supersedes.map(follow))],
  };
  const old = text.slice(0, text.length - page.body.length);
  const ending = lineEndingOf(text);
  const head = isOwnPage(text)
    ? carriedOver(old, read, page, id)
    : withLineEnding(translated({ ...file, text }, fields, page, id), ending);
  const body = (prose && withLineEnding(`\n${prose}\n\n`, ending)) + page.body;
  return withProvenance(head + withPageLength(relink(body, file, id, destinations)), file);
}

/** Only the ids that have changed are touched. */
function carriedOver(old: string, read: Page, page: Page, id: string): string {
  const head = setList(read.slug === slugOf(id) ? old : withSlug(old, id), "supersedes", page.supersedes);
  return page.supersededBy && page.supersededBy !== read.supersededBy
    ? setValue(head, "superseded_by", yamlScalar(page.supersededBy))
    : head;
}

/** With a `kind`, the page's text is no longer read for fields, so every one of them is written. */
function translated(file: Original, fields: Fields, page: Page, id: string): string {
  const wasVerified = fields.line("verified") || fields.label("verified");
  const values = {
    slug: yamlScalar(slugOf(id)),
    title: yamlQuoted(titleOf(page, file)),
    kind: kindOf(page),
    created: page.created,
    updated: page.updated,
    status: page.status && yamlScalar(page.status),
    superseded_by: page.supersededBy && yamlScalar(page.supersededBy),
    supersedes: page.supersedes,
    sources: page.sources,
    tags: [...new Set(page.tags)],
    verified: wasVerified && page.verified,
  };
  const own = new Map<string, string>();
  for (const [key, value] of Object.entries(values)) {
    if (value?.length) own.set(key, Array.isArray(value) ? yamlList(key, value) : `${key}: ${value}\n`);
  }
  return `---\n${[...own.values()].join("")}${foreignKeys(file.text, own)}---\n`;
}
