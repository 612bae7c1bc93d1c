import { defineConfig } from "tsup";

/** The build of a published library: ES modules with declarations, dependencies left external. */
export function libraryConfig(...entry: string[]) {
  return defineConfig({ entry, format: "esm", target: "es2023", dts: true, clean: true });
}
