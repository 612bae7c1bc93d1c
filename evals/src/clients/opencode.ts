import { join } from "node:path";
import { put } from "../agents/project.ts";
import type { Client } from "./client.ts";
import { chatCompletions } from "./scripted-model.ts";

const version = "1.19.5";
const OFFLINE = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"];

/** `opencode run` exits on idle, before a nudge. A server stays, as it does under the terminal interface. */
const THROUGH_SERVER = `
  "$0" serve --port 4096 >"$TMPDIR/server.log" 2>&1 &
  until grep -qs listening "$TMPDIR/server.log"; do kill -0 $! || exit; sleep 0.2; done
  "$0" run --attach http://127.0.0.1:4096 "$1" && sleep 8`;

export const opencode: Client = {
  id: "opencode",
  version,
  packages: [`opencode-ai@${version}`],
  protocol: chatCompletions,
  prepare({ modules, home, url, route }) {
    const scripted = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${url}/v1`, apiKey: "none" },
      models: { m: { limit: { context: 100_000, output: 4000 } } },
    };
    const settings = { model: "scripted/m", share: "disabled", provider: { scripted } };
    put(join(home, ".config/opencode/opencode.json"), JSON.stringify(settings));
    // The package's own command is made by an install script.
    const program = join(modules, `opencode-linux-${process.arch}/bin/opencode`);
    return {
      command: route === "hooks" ? ["sh", "-c", THROUGH_SERVER, program] : [program, "run"],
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
