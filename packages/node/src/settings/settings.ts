import { join } from "node:path";
import { DEFAULT_SETTINGS, parseSettings, type Settings } from "@lore/core/internal";
import { realPath } from "../files/paths.ts";
import { readForReading } from "../files/text-file.ts";
import type { Context } from "./context.ts";

/**
 * The project's settings over the user's, or the user's alone where there is no `root`. The user's may be a
 * symlink, but a repository's may not.
 */
export function readSettings(root: string | undefined, context: Context): Settings {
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
  return isDisabled ? { ...settings, enabled: false } : settings;
}
