import { resolve } from "node:path";
import { defineConfig } from "tsup";
import { commonJsChunks } from "./bundling/common-js-chunks.ts";
import { directImports } from "./bundling/direct-imports.ts";
import { licences } from "./bundling/licences.ts";
import { quietClipanion } from "./bundling/quiet-clipanion.ts";

const shared = { platform: "node", removeNodeProtocol: false, outExtension: () => ({ js: ".cjs" }) } as const;

export default defineConfig([
  {
    ...shared,
    entry: ["src/main.ts"],
    target: "node20",
    format: "esm",
    // Each command loads only its own code.
    splitting: true,
    clean: ["!lore.cjs"],
    esbuildPlugins: [
      directImports({
        "@lore/core": resolve("../../packages/core/src/index.ts"),
        "@lore/core/internal": resolve("../../packages/core/src/internal.ts"),
        "@lore/node": resolve("../../packages/node/src/index.ts"),
      }),
      quietClipanion(),
      commonJsChunks(),
      licences(),
    ],
  },
  // Old syntax, so that an old Node gets as far as the message that tells it so.
  { ...shared, entry: ["src/lore.ts"], format: "cjs", target: "es2017", external: ["./main.cjs"] },
]);
