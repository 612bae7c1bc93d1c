// Stands in for Claude Code and its model: it uses whichever route the project has, and prints what it finds.
import { execFileSync, execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const question = process.argv.at(-1);
const read = (path) => (existsSync(path) ? readFileSync(path, "utf8") : "");
const lore = (...args) => execFileSync("lore", args, { encoding: "utf8" });
const server = JSON.parse(read(".mcp.json") || "{}").mcpServers?.lore;
const hook = JSON.parse(read(".claude/settings.json") || "{}").hooks?.UserPromptSubmit[0].hooks[0];

if (process.argv.includes("--write-first")) lore("note", "A guess");
if (server) {
  const params = { name: "memory_search", arguments: { query: question } };
  const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`;
  show(
    JSON.parse(execFileSync(server.command, server.args, { input, encoding: "utf8" })).result.content[0].text,
  );
} else if (hook) {
  const input = JSON.stringify({ session_id: "s", prompt: question });
  const output = execSync(hook.command, { input, encoding: "utf8" });
  show(output && JSON.parse(output).hookSpecificOutput.additionalContext);
} else if ((read("CLAUDE.md") + read("AGENTS.md")).includes("lore search")) show(lore("search", question));

function show(listing) {
  const [, id] = /\n(?:- )?([\w-]+) +—/.exec(listing) ?? [];
  if (id) console.log(lore("show", id));
}
