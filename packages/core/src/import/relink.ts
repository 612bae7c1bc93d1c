import { scanOutline } from "../page/outline.ts";
import { followPath } from "../text/follow-path.ts";
import type { Destinations } from "./destinations.ts";
import type { Original } from "./item.ts";

const CODE_OR_WIKILINK = /`[^`]*`|\[\[([^[\]|#\\]{1,200})(#[^[\]|\\]{0,200})?(\\?\|[^[\]]{0,200})?\]\]/g;
const CODE_OR_FILE_LINK = /`[^`]*`|(\]\(<?|\]: +<?)([^()<>#:]{1,500}?\.(?:md|markdown|mdx))(?=[)>#\s]|$)/gi;

/** Repoints the links that the new ids would break. Their text, and every other byte, stays. */
export function relink(body: string, file: Original, id: string, destinations: Destinations): string {
  if (!/\[\[|\.m(?:d|arkdown)/i.test(body)) return body;
  const lines = body.split("\n");
  const { fenced } = scanOutline(lines.map((line) => line.replace(/\r$/, "")));
  const repoint = (line: string) =>
    line
      .replace(CODE_OR_WIKILINK, (link, written?: string, section = "", label?: string) => {
        const name = written?.trim().replace(/\.md$/, "");
        const target = name && destinations.ofName(name, file);
        if (!target || target === name) return link;
        // In a table a bare bar would end the cell.
        return `[[${target}${section}${label ?? `${line.startsWith("|") ? "\\|" : "|"}${written}`}]]`;
      })
      .replace(CODE_OR_FILE_LINK, (link, opening?: string, path?: string) => {
        const target = path && destinations.ofPath(decoded(path), file);
        const isGood = path && target && followPath(id, path) === `${target}.md`;
        return !target || isGood ? link : `${opening}${pathBetween(id, target)}.md`;
      });
  return lines.map((line, at) => (fenced[at] ? line : repoint(line))).join("\n");
}

function pathBetween(from: string, to: string): string {
  const [folders, parts] = [from.split("/").slice(0, -1), to.split("/")];
  let shared = 0;
  while (shared < parts.length - 1 && folders[shared] === parts[shared]) shared++;
  return [...folders.slice(shared).map(() => ".."), ...parts.slice(shared)].join("/");
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
