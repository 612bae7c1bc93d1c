import { matchSecrets, type SecretFinding, toFindings } from "@lore/core/internal";
import type { Context } from "../settings/context.ts";
import { readSettings } from "../settings/settings.ts";
import { withAllowList } from "./allow-list.ts";
import { matchWithSecretlint } from "./secretlint.ts";

/** The likely secrets of each text, less those that a line's marker or the project's settings exempt. */
export async function findSecrets(
  texts: readonly string[],
  root: string | undefined,
  context: Context,
): Promise<SecretFinding[][]> {
  const { secretAllow } = readSettings(root, context);
  const ofPreset = await matchWithSecretlint(texts);
  const matched = texts.map((text, at) => ({
    text,
    matches: [...matchSecrets(text), ...(ofPreset[at] ?? [])],
  }));
  return withAllowList(secretAllow, (allows) =>
    matched.map(({ text, matches }) => toFindings(text, matches, allows)),
  );
}
