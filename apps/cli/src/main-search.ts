// Search runs many times a task, so it has a bundle without the other commands' code.
import { SearchCommand } from "./commands/search.ts";
import { run } from "./run.ts";
import { processTerminal } from "./terminal.ts";

run(process.argv.slice(2), processTerminal(), new Map([["search", async () => SearchCommand]])).then(
  (exitCode) => {
    process.exitCode = exitCode;
  },
);
