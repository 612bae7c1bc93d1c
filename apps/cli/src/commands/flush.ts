import { flushFacts, type Scope } from "@lore/node";
import { Command, Option } from "clipanion";
import { type Report, ScopedCommand } from "../command.ts";

export class FlushCommand extends ScopedCommand {
  static override paths = [["flush"]];
  static override usage = Command.Usage({
    description: "Validate and commit the staged facts",
    details: "It exits 1 if it rejects one. A rejected fact stays in the queue's file, and is reported once.",
    examples: [
      ["Review the queue", "lore flush --dry-run"],
      ["Commit it", "lore flush"],
    ],
  });

  dryRun = Option.Boolean("--dry-run", false, { description: "List the queue and change nothing" });

  async report(): Promise<Report> {
    const { dryRun } = this;
    const result = await flushFacts({ ...this.options, dryRun });
    const line = (verb: string, { scope, text }: { scope: Scope; text: string }) =>
      `${verb}${scope === "global" ? " [global]" : ""}: ${text}`;
    const lines = [
      ...result.committed.map((fact) => line(dryRun ? "would commit" : "committed", fact)),
      ...result.known.map((fact) => line("already there", fact)),
      ...result.archived.map((fact) => line(`${dryRun ? "would archive" : "archived"} to the journal`, fact)),
      ...result.rejected.flatMap((fact) => [
        line(dryRun ? "would reject" : "rejected", fact),
        `  ${fact.reason} [${fact.code}]`,
        ...(dryRun ? [] : [`  its words are kept in ${fact.path}`]),
      ]),
    ];
    return {
      json: result,
      lines: lines.length > 0 ? lines : ["nothing is staged"],
      notes: dryRun ? ["dry run: nothing was written"] : [],
      exitCode: result.rejected.length > 0 && !dryRun ? 1 : 0,
    };
  }
}
