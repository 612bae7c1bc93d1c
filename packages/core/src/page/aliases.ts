/** The keys under which other tools keep each field. lore's own comes first, and wins. */
export const ALIASES = {
  slug: ["slug"],
  title: ["title", "name"],
  kind: ["kind", "type", "metadata.type", "track", "problem_type", "category"],
  created: ["created", "date", "created_at", "date_created", "creation_date"],
  updated: [
    "updated",
    "last_updated",
    "last_refreshed",
    "updated_at",
    "modified",
    "last_modified",
    "date_modified",
    "lastmod",
  ],
  verified: ["verified", "last_verified", "last_reviewed"],
  status: ["status"],
  supersededBy: ["superseded_by", "superceded_by", "replaced_by"],
  supersedes: ["supersedes", "supercedes", "replaces"],
  sources: ["sources", "files", "applies_to", "related_files", "paths", "globs"],
  tags: ["tags", "tag", "keywords"],
  fingerprints: ["fingerprints"],
  format: ["format"],
  /** No field of a page: what else is there to be found. */
  description: [
    "name",
    "description",
    "summary",
    "symptoms",
    "keywords",
    "aliases",
    "alias",
    "about",
    "applies_when",
    "category",
    "module",
    "component",
    "root_cause",
  ],
} as const;

export type Field = keyof typeof ALIASES;

/** `lastUpdated`, `last-updated` and `Last Updated` are one key. */
export function keyForm(key: string): string {
  return key.toLowerCase().replace(/[-_ ]/g, "");
}
