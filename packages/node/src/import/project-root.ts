import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { isJournalName } from "@lore/core/internal";
import { attempt } from "../files/attempt.ts";
import { entryAt, pathWithin } from "../files/paths.ts";
import { ANY_MARKDOWN, whyPassedOver } from "../store/scan.ts";

const PROJECT_MARK =
  /^(?:\.git|\.hg|\.jj|(?:package|composer|deno)\.json|(?:Cargo|pyproject)\.toml|go\.mod|setup\.py|Gemfile|pom\.xml|build\.gradle(?:\.kts)?|mix\.exs|pubspec\.yaml|Package\.swift|CMakeLists\.txt|Makefile|.+\.(?:sln|csproj))$/;
/** Markdown that a project has, and that is nobody's notes. */
const PROJECT_PAPER =
  /^(?:readme|changelog|licen[cs]e|contributing|code_of_conduct|security|agents|claude|gemini)\.md$/i;

/** Whether a folder with these usual folders in it is a project, and not one store that happens to have an `adr/`. */
export function isProjectRoot(dir: string, usual: readonly string[]): boolean {
  return (
    namesIn(dir).some((name) => PROJECT_MARK.test(name)) ||
    usual.some((folder) => pathWithin(dir, folder)?.startsWith(".")) ||
    !namesIn(dir).some((name) => hasNotes(join(dir, name), usual))
  );
}

/** Whether a file is a note, or a folder has one outside `except`. */
export function hasNotes(path: string, except: readonly string[] = []): boolean {
  const name = basename(path);
  if (except.includes(path) || whyPassedOver(name, name, { dir: path, inPlace: true })) return false;
  const entry = entryAt(path);
  if (entry?.isDirectory()) return namesIn(path).some((each) => hasNotes(join(path, each), except));
  const isNote = (ANY_MARKDOWN.test(name) && !PROJECT_PAPER.test(name)) || isJournalName(name);
  return isNote && entry?.isFile() === true;
}

function namesIn(dir: string): string[] {
  return attempt(() => readdirSync(dir)) ?? [];
}
