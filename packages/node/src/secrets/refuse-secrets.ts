import { LoreError } from "@lore/core";
import { nameSome, type SecretFinding, splitLines, type WriteRequest } from "@lore/core/internal";
import type { Context } from "../settings/context.ts";
import { findSecrets } from "./find-secrets.ts";

const MOST_NAMED = 5;
export const SECRET_FIX =
  'name where the secret is kept instead, then run this again; for a false alarm, add lore:allow-secret to the line, or a pattern to "secretAllow" in .lore.json';

/** Only what the request adds is read, so a secret that the page has never blocks its own removal. */
export async function refuseSecretsInWrite(
  request: WriteRequest,
  root: string | undefined,
  context: Context,
): Promise<void> {
  const { slug, title, kind, body, sources, tags, supersedes } = request;
  const fields = Object.entries({ body, slug, title, kind, sources, tags, supersedes });
  const texts = fields.map(([, value]) => [value ?? []].flat().join("\n"));
  const found = await findSecrets(texts, root, context);
  refuse(fields.flatMap(([field], at) => found[at]?.map((finding) => describe(finding, field)) ?? []));
}

/** Lines that the page had before the edit are passed over. */
export async function refuseSecretsInEdit(
  before: string,
  edited: string,
  root: string | undefined,
  context: Context,
): Promise<void> {
  const [found = []] = await findSecrets([edited], root, context);
  const [old, lines] = [new Set(splitLines(before)), splitLines(edited)];
  refuse(
    found.filter(({ line }) => !old.has(lines[line - 1] ?? "")).map((finding) => describe(finding, "page")),
  );
}

function describe({ kind, line }: SecretFinding, field: string): string {
  return `${kind} at line ${line} of the ${field}`;
}

function refuse(places: readonly string[]): void {
  if (places.length === 0) return;
  throw new LoreError(
    "secret_found",
    `a likely secret was found (${nameSome(places, MOST_NAMED)})`,
    SECRET_FIX,
  );
}
