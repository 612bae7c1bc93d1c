import { run } from "./run.ts";
import { processTerminal } from "./terminal.ts";

run(process.argv.slice(2), processTerminal()).then((exitCode) => {
  process.exitCode = exitCode;
});
