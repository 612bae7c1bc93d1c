import { SOURCE_TEXT } from "../agents/project.ts";
import type { Client } from "./client.ts";
import type { ToolCall } from "./scripted-model.ts";

export const PROMPT = "How many seconds is the payment webhook retry delay, and why?";
export const FACT = "Invoices are numbered by the ledger";
export const EDITED = "src/export.ts";

// Each of these reaches the model in one way only. The brief names pages too, but not by their paths.
const BLOCK = "no evidence that an answer exists";
const RECALLED = "webhook-retry-delay.md";
const CITING = "legacy-csv-export.md";
const FOUND = "retried after 47 seconds";
const NUDGE = "nothing was recorded";

export interface Run {
  /** The bodies of the requests that the model got, in order. */
  requests: string[];
  isEdited: boolean;
}

interface Scenario {
  script(client: Client): ToolCall[];
  checks: Record<string, (run: Run) => boolean>;
}

const edit = (client: Client) => client.edit(EDITED, SOURCE_TEXT.trim(), "export const ready = true;");

/** One for each route of `lore init --via`, and one with nothing connected. */
export const SCENARIOS: Record<string, Scenario> = {
  file: {
    script: (client) => [client.shell("lore brief"), client.shell("lore search webhook retried seconds")],
    checks: { block: arrives(BLOCK, 0), "lore brief": arrives(FACT, 1), "lore search": arrives(FOUND, 2) },
  },
  hooks: {
    script: (client) => [edit(client)],
    checks: {
      brief: arrives(FACT, 0),
      recall: arrives(RECALLED, 0),
      edit: (run) => run.isEdited && arrives(CITING, 1)(run),
      "one nudge": (run) => run.requests.length === 3 && arrives(NUDGE, 2)(run),
    },
  },
  mcp: {
    script: (client) => [
      ...(client.findTools ? [client.findTools] : []),
      client.mcp("memory_search", { query: ["webhook retried", "seconds"] }),
    ],
    checks: {
      instructions: (run) => beforeTheCall(run).includes(BLOCK),
      tools: (run) => beforeTheCall(run).includes("memory_write"),
      memory_search: (run) => arrives(FOUND, run.requests.length - 1)(run),
    },
  },
  none: {
    script: (client) => [edit(client)],
    checks: {
      "nothing arrives": ({ requests, isEdited }) =>
        isEdited &&
        ![BLOCK, FACT, RECALLED, CITING, FOUND, NUDGE].some((text) => requests.join().includes(text)),
    },
  },
};

/** The text is in that request exactly once, and in none before it. */
function arrives(text: string, at: number): (run: Run) => boolean {
  return ({ requests }) =>
    requests.findIndex((body) => body.includes(text)) === at && requests[at]?.split(text).length === 2;
}

function beforeTheCall({ requests }: Run): string {
  return requests.at(-2) ?? "";
}
