import { slugOf } from "./rules.ts";

const MARKDOWN_FILE = /\.(?:md|markdown|mdx)$/i;
const NOTHING = /^(?:|n\/a|none|null|false|[-–—~])$/i;
const LONGEST_REFERENCE = 500;

/** The page that a value names, without the link around it. Nothing for a placeholder. */
export function readReference(written: string): string[] {
  const value = written.slice(0, LONGEST_REFERENCE).trim();
  const linked = /\]\(<?([^()<>#]+)/.exec(value)?.[1]?.replaceAll("%20", " ");
  const name = linked ?? /^\[+([^[\]|#]+)/.exec(value)?.[1] ?? value;
  return NOTHING.test(name.trim()) ? [] : [name.trim()];
}

/** The ids and slugs that a reference may mean, the likeliest first. A file's path may start anywhere. */
export function meaningsOf(reference: string): string[] {
  if (MARKDOWN_FILE.test(reference)) {
    const parts = reference.replace(MARKDOWN_FILE, "").split("/");
    return parts.map((_, at) => parts.slice(at).join("/"));
  }
  const number = /^(?:adr[-_ ]?)?0*(\d{1,5})\b\.?(?:$|[ :])/i.exec(reference)?.[1];
  return number === undefined ? [reference] : [reference, `adr ${number}`];
}

/** The name that a numbered record answers to, as `meaningsOf` spells it. */
export function numberedName(id: string): string | undefined {
  const number = /^(?!\d{4}-\d\d-\d\d)(?:adr[-_ ]?)?0*(\d{1,5})(?:$|[-_ .])/i.exec(slugOf(id))?.[1];
  return number && `adr ${number}`;
}
