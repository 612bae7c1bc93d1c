import { leadingDate } from "../text/dates.ts";
import { splitLines } from "../text/lines.ts";
import { bodyStartOf, findEntry, findFrontmatter } from "./frontmatter.ts";
import { readLine, readValues } from "./frontmatter-values.ts";
import { scanOutline } from "./outline.ts";

/** What a page says about itself. A key that it lacks is "", `null` or an empty list. */
export interface Page {
  slug: string;
  /** From the frontmatter, else the first level-1 heading. */
  title: string;
  kind: string;
  /** `YYYY-MM-DD`. */
  created: string;
  /** `YYYY-MM-DD`; `created` where the page has no `updated`. */
  updated: string;
  /** `YYYY-MM-DD`: when it was last known to be true. `created` or `updated` where it has no `verified`. */
  verified: string;
  status: string;
  supersededBy: string | null;
  supersedes: string[];
  sources: string[];
  tags: string[];
  /** One item for each cited thing, as it stands in the frontmatter. */
  fingerprints: string[];
  /** 1 unless the page has a `format` key. */
  format: number;
  /** Everything after the frontmatter. */
  body: string;
}

/** Reads a page's text. It never throws: frontmatter that YAML refuses is read leniently. */
export function parsePage(text: string): Page {
  const frontmatter = findFrontmatter(text);
  const body = text.slice(bodyStartOf(text, frontmatter));
  const line = (key: string) => {
    const entry = findEntry(frontmatter, key);
    return entry ? readLine(text, entry) : "";
  };
  const list = (key: string) => {
    const entry = findEntry(frontmatter, key);
    return entry ? readValues(text, entry) : [];
  };
  const created = leadingDate(line("created"));
  return {
    slug: line("slug"),
    title: line("title") || firstTitle(body),
    kind: line("kind"),
    created,
    updated: leadingDate(line("updated")) || created,
    verified: leadingDate(line("verified")) || created || leadingDate(line("updated")),
    status: line("status"),
    supersededBy: list("superseded_by")[0] ?? null,
    supersedes: list("supersedes"),
    sources: list("sources"),
    tags: list("tags"),
    fingerprints: list("fingerprints"),
    format: Number.parseFloat(line("format")) || 1,
    body,
  };
}

function firstTitle(body: string): string {
  return scanOutline(splitLines(body)).headings.find((heading) => heading.depth === 1)?.text ?? "";
}
