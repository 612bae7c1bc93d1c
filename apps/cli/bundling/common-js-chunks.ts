import type { Plugin } from "./plugin.ts";

/**
 * Converts split ES modules to CommonJS, which Node starts faster. esbuild splits only ES modules, and
 * tsup's own conversion turns every `??` and `?.` into a closure, which slows the indexer.
 */
export function commonJsChunks(): Plugin {
  return {
    name: "common-js-chunks",
    setup(build) {
      build.onEnd(({ outputFiles = [] }) => {
        for (const file of outputFiles) {
          const { code } = build.esbuild.transformSync(file.text, {
            format: "cjs",
            target: "node20",
            supported: { "dynamic-import": false },
            minifyWhitespace: true,
            minifySyntax: true,
            lineLimit: 200,
          });
          file.contents = Buffer.from(code);
        }
      });
    },
  };
}
