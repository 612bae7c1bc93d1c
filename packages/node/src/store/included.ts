import { join, resolve } from "node:path";
import { entryAt, isProjectFile, pathWithin, realPath } from "../files/paths.ts";
import type { Context } from "../settings/context.ts";
import type { LoadedSettings } from "../settings/settings.ts";
import { type Place, placeOfFolder } from "./place.ts";
import type { Store } from "./store.ts";

/** The folders that the settings add. Only the user's own settings may name one outside the project. */
export function includedPlaces(store: Store, { includes }: LoadedSettings, context: Context): Place[] {
  const { root } = store;
  const dirs = includes.flatMap(({ path, file, isUsers }) => {
    const typed = path.replaceAll("\\", "/").replaceAll("\0", "");
    const locate = (name: string) =>
      /^~(?:\/|$)/.test(name) ? join(context.userHome, name.slice(1)) : resolve(root, name);
    // An accent has two encodings, and a folder made on one system may be named on another.
    const spellings = [typed, typed.normalize("NFC"), typed.normalize("NFD")].map(locate);
    const dir = realPath(spellings.find(entryAt) ?? locate(typed));
    const refuse = (cause: string, fix: string) => {
      context.notify({ code: "bad_include", message: `${file} includes "${path}", which ${cause}`, fix });
      return [];
    };
    if (!isUsers && !isProjectFile(root, dir))
      return refuse(
        "is outside the project",
        `if that folder is yours, include it in ${join(context.loreHome, "config.json")}`,
      );
    if (pathWithin(store.dir, dir) || pathWithin(store.place, dir)) return [];
    if (entryAt(dir)?.isDirectory()) return [dir];
    // The user's defaults hold for every project, and not each has that folder.
    return isUsers && pathWithin(root, dir) ? [] : refuse("is not a folder", `edit ${file}`);
  });
  return [...new Set(dirs)].map((dir) => ({
    ...placeOfFolder(dir, root),
    included: true,
    except: [...dirs, store.dir].flatMap((other) => pathWithin(dir, other) ?? []),
    scope: pathWithin(root, dir) ? "project" : "global",
  }));
}
