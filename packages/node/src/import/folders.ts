import { dirname, join, resolve } from "node:path";
import { LoreError } from "@lore/core";
import { shellWord } from "@lore/core/internal";
import { entryAt, pathWithin, realPath } from "../files/paths.ts";
import { readSettings } from "../settings/settings.ts";
import { includedPlaces } from "../store/included.ts";
import type { OpenStore } from "../store/open.ts";
import { findUsualFolders } from "../store/usual-folders.ts";
import { formatOfFolder } from "./format.ts";
import { isProjectRoot } from "./project-root.ts";

/** What the user named, symlinks resolved, and the stores that it stands for. */
export interface Target {
  typed: string;
  path: string;
  isFile: boolean;
  folders: string[];
}

export function findTarget(typed: string, { store, context }: OpenStore): Target {
  const path = realPath(resolve(context.cwd, typed));
  const entry = typed === "" ? undefined : entryAt(path);
  const fix = "lore import PATH, with another store's folder or one of its files";
  if (!entry) throw new LoreError("usage", `there is no file or folder "${typed}"`, fix);
  if (pathWithin(store.dir, path))
    throw new LoreError("import_self", `"${typed}" is in the store that it would be imported into`, fix);
  if (!entry.isDirectory()) return { typed, path, isFile: true, folders: [dirname(path)] };
  if (formatOfFolder(path)) return { typed, path, isFile: false, folders: [path] };
  const usual = findUsualFolders(path)
    .map((folder) => join(path, folder.path))
    .filter((dir) => dir !== store.dir);
  const isThisProject = store.checkout && path === store.root;
  // Otherwise every Markdown file of the project's code would become a page.
  if (usual.length === 0 && isThisProject)
    throw new LoreError(
      "import_self",
      `"${typed}" is this project, and has no usual folder of other notes`,
      fix,
    );
  const isProject = usual.length > 0 && (isThisProject || isProjectRoot(path, usual));
  return { typed, path, isFile: false, folders: isProject ? usual : [path] };
}

export function reportIncluded({ path, isFile, folders }: Target, { store, context }: OpenStore): void {
  for (const { dir } of includedPlaces(store, readSettings(store.root, context), context)) {
    if (!(isFile ? [path] : folders).some((from) => pathWithin(dir, from) ?? pathWithin(from, dir))) continue;
    const name = shellWord(pathWithin(store.root, dir) ?? dir);
    context.notify({
      code: "also_included",
      message: `${name} is also read in place, so what is imported from it shows twice`,
      fix: `take ${name} out of "include" or "storeDir" in the settings`,
    });
  }
}
