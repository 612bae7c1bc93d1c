import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface ToolCall {
  name: string;
  /** Text is for a tool that takes no JSON. */
  input: object | string;
  namespace?: string;
}

/** The events that stream one reply: a call, or else a closing text. */
export type Protocol = (call: ToolCall | undefined, id: string) => unknown[];

/** Plays the calls in order, then only says "done". `requests` gathers the bodies that offered tools. */
export async function startModel(protocol: Protocol, script: readonly ToolCall[]) {
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    // A request for a title or a summary offers none, and is no step of the script.
    const call = /"tools":\s*\[\s*\{/.test(body) ? script[requests.push(body) - 1] : undefined;
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of protocol(call, `call_${requests.length}`))
      response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, requests, close: () => server.close().closeAllConnections() };
}

export const chatCompletions: Protocol = (call, id) => {
  const called = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const said = called
    ? { tool_calls: [{ index: 0, id, type: "function", function: called }] }
    : { content: "done" };
  return [
    { choices: [{ index: 0, delta: { role: "assistant", ...said } }] },
    { choices: [{ index: 0, delta: {}, finish_reason: call ? "tool_calls" : "stop" }] },
    "[DONE]",
  ];
};
