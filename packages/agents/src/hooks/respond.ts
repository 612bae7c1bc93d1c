import type { LoreOptions } from "@lore/node";
import { readBrief } from "@lore/node";
import type { HookInput } from "./dialect.ts";

/** What the model should be told at an event, if anything. */
export async function respond(input: HookInput, options: LoreOptions): Promise<string | undefined> {
  if (input.event !== "start") return undefined;
  return (await readBrief({ ...options, cwd: input.cwd ?? options.cwd })).text || undefined;
}
