import { LoreError } from "@lore/node";
import { checkPush, type PrePushResult } from "@lore/node/internal";
import { Command, Option } from "clipanion";
import { type Report, StoreCommand } from "../command.ts";

export class HookCommand extends StoreCommand {
  static override paths = [["hook"]];
  static override usage = Command.Usage({
    description: "Handle an event; git's hook calls it",
    details: `
      The event pre-push takes git's arguments and input. It exits 1 if a commit being pushed adds a
      likely secret to the store, unless LORE_SCAN_BLOCK=0.
    `,
    examples: [
      ["Have git call it", "lore init --git-hook"],
      ["Call it from a pre-push hook of your own", 'lore hook pre-push -- "$@"'],
    ],
  });

  event = Option.String({ name: "EVENT" });
  args = Option.Rest({ name: "ARGUMENT" });

  async report(): Promise<Report> {
    if (this.event !== "pre-push")
      throw new LoreError("usage", `there is no event "${this.event}"`, "lore hook --help");
    const { terminal } = this.context;
    const refs = terminal.isInteractive ? "" : new TextDecoder().decode(await terminal.readInput());
    const result = await checkPush({ ...this.options, remote: this.args[0], refs });
    return { json: result, notes: describeSecrets(result), exitCode: result.blocked ? 1 : 0 };
  }
}

function describeSecrets({ secrets, blocked }: PrePushResult): string[] {
  if (secrets.length === 0) return [];
  const found = secrets.map(
    ({ commit, path, line, kind, redacted }) =>
      `${commit.slice(0, 10)} ${path}:${line}  ${kind}  ${redacted}`,
  );
  if (!blocked) return [...found, "warning: likely secrets are being pushed, since LORE_SCAN_BLOCK=0"];
  return [
    ...found,
    "REJECTED: this push would publish a likely secret",
    "FIX: take it out of the commit itself, with git rebase -i; for a false alarm, LORE_SCAN_BLOCK=0 git push",
  ];
}
