import type { Plugin } from "./plugin.ts";

/** Escapes what esbuild leaves unescaped in regular expressions, so that the launcher need not decode UTF-8. */
export function asciiOnly(): Plugin {
  return {
    name: "ascii-only",
    setup(build) {
      build.onEnd(({ outputFiles = [] }) => {
        for (const file of outputFiles) {
          const escaped = file.text.replace(
            /[\u0080-\uffff]/g,
            (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
          );
          file.contents = Buffer.from(escaped);
        }
      });
    },
  };
}
