import { AGENTS, type Change } from "@lore/agents";
import { MODES } from "./modes.ts";

/** From this many lines on, a text that several files get is shown once. */
const LONG = 8;

export function describeChange({ action, path, detail }: Change): string {
  return `${action} ${path}  (${detail})`;
}

/** Each change with its lines. */
export function describeInFull(changes: readonly Change[]): string[] {
  const shown = new Map<string, string>();
  return changes.flatMap((change) => {
    const { path, lines = [] } = change;
    const text = lines.map((line) => line.replace(/^ *\d+/, "")).join("\n");
    const twin = lines.length < LONG ? undefined : shown.get(text);
    if (twin === undefined) shown.set(text, path);
    return [describeChange(change), ...(twin === undefined ? lines : [`     the same lines as in ${twin}`])];
  });
}

export function manualSteps(block: string): string[] {
  const row = (command: string, meaning: string) => `  ${command.padEnd(44)}${meaning}`;
  return [
    `No agent was connected. Paste ${block} into an agent's instructions, or run:`,
    row("lore init --agent ID", "in this repository"),
    row("lore init --agent ID --scope global", "on the whole machine"),
    `  The ids are ${AGENTS.map(({ id }) => id).join(", ")}.`,
    "To choose where the pages live:",
    ...Object.entries(MODES).map(([mode, meaning]) => row(`lore init --mode ${mode} --yes`, meaning)),
  ];
}
