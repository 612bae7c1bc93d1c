import { join } from "node:path";
import { put } from "../agents/project.ts";
import type { Client } from "./client.ts";
import { chatCompletions } from "./scripted-model.ts";

const version = "1.19.5";
const OFFLINE = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"];

export const opencode: Client = {
  id: "opencode",
  version,
  packages: [`opencode-ai@${version}`],
  protocol: chatCompletions,
  prepare({ modules, home, url }) {
    const scripted = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${url}/v1`, apiKey: "none" },
      models: { m: { limit: { context: 100_000, output: 4000 } } },
    };
    const settings = { model: "scripted/m", share: "disabled", provider: { scripted } };
    put(join(home, ".config/opencode/opencode.json"), JSON.stringify(settings));
    return {
      // The package's own command is made by an install script.
      command: [join(modules, `opencode-linux-${process.arch}/bin/opencode`), "run"],
      env: {
        ...Object.fromEntries(OFFLINE.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
        npm_config_offline: "true",
      },
    };
  },
  edit: (filePath, oldString, newString) => ({ name: "edit", input: { filePath, oldString, newString } }),
  shell: (command) => ({ name: "bash", input: { command, description: "Run it" } }),
  mcp: (tool, input) => ({ name: `lore_${tool}`, input }),
};
