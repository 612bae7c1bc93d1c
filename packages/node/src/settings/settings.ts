import { join } from "node:path";
import { DEFAULT_SETTINGS, parseSettings, type Settings } from "@lore/core/internal";
import { realPath } from "../files/paths.ts";
import { readForReading } from "../files/text-file.ts";
import type { Context } from "./context.ts";

export interface LoadedSettings extends Settings {
  /** `include` and `storeDir`, each with the file that names it. */
  includes: { path: string; file: string; isUsers: boolean }[];
}

/**
 * The project's settings over the user's, or the user's alone where there is no `root`. The user's may be a
 * symlink, but a repository's may not.
 */
export function readSettings(root: string | undefined, context: Context): LoadedSettings {
  const files = [
    realPath(join(context.loreHome, "config.json")),
    ...(root ? [join(root, ".lore.json")] : []),
  ];
  const layers = files.map((file) => {
    const { settings, faults } = parseSettings(readForReading(file) ?? "", file);
    faults.forEach(context.notify);
    return settings;
  });
  const settings: Settings = Object.assign({}, DEFAULT_SETTINGS, ...layers);
  const isDisabled = !/^(?:|0|false|no|off)$/i.test(context.env.LORE_DISABLE ?? "");
  const includes = (["include", "storeDir"] as const).flatMap((key) => {
    const at = layers.findLastIndex((layer) => key in layer);
    const paths = [settings[key]].flat().filter((path) => path !== "");
    return paths.map((path) => ({ path, file: files[at] ?? "", isUsers: at === 0 }));
  });
  return { ...settings, enabled: settings.enabled && !isDisabled, includes };
}
