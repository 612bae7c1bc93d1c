import type { Plugin } from "./plugin.ts";

/** The large libraries that a warm search does not need. */
const SET_APART =
  /^(?:yaml|#mcp-sdk|picomatch\/posix\.js|typanion|unified|remark-parse|diff|node-diff3|jsonc-parser|smol-toml|@clack\/prompts|@secretlint\/[\w-]+|@orama\/stemmers\/\w+)$/;

/** Its default entry loads its parts in a way that cannot be bundled. */
const ENTRIES: Record<string, string> = { "jsonc-parser": "jsonc-parser/lib/esm/main.js" };

/** The main bundle takes a required file's whole exports for its default, as Node would. */
const UNWRAP_DEFAULT =
  'if (Object.keys(module.exports).join() === "default") module.exports = module.exports.default;';

/**
 * Builds each such library into a file of its own, `vendor-NAME.cjs`, and keeps the rest in one. Even
 * code that never runs has to be read, and esbuild's own splitting would make a search open 25 files.
 */
export function vendor(): Plugin {
  return {
    name: "vendor",
    setup(build) {
      const entryPoints: Record<string, string> = {};
      const isLookup = {};
      build.onResolve({ filter: SET_APART }, async ({ path, resolveDir, pluginData }) => {
        if (pluginData === isLookup) return undefined;
        const name = `vendor-${path.replace(/\W+/g, "-").replace(/^-/, "")}`;
        entryPoints[name] = (
          await build.resolve(ENTRIES[path] ?? path, {
            kind: "import-statement",
            resolveDir,
            pluginData: isLookup,
          })
        ).path;
        return { path: `./${name}.cjs`, external: true };
      });
      build.onEnd(async (result) => {
        const { outputFiles = [], metafile } = await build.esbuild.build({
          ...build.initialOptions,
          entryPoints,
          footer: { js: `${UNWRAP_DEFAULT}${build.initialOptions.footer?.js}` },
          plugins: [],
        });
        result.outputFiles?.push(...outputFiles);
        Object.assign(result.metafile?.inputs ?? {}, metafile?.inputs);
      });
    },
  };
}
