import { LoreError } from "@lore/core";
import { type FactRequest, oneLine, redact } from "@lore/core/internal";
import type { Context } from "../settings/context.ts";
import { type Store, settingsRootOf } from "../store/store.ts";
import { findSecrets } from "./find-secrets.ts";
import { SECRET_FIX } from "./refuse-secrets.ts";

/** Why each fact or note is refused, if it is. It is read as typed, and as the one line that it becomes. */
export async function secretFaults(
  requests: readonly FactRequest[],
  store: Store,
  context: Context,
): Promise<(string | undefined)[]> {
  const texts = requests.map(({ text, topic = "" }) => [text, oneLine(text), topic].join("\n"));
  const found = await findSecrets(texts, settingsRootOf(store), context);
  return found.map(([first]) => first && `a likely secret was found (${first.kind})`);
}

export async function refuseSecretsInLine(
  request: FactRequest,
  store: Store,
  context: Context,
): Promise<void> {
  const [fault] = await secretFaults([request], store, context);
  if (fault) throw new LoreError("secret_found", fault, SECRET_FIX);
}

/** A text whose secret cannot be masked, since only the larger set of rules knows it, is withheld whole. */
export async function withoutSecrets(
  texts: readonly string[],
  store: Store,
  context: Context,
): Promise<string[]> {
  const found = await findSecrets([...texts, ...texts.map(redact)], settingsRootOf(store), context);
  return texts.map((text, at) => {
    if (!found[at]?.length) return text;
    const [left] = found[texts.length + at] ?? [];
    return left ? `**** (withheld: ${left.kind})` : redact(text);
  });
}
