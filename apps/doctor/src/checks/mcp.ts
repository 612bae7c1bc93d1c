import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { type Finding, fault, ok, type Subject, warning } from "../finding.ts";
import { inProbeProject, loreOnPath, PATIENCE_MS, type Surroundings } from "../probe.ts";

const TOOLS = ["memory_search", "memory_write"];

export async function checkMcp({ context, survey, version }: Subject): Promise<Finding[]> {
  const installed = survey.features.filter(({ feature, turnedOff }) => feature === "mcp" && !turnedOff);
  if (installed.length === 0) return [];
  // Agents share a file, and the first of them stands for all.
  const entries = installed
    .filter(({ path }, at) => installed.findIndex((other) => other.path === path) === at)
    .map(({ agent, path, hasOwnPath }) =>
      // A repository may have supplied that environment, so it is never tried.
      hasOwnPath
        ? warning(
            `mcp:${agent.id}`,
            `${path} starts lore mcp with a PATH of its own, which was not tried`,
            "see that lore and node are on that PATH, or delete it from the entry",
          )
        : ok(`mcp:${agent.id}`, `${path} names lore mcp`),
    );
  const tools =
    loreOnPath(context) &&
    (await inProbeProject(context, (surroundings) => listTools(surroundings, version)));
  if (tools && TOOLS.every((name) => tools.includes(name)))
    return [...entries, ok("mcp:handshake", `lore mcp offers ${tools.join(", ")}`)];
  const detail = tools ? `lore mcp does not offer ${TOOLS.join(" and ")}` : "lore mcp does not answer";
  return [...entries, fault("mcp:handshake", detail, "see why: lore mcp < /dev/null")];
}

/** The names of the server's tools, or nothing if it fails, stays silent or prints anything but the protocol. */
async function listTools(surroundings: Surroundings, version: string): Promise<string[] | undefined> {
  const server = spawn("lore", ["mcp"], {
    ...surroundings,
    shell: process.platform === "win32",
    stdio: ["pipe", "pipe", "ignore"],
  });
  const lines = createInterface({ input: server.stdout });
  const giveUp = () => lines.close();
  const timer = setTimeout(giveUp, PATIENCE_MS);
  server.on("error", giveUp);
  server.stdin.on("error", giveUp);
  const send = (message: object) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  try {
    const clientInfo = { name: "lore doctor", version };
    send({
      id: 1,
      method: "initialize",
      params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo },
    });
    for await (const line of lines) {
      const { id, result } = JSON.parse(line);
      if (id === 2) return result.tools.map(({ name }: { name: string }) => name);
      if (id !== 1) continue;
      if (!result) return undefined;
      send({ method: "notifications/initialized" });
      send({ id: 2, method: "tools/list" });
    }
    return undefined;
  } catch {
    return undefined;
  } finally {
    clearTimeout(timer);
    server.stdin.destroy();
    server.stdout.destroy();
    server.kill("SIGKILL");
  }
}
