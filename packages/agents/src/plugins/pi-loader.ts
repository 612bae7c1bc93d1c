import { RUN_LORE } from "./run-lore.ts";

/** A file for pi's `extensions/`. It names no path, so it can be committed, and it outlives an upgrade. */
export const PI_LOADER = `// It loads the extension of the lore on PATH, if there is one.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
${RUN_LORE}

export default async function (pi) {
  const file = await runLore(["version", "--json"])
    .then((output) => join(JSON.parse(output).folder, "pi-extension.cjs"))
    .catch(() => "");
  if (existsSync(file)) createRequire(file)(file)(pi);
}
`;
