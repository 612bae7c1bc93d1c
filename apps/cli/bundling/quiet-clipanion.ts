import { readFileSync } from "node:fs";
import type { Plugin } from "./plugin.ts";

const EAGER_DEFAULTS =
  /stdin: process\.stdin,\s+stdout: process\.stdout,\s+stderr: process\.stderr,\s+colorDepth: getDefaultColorDepth\(\),/;
const PLATFORM_IMPORT = "import { getDefaultColorDepth, getCaptureActivator } from '../platform/node.mjs';";

/**
 * Clipanion opens all three standard streams and loads `node:tty` when it is imported. lore uses it only
 * to parse, and that set-up would be the largest single cost of a search.
 */
export function quietClipanion(): Plugin {
  return {
    name: "quiet-clipanion",
    setup(build) {
      build.onLoad({ filter: /clipanion[\\/]lib[\\/]advanced[\\/]Cli\.mjs$/ }, ({ path }) => {
        const source = readFileSync(path, "utf8");
        if (!EAGER_DEFAULTS.test(source) || !source.includes(PLATFORM_IMPORT)) {
          throw new Error("clipanion has changed: update bundling/quiet-clipanion.ts");
        }
        const contents = source
          .replace(EAGER_DEFAULTS, "colorDepth: 1,")
          .replace(PLATFORM_IMPORT, "const getCaptureActivator = () => null;");
        return { contents, loader: "js" };
      });
    },
  };
}
