import { join } from "node:path";
import { DEFAULT_SETTINGS, parseSettings, type Settings } from "@lore/core/internal";
import { realPath } from "../files/paths.ts";
import { readForReading } from "../files/text-file.ts";
import type { Context } from "./context.ts";

/** The project's settings over the user's. The user's may be a symlink, but a repository's may not. */
export function readSettings(root: string, { loreHome }: Context): Settings {
  const layers = [realPath(join(loreHome, "config.json")), join(root, ".lore.json")].map((file) => {
    const text = readForReading(file);
    return text === undefined ? {} : parseSettings(text, file);
  });
  return Object.assign({}, DEFAULT_SETTINGS, ...layers);
}
