import { spawn } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { machine } from "../../../test/support/connected.ts";

const [DOWN, SPACE, ENTER, ESCAPE] = ["\x1b[B", " ", "\r", "\x1b"];

/** Runs a command in a pseudo-terminal, and types each answer once its question is on the screen. */
async function converse(p, command, answers) {
  const line = `stty cols 160 rows 60; ${command}`;
  const child = spawn("script", ["-qec", line, "/dev/null"], {
    cwd: p.root,
    env: { ...p.env, TERM: "xterm" },
  });
  onTestFinished(() => void child.kill());
  let output = "";
  child.stdout.setEncoding("utf8").on("data", (chunk) => (output += chunk));
  const ended = new Promise((resolve) => child.on("close", resolve));
  for (const [question, ...keys] of answers) {
    await vi.waitFor(() => expect(output).toContain(question), { timeout: 60_000 });
    child.stdin.write(keys.join(""));
  }
  return { status: await ended, screen: stripVTControlCharacters(output) };
}

// The `script` of other systems takes other arguments.
describe.skipIf(process.platform !== "linux")("on a terminal", () => {
  it("the wizard asks, shows the lines, and then writes them", async () => {
    const p = machine({ "AGENTS.md": "Rules\n" });
    const { status, screen } = await converse(p, "lore init", [
      ["Where should agents use lore?", ENTER],
      ["Which agents?", DOWN, SPACE, ENTER],
      ["By which routes", DOWN, SPACE, ENTER],
      ["Where should the pages live?", DOWN, ENTER],
      ["Make these changes?", ENTER],
    ]);
    expect(status).toBe(0);
    const preview = screen.slice(0, screen.indexOf("Make these changes?"));
    expect(preview).toContain(`update ${p.path("AGENTS.md")}`);
    for (const line of p.read(".codex/hooks.json").trim().split("\n")) expect(preview).toContain(`+ ${line}`);
    expect(screen).toContain("approve each hook in /hooks");
    expect([p.blocksIn("AGENTS.md"), p.has(".memory/.tracked"), p.has("CLAUDE.md")]).toEqual([
      1,
      true,
      false,
    ]);
  });

  it("the wizard offers the usual folders", async () => {
    const p = machine({ "learnings/a.md": "# A\n", "docs/adr/1.md": "# One\n" });
    const { screen } = await converse(p, "lore init", [
      ["Where should agents", ENTER],
      ["Which agents?", ENTER],
      ["Where should the pages", ENTER],
      ["Which of these notes", DOWN, SPACE, ENTER],
      ["Make these changes?", ENTER],
    ]);
    expect(p.data(".lore.json")).toEqual({ include: ["docs/adr"] });
    expect(screen).not.toContain("does not read yet");
  });

  it("the defaults connect nothing", async () => {
    const p = machine();
    const questions = [
      "Where should agents",
      "Which agents?",
      "Where should the pages",
      "Make these changes?",
    ];
    const { status } = await converse(
      p,
      "lore init",
      questions.map((question) => [question, ENTER]),
    );
    expect(status).toBe(0);
    expect(p.git("status", "--porcelain")).toBe("");
    expect(p.lore([]).stdout).toContain("No agent is connected");
  });

  it.each([
    [
      "lore init",
      [
        ["Where should agents", DOWN, ENTER],
        ["Which agents?", SPACE, ENTER],
        ["By which routes", ESCAPE],
      ],
    ],
    ["lore init --agent claude", [["Make these changes?", "n"]]],
    ["lore init src", [["Make these changes?", ESCAPE]]],
    ["lore uninstall", [["Make these changes?", ESCAPE]]],
  ])("%s changes nothing when it is declined", async (command, answers) => {
    const p = machine();
    p.init("--agent", "gemini");
    const before = p.snapshot();
    expect(await converse(p, command, answers)).toMatchObject({
      status: 0,
      screen: expect.stringContaining("Nothing was changed."),
    });
    expect(p.snapshot()).toEqual(before);
  });
});
