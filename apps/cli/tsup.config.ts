import { resolve } from "node:path";
import { defineConfig } from "tsup";
import { asciiOnly } from "./bundling/ascii-only.ts";
import { directImports } from "./bundling/direct-imports.ts";
import { licences } from "./bundling/licences.ts";
import { PI_EXTENSION } from "./bundling/pi-extension.ts";
import { quietClipanion } from "./bundling/quiet-clipanion.ts";
import { vendor } from "./bundling/vendor.ts";

// CommonJS starts faster than ES modules.
const shared = { format: "cjs", platform: "node", removeNodeProtocol: false } as const;

const workspace = directImports({
  "@lore/agents": resolve("../../packages/agents/src/index.ts"),
  "@lore/core": resolve("../../packages/core/src/index.ts"),
  "@lore/core/internal": resolve("../../packages/core/src/internal.ts"),
  "@lore/node": resolve("../../packages/node/src/index.ts"),
  "@lore/node/internal": resolve("../../packages/node/src/internal.ts"),
});

export default defineConfig([
  {
    ...shared,
    entry: ["src/entries/*.ts"],
    target: "node20",
    // A module behind an `import()` still runs only when it is asked for.
    splitting: false,
    banner: { js: "(function (exports, require, module) {" },
    footer: { js: "})" },
    minify: true,
    clean: ["!lore.cjs", "!pi-extension.cjs"],
    esbuildPlugins: [workspace, quietClipanion(), vendor(), asciiOnly(), licences()],
    esbuildOptions(options) {
      options.lineLimit = 200;
      // Clipanion asserts through the console, which is slow to set up.
      options.pure = ["console.assert"];
      options.supported = { "dynamic-import": false };
    },
  },
  // Old syntax, so that an old Node gets as far as the message that tells it so.
  { ...shared, entry: ["src/lore.ts"], target: "es2017", esbuildPlugins: [workspace] },
  PI_EXTENSION,
]);
