import { COMMANDS } from "./catalogue.ts";
import { run } from "./run.ts";
import { processTerminal } from "./terminal.ts";

run(process.argv.slice(2), processTerminal(), COMMANDS).then((exitCode) => {
  process.exitCode = exitCode;
});
