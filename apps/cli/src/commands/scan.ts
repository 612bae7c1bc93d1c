import { scanSecrets } from "@lore/node";
import { Command, Option } from "clipanion";
import { type Report, StoreCommand } from "../command.ts";

const FIX =
  'FIX: revoke each secret and take it out; for a false alarm, add lore:allow-secret to the line, or a pattern to "secretAllow" in .lore.json';

export class ScanCommand extends StoreCommand {
  static override paths = [["scan"]];
  static override usage = Command.Usage({
    description: "Look for secrets in the store, or in any files",
    details: "Findings are redacted, and make the exit code 1.",
    examples: [
      ["The store, with its archive", "lore scan"],
      ["Files and folders", "lore scan docs README.md"],
    ],
  });

  targets = Option.Rest({ name: "PATH" });
  quiet = Option.Boolean("--quiet", false, { description: "Print the findings, and no summary" });

  async report(): Promise<Report> {
    const result = await scanSecrets({ ...this.options, paths: this.targets });
    const { findings, scanned } = result;
    const summary = `${counted(findings.length, "likely secret")} in ${counted(scanned, "file")}`;
    return {
      json: result,
      lines: findings.map(({ path, line, kind, redacted }) => `${path}:${line} ${kind} ${redacted}`),
      notes: this.quiet ? [] : [summary, ...(findings.length > 0 ? [FIX] : [])],
      exitCode: findings.length > 0 ? 1 : 0,
    };
  }
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
