/**
 * JavaScript for the head of a generated plugin. `runLore` gives lore's output, or "" whatever went wrong.
 * Windows needs a shell for npm's shim, and that shell looks in its working folder first: so never the project's.
 */
export const RUN_LORE = `import { execFile } from "node:child_process";
import { homedir } from "node:os";

function runLore(args, input = "") {
  return new Promise((resolve) => {
    const options = { cwd: homedir(), shell: process.platform === "win32", windowsHide: true, timeout: 10000 };
    const child = execFile("lore", args, options, (error, stdout) => resolve(error ? "" : stdout.trim()));
    child.stdin.on("error", () => {}).end(input);
  }).catch(() => "");
}`;
