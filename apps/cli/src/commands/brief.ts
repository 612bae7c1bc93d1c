import { type BriefResult, readBrief } from "@lore/node";
import { Command, Option } from "clipanion";
import { type Report, ScopedCommand } from "../command.ts";

const MOST_FAULTS = 10;

export class BriefCommand extends ScopedCommand {
  static override paths = [["brief"]];
  static override usage = Command.Usage({
    description: "Print what an agent should load first, within a budget",
    details: `
      It has the facts of both scopes, the latest journal entries, and pointers to current pages, first
      those that cite files changed in the working tree. Rules and pinned facts are seated first.
    `,
    examples: [
      ["At the start of a task", "lore brief"],
      ["Why each item is there, or is not", "lore brief --budget 500 --explain"],
    ],
  });

  budget = Option.String("--budget", { description: "Tokens at most (default: maxMemoryTokens, 2000)" });
  explain = Option.Boolean("--explain", false, { description: "Show the page table instead of the brief" });

  async report(): Promise<Report> {
    const budget = this.budget === undefined ? undefined : Number(this.budget);
    const brief = await readBrief({ ...this.options, budget, explain: this.explain });
    if (!brief.enabled)
      return { json: brief, notes: ['lore is turned off, by LORE_DISABLE or "enabled": false'] };
    const output = this.explain
      ? { lines: (await import("../render/page-table.ts")).pageTable(brief) }
      : { raw: brief.text };
    return { json: brief, ...output, notes: describeFaults(brief) };
  }
}

function describeFaults({ faults }: BriefResult): string[] {
  const more = faults.length - MOST_FAULTS;
  return [
    ...faults.slice(0, MOST_FAULTS).map(({ type, message }) => `fault: ${message} [${type}]`),
    ...(more > 0 ? [`and ${more} more: lore trace --faults`] : []),
  ];
}
