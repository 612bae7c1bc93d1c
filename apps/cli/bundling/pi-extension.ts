import type { Options } from "tsup";

/** pi loads the extension with no launcher, so it is one plain file. @lore/cli and @lore/pi both ship it. */
export const PI_EXTENSION: Options = {
  // @lore/cli lists @lore/pi among its dependencies, so that turbo rebuilds it when these sources change.
  entry: { "pi-extension": "../pi/src/index.ts" },
  format: "cjs",
  platform: "node",
  target: "node20",
  removeNodeProtocol: false,
  splitting: false,
  minify: true,
  // pi takes a CommonJS file's exports for the extension itself.
  footer: { js: "module.exports = module.exports.default;" },
  esbuildOptions(options) {
    options.conditions = ["lore-source"];
    options.lineLimit = 200;
  },
};
