import { confirm, isCancel, note, select } from "@clack/prompts";
import { type InitOptions, initStore, type StoreMode } from "@lore/node";
import { describeChange, isMode, MODES } from "./modes.ts";

/** Asks for the mode unless it is given, shows what would change, and returns the mode if the user agrees. */
export async function askForMode(
  given: StoreMode | undefined,
  options: InitOptions,
): Promise<StoreMode | undefined> {
  const preview = (mode?: StoreMode) => initStore({ ...options, onNotice: undefined, mode, dryRun: true });
  const mode =
    given ??
    (await select({
      message: "Where should the pages live?",
      options: Object.entries(MODES).map(([value, hint]) => ({ value, hint })),
      initialValue: (await preview()).mode ?? "gitignored",
    }));
  if (isCancel(mode) || !isMode(mode)) return undefined;
  const { changes } = await preview(mode);
  if (changes.length === 0) return mode;
  note(changes.map(describeChange).join("\n"), "Changes");
  return (await confirm({ message: "Make these changes?" })) === true ? mode : undefined;
}
