import { type InitResult, initStore, LoreError, type LoreOptions, type StoreMode } from "@lore/node";
import { type BaseContext, Command, Option } from "clipanion";
import { describeChange, isMode, MODES } from "./modes.ts";

/** What this command needs of the app that mounts it. */
interface InitContext extends BaseContext {
  terminal: { readonly isInteractive: boolean };
  options: LoreOptions;
  version: string;
}

export class InitCommand extends Command<InitContext> {
  static override paths = [["init"]];
  static override usage = Command.Usage({
    description: "Choose where the pages live",
    details: `
      It is optional: the first write creates a gitignored store. On a terminal it asks before it
      changes anything. Given another mode, an existing store moves there with all its pages.
    `,
    examples: [
      ["Share the pages with the team, through git", "lore init --mode tracked --yes"],
      ["Keep them outside the repository", "lore init --mode home --yes"],
      ["Guard pushes, and merge pages by section", "lore init --git-hook --merge-driver"],
    ],
  });

  json = Option.Boolean("--json", false, { description: "Print the result as JSON" });
  mode = Option.String("--mode,--store", { description: "gitignored, tracked or home" });
  gitHook = Option.Boolean("--git-hook", false, { description: "Scan each push for secrets" });
  mergeDriver = Option.Boolean("--merge-driver", false, { description: "Have git merge pages by section" });
  yes = Option.Boolean("-y,--yes", false, { description: "Ask nothing" });
  print = Option.Boolean("--print", false, { description: "Show the changes and make none" });

  async report(): Promise<{ json: unknown; lines: string[] }> {
    const { terminal } = this.context;
    const options = { ...this.context.options, gitHook: this.gitHook, mergeDriver: this.mergeDriver };
    let mode = this.chosenMode();
    // The flags for git say all there is to ask, unless the mode is to change too.
    const isOnlyForGit = mode === undefined && (this.gitHook || this.mergeDriver);
    let isAgreed = this.yes || mode !== undefined || isOnlyForGit;
    if (terminal.isInteractive && !isOnlyForGit && !this.yes && !this.print && !this.json) {
      mode = await (await import("./wizard.ts")).askForMode(mode, options);
      isAgreed = mode !== undefined;
    }
    const isApplied = isAgreed && !this.print;
    const result = await initStore({ ...options, mode, dryRun: !isApplied });
    const changes = isAgreed || this.print ? result.changes : [];
    // The keys that concern agents are pagelore's, and say that none was connected.
    const connection = {
      version: this.context.version,
      block: null,
      line: null,
      scope: "project",
      agents: [],
      via: [],
    };
    const lines = isApplied || this.print ? describe(result, isApplied) : manualSteps();
    return { json: { ...connection, ...result, changes }, lines };
  }

  async execute(): Promise<void> {
    await this.report();
  }

  private chosenMode(): StoreMode | undefined {
    if (this.mode === undefined || isMode(this.mode)) return this.mode;
    throw new LoreError(
      "usage",
      `"${this.mode}" is not a mode`,
      `lore init --mode ${Object.keys(MODES).join("|")} --yes`,
    );
  }
}

function describe({ store, mode, changes }: InitResult, isApplied: boolean): string[] {
  const state = mode === null ? `the store is ${store}` : `the store is ${mode}, in ${store}`;
  if (changes.length === 0) return [`nothing to change: ${state}`];
  return [...changes.map(describeChange), isApplied ? state : "nothing was changed"];
}

function manualSteps(): string[] {
  const choices = Object.entries(MODES).map(
    ([mode, meaning]) => `  ${`lore init --mode ${mode} --yes`.padEnd(36)}${meaning}`,
  );
  return ["Nothing was changed. To choose where the pages live:", ...choices];
}
