import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "./plugin.ts";

/** Gathers the licences of the bundled libraries into one file, since they ask to travel with the code. */
export function licences(): Plugin {
  return {
    name: "licences",
    setup(build) {
      build.initialOptions.metafile = true;
      build.onEnd(({ metafile, outputFiles }) => {
        const inputs = Object.keys(metafile?.inputs ?? {});
        const folders = new Set(
          inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
        );
        const text = [...folders]
          .sort()
          .map(noticeOf)
          .join(`\n${"-".repeat(72)}\n`);
        const path = join(build.initialOptions.outdir ?? "dist", "THIRD-PARTY.txt");
        outputFiles?.push({ path, text, contents: Buffer.from(text), hash: "" });
      });
    },
  };
}

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8") : ""}`;
}
