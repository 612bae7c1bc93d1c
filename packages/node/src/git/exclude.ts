import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../files/attempt.ts";
import { pathWithin } from "../files/paths.ts";
import { ensureLines, readPlainFile } from "../files/plain-file.ts";
import type { Checkout } from "./checkout.ts";

/** Hides a path from git in this clone alone, on every branch, with no change to a tracked file. */
export function exclude(checkout: Checkout, path: string): void {
  const pattern = patternOf(checkout, path);
  attempt(() => mkdirSync(join(checkout.commonDir, "info")));
  if (pattern) ensureLines(excludeFile(checkout), [pattern]);
}

/** The exclude file's text without the line for `path`, if it has that line. */
export function withoutExclusion(checkout: Checkout, path: string): string | undefined {
  const lines = readPlainFile(excludeFile(checkout))?.toString().split("\n") ?? [];
  const kept = lines.filter((line) => line.trimEnd() !== patternOf(checkout, path));
  return kept.length < lines.length ? kept.join("\n") : undefined;
}

export function excludeFile(checkout: Checkout): string {
  return join(checkout.commonDir, "info", "exclude");
}

function patternOf(checkout: Checkout, path: string): string | undefined {
  const below = pathWithin(checkout.root, path) ?? pathWithin(checkout.main, path);
  return below && !below.includes("\n") ? `/${below.replace(/[\\*?[]/g, "\\$&")}` : undefined;
}
