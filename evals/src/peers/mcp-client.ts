import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

export interface ToolResult {
  content: { text?: string }[];
  isError?: boolean;
}

export interface McpClient {
  /** Rejects if the server is gone or refuses the request. A tool's own failure is in the result. */
  callTool(name: string, args: object): Promise<ToolResult>;
  close(): Promise<void>;
}

interface Reply {
  result?: unknown;
  error?: { message: string };
}

type Place = { cwd: string; env: NodeJS.ProcessEnv };

/** Starts a program that serves MCP over stdio, and connects to it. */
export async function connectToMcp(program: string, args: string[], place: Place): Promise<McpClient> {
  const { send, request, close } = startJsonRpc(program, args, place);
  const clientInfo = { name: "lore-evals", version: "0" };
  try {
    await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  } catch (error) {
    await close();
    throw error;
  }
  send({ method: "notifications/initialized" });
  return {
    callTool: async (name, args) => (await request("tools/call", { name, arguments: args })) as ToolResult,
    close,
  };
}

function startJsonRpc(program: string, args: string[], place: Place) {
  const server = spawn(program, args, place);
  const waiting = new Map<number, (reply: Reply) => void>();
  let lastId = 0;
  let lastWords = "";
  let ending: Reply | undefined;

  const remember = (text: unknown) => {
    lastWords = `${lastWords}${text}`.slice(-2000);
  };
  server.on("error", remember);
  server.stdin.on("error", remember);
  server.stderr.on("data", remember);
  createInterface({ input: server.stdout }).on("line", (line) => {
    const message = line.startsWith("{") ? JSON.parse(line) : undefined;
    if (!message || message.method) return;
    waiting.get(message.id)?.(message);
    waiting.delete(message.id);
  });
  const closed = new Promise<void>((resolve) => {
    server.on("close", () => {
      ending = { error: { message: `the server ended\n${lastWords}` } };
      for (const answer of waiting.values()) answer(ending);
      resolve();
    });
  });

  const send = (message: object) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const ask = (method: string, params: object) =>
    new Promise<Reply>((answer) => {
      waiting.set(++lastId, answer);
      send({ id: lastId, method, params });
    });
  const request = async (method: string, params: object) => {
    const { result, error } = ending ?? (await ask(method, params));
    if (error) throw new Error(`${program}, ${method}: ${error.message}`);
    return result;
  };
  const close = async () => {
    server.stdin.end();
    const timer = setTimeout(() => server.kill("SIGKILL"), 10_000);
    await closed;
    clearTimeout(timer);
  };
  return { send, request, close };
}
