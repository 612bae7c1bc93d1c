import { cancel, confirm, log, outro } from "@clack/prompts";
import type { Outcome } from "@lore/agents";
import { printable } from "@lore/core/internal";
import { describeInFull } from "./describe.ts";

/** Shows the exact files and lines, and returns whether to go on. */
export async function confirmChanges({ changes, notes }: Outcome): Promise<boolean> {
  if (changes.length === 0) return true;
  log.step(["Changes", ...describeInFull(changes)].map(printable).join("\n"));
  for (const note of notes) log.warn(printable(note));
  const isAgreed = (await confirm({ message: "Make these changes?" })) === true;
  if (isAgreed) outro();
  else decline();
  return isAgreed;
}

export function decline(): void {
  cancel("Nothing was changed.");
}
