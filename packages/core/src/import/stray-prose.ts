import { ALIASES, keyForm } from "../page/aliases.ts";
import { findFrontmatter } from "../page/frontmatter.ts";
import { lineAt, trimBlankLines } from "../text/lines.ts";

const READ_KEYS = new Set(Object.values(ALIASES).flat().map(keyForm));

/** Takes out of the frontmatter the sentences that stand among its keys, where search would not see them. */
export function separateProse(note: string): { text: string; prose: string } {
  const frontmatter = findFrontmatter(note);
  if (!frontmatter) return { text: note, prose: "" };
  const entryAt = new Map(frontmatter.entries.map((entry) => [entry.start, entry]));
  const first = lineAt(note, note.indexOf("---")).next;
  let [keys, prose, isProse] = ["", "", false];
  let continuation = /^\s*(?:#|$)/;
  for (let at = first; at < frontmatter.close; ) {
    const { end, next } = lineAt(note, at);
    const entry = entryAt.get(at);
    if (entry) {
      // A sentence with a colon looks like a key.
      isProse &&= !READ_KEYS.has(keyForm(entry.key));
      const hasValue = /^\s*[^\s#|>[{&!]/.test(note.slice(entry.valueStart, end));
      continuation = hasValue ? /^(?:[\s#]|$)/ : /^(?:[\s#\]}-]|$)/;
    } else isProse ||= !continuation.test(note.slice(at, end));
    if (isProse) prose += note.slice(at, next);
    else keys += note.slice(at, next);
    at = next;
  }
  return { text: note.slice(0, first) + keys + note.slice(frontmatter.close), prose: trimBlankLines(prose) };
}
