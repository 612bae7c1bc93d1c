import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { BIN } from "./project.ts";

/** Gives this process the project's environment, for code that runs inside an agent. Only `PATH` decides whether it has a lore. */
export function enter(p, { withLore = true } = {}) {
  const bin = join(p.base, "bin");
  mkdirSync(bin, { recursive: true });
  if (withLore) {
    writeFileSync(join(bin, "lore"), `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`, {
      mode: 0o755,
    });
    writeFileSync(join(bin, "lore.cmd"), `@"${process.execPath}" "${BIN}" %*\r\n`);
  }
  const PATH = withLore ? `${bin}${delimiter}${process.env.PATH}` : bin;
  for (const name of Object.keys(process.env))
    if (/^(?:LORE|PROJECT_MEMORY)_/.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries({ ...p.env, PATH })) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}
