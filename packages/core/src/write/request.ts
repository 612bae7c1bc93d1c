import { findEntry, findFrontmatter } from "../page/frontmatter.ts";
import { parsePage } from "../page/page.ts";

/** A page to create, or an amendment to the page that has this slug. */
export interface WriteRequest {
  slug: string;
  body?: string | undefined;
  title?: string | undefined;
  /** `decision`, `bug`, `concept` or `howto`. */
  kind?: string | undefined;
  /** Files or folders that the page is about. */
  sources?: readonly string[] | undefined;
  /** Sources to take off the page. */
  dropSources?: readonly string[] | undefined;
  tags?: readonly string[] | undefined;
  /** Slugs of the pages that this one replaces. */
  supersedes?: readonly string[] | undefined;
  /** Add to sections that the page already has, instead of replacing them. */
  append?: boolean | undefined;
}

/** A request with the frontmatter of its body taken apart. */
export interface Submission {
  title: string;
  kind: string;
  sources: string[];
  tags: string[];
  supersedes: string[];
  /** Keys that lore does not set itself, each with its lines as they were typed. */
  foreign: { key: string; lines: string }[];
  body: string;
}

const OWN_KEYS = /^(?:slug|title|kind|created|updated|superseded_by|supersedes|sources|tags|format)$/;

export function readSubmission(request: WriteRequest): Submission {
  const text = (request.body ?? "").replace(/^\uFEFF/, "");
  const frontmatter = findFrontmatter(text);
  // Two rules around prose that happens to hold a colon stay in the body.
  const block = text.slice(0, frontmatter?.close ?? 0);
  const hasProse = /^(?!---|[\s#\]}-]|[\w"'.$@-]+(?: [\w"'.-]+)? *:).+$/m.test(block);
  const entries = hasProse ? [] : (frontmatter?.entries ?? []);
  const given = parsePage(entries.length > 0 ? text : "");
  return {
    title: request.title?.trim() || (findEntry(frontmatter, "title") ? given.title : ""),
    kind: request.kind || given.kind,
    sources: [...(request.sources ?? []), ...given.sources],
    tags: [...(request.tags ?? []), ...given.tags].map((tag) => tag.trim()),
    supersedes: [...(request.supersedes ?? []), ...given.supersedes],
    foreign: entries
      .filter(({ key }) => !OWN_KEYS.test(key) && !(key === "status" && given.status === "superseded"))
      .map((entry) => ({ key: entry.key, lines: text.slice(entry.start, entry.end) })),
    body: entries.length > 0 ? given.body : text,
  };
}
