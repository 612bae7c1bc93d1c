import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Plugin } from "./plugin.ts";

const IMPORT = /^import \{([^}]*)\} from "(@lore\/[\w/-]+)";/gm;
const RE_EXPORT = /^export \{([^}]*)\} from "([^"]+)";/gm;

/**
 * Points each import from a workspace package at the module that defines it. Importing an index file
 * runs all that it re-exports, so a search would otherwise load the Markdown and YAML parsers.
 */
export function directImports(entryPoints: Record<string, string>): Plugin {
  const definerOf = (name: string, specifier: string): string => {
    const entry = entryPoints[specifier];
    if (entry === undefined) throw new Error(`add ${specifier} to the entry points in tsup.config.ts`);
    const [, , from] =
      [...readFileSync(entry, "utf8").matchAll(RE_EXPORT)].find(([, names]) =>
        valuesIn(names).includes(name),
      ) ?? [];
    if (from === undefined) throw new Error(`${specifier} does not export ${name}`);
    return from.startsWith(".") ? resolve(dirname(entry), from) : definerOf(name, from);
  };
  return {
    name: "direct-imports",
    setup(build) {
      build.onLoad({ filter: /[\\/]src[\\/].*\.ts$/ }, ({ path }) => {
        const contents = readFileSync(path, "utf8").replace(IMPORT, (_, names: string, specifier: string) =>
          valuesIn(names)
            .map((name) => `import { ${name} } from ${JSON.stringify(definerOf(name, specifier))};`)
            .join(" "),
        );
        return { contents, loader: "ts" };
      });
    },
  };
}

function valuesIn(names = ""): string[] {
  return names
    .split(",")
    .map((name) => name.trim())
    .filter((name) => name !== "" && !name.startsWith("type "));
}
