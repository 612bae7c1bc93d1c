import { linkSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { machine, PAGELORE_FENCE } from "../../../test/support/connected.ts";
import { isWindows } from "../../../test/support/project.ts";

const SKILL = ".agents/skills/lore-capture/SKILL.md";
const REWRITERS = [
  [["init", "--agent", "codex", "--agent", "opencode", "--via", "file", "--via", "hooks", "--skills"]],
  [["doctor", "--fix"]],
  [["uninstall"]],
];

const edit = (p, name, change) => p.put({ [name]: change(p.read(name)) });
const copyNamedIn = ({ stdout }) => readFileSync(/\S+[\\/]kept[\\/]\S+/.exec(stdout)[0], "utf8");

describe("what the user wrote", () => {
  it.each(REWRITERS)("in a skill or a plugin stays through %j, which says so", (args) => {
    const p = machine();
    p.init("--agent", "opencode", "--via", "hooks", "--skills");
    const names = [SKILL, ".opencode/plugins/lore.js"];
    for (const name of names) edit(p, name, (text) => `${text}// our own step\n`);
    const edited = names.map(p.read);
    const { stdout } = p.lore(args);
    expect(names.map(p.read)).toEqual(edited);
    for (const name of names) expect(stdout).toContain(`${p.path(name)} has edits of yours`);
  });

  it.each(REWRITERS)("inside the fence is copied by %j, which names the copy", (args) => {
    const p = machine();
    p.init("--agent", "codex");
    edit(p, "AGENTS.md", (text) => text.replace("**Read**", "MY OWN RULE\n**Read**"));
    expect(copyNamedIn(p.lore(args))).toContain("MY OWN RULE");
  });

  it("in pagelore's fence, or in an entry that init added, is copied too", () => {
    const p = machine({ "AGENTS.md": PAGELORE_FENCE });
    expect(copyNamedIn(p.lore(["init", "--agent", "codex", "--via", "file", "--via", "mcp"]))).toContain(
      "old text",
    );
    edit(p, ".codex/config.toml", (text) => `${text}# slow here\nstartup_timeout_sec = 30\n`);
    expect(copyNamedIn(p.lore(["uninstall"]))).toContain("# slow here\nstartup_timeout_sec = 30");
  });

  it("is not made up by a checkout that changes line endings", () => {
    const p = machine();
    const before = p.snapshot();
    p.init("--agent", "codex", "--skills");
    for (const name of [SKILL, "AGENTS.md"]) edit(p, name, (text) => text.replaceAll("\n", "\r\n"));
    p.lore(["uninstall"]);
    expect(p.snapshot()).toEqual(before);
  });

  it("stays in an AGENTS.md that quotes a file of lore's", () => {
    const p = machine({ "AGENTS.md": "Precious\n" });
    p.init("--agent", "codex", "--skills");
    const skill = p.read(SKILL);
    edit(p, "AGENTS.md", (text) => text + skill);
    p.lore(["uninstall"]);
    expect(p.read("AGENTS.md")).toBe(`Precious\n${skill}`);
  });

  it.each([".mcp.json", "~/.claude.json"])("as a server in %s stays", (name) => {
    const text = '{"mcpServers":{"lore":{"command":"lore","args":["mcp"],"env":{"LORE_DIR":"/notes"}}}}';
    const p = machine({ [name]: text });
    p.init("--agent", "claude", "--via", "mcp");
    expect(p.lore(["uninstall"]).stdout).toContain(`${p.path(name)} is not as lore init writes it`);
    expect(p.read(name)).toBe(text);
  });

  it("as a settings file of their own is not deleted without a record of creating it", () => {
    const p = machine({
      "~/.claude.json": '{"mcpServers":{"lore":{"type":"stdio","command":"lore","args":["mcp"]}}}',
    });
    p.lore(["uninstall"]);
    expect(p.read("~/.claude.json")).toBe("{}");
  });

  it.skipIf(isWindows).each([
    [".git/hooks/pre-push", {}],
    [".git/lore/hooks/pre-push", { ".git/hooks/pre-push": "#!/bin/sh\n" }],
  ])("in %s stays", (name, files) => {
    const p = machine(files);
    p.init("--git-hook");
    edit(p, name, (text) => text.replace("blocked=0", "npm test || exit 1\nblocked=0"));
    const edited = p.read(name);
    expect(p.lore(["uninstall"]).stdout).toContain(`${p.path(name)} has edits of yours`);
    expect(p.read(name)).toBe(edited);
  });

  it.each([
    '{"mcpServers":{"db":{"env":{"PW":"hunter2"}}}}',
    '{\n  "mcpServers": {\n    "db": {"env": {"PW": "hunter2"}}\n  }\n}\n',
    '{\n  "mcpServers": {}, "pw": "hunter2"\n}\n',
  ])("in %j is not shown in a preview", (text) => {
    const p = machine({ ".mcp.json": text });
    for (const args of [["init", "--agent", "claude", "--via", "mcp"], ["uninstall"]]) {
      const { stdout } = p.lore([...args, "--print"]);
      expect(stdout).toMatch(/"command": ?"lore"/);
      expect(stdout).not.toContain("hunter2");
      p.lore(args);
    }
  });
});

describe("an awkward file", () => {
  it.each([
    [".claude/settings.json", '{"hooks":{},"model":"x","hooks":{"Stop":[]}}', ["--via", "hooks"]],
    ["CLAUDE.md", "a\n```\nopen\n", []],
  ])("%s as %j is edited once, and given back", (name, text, flags) => {
    const p = machine({ [name]: text });
    p.init("--agent", "claude", ...flags);
    const more = name.endsWith(".md") ? "\n```sh\nmake\n```\n" : "";
    edit(p, name, (now) => now + more);
    expect(p.json(["init", "--agent", "claude", ...flags]).changes).toEqual([]);
    p.lore(["uninstall"]);
    expect(p.read(name)).toBe(text + more);
  });

  it.each([[{}], [{ "AGENTS.md": "Team rules\n" }]])(
    "CLAUDE.md of lore's does not hide a later AGENTS.md, given %j",
    (files) => {
      const [atOnce, inTurn] = [machine(files), machine()];
      atOnce.init("--agent", "claude", "--agent", "codex");
      inTurn.init("--agent", "claude");
      inTurn.put(files);
      inTurn.init("--agent", "codex");
      for (const name of ["CLAUDE.md", "AGENTS.md"]) expect(inTurn.read(name)).toBe(atOnce.read(name));
    },
  );
});

describe.skipIf(isWindows)("a link", () => {
  it.each(["package.json", "requirements.txt", "Makefile", ".memory/rules.md", "docs/adr/1.md", "wiki/a.md"])(
    "from AGENTS.md to %s is refused",
    (target) => {
      const p = machine({ [target]: "Mine\n", ".lore.json": '{"include": ["wiki"]}' });
      symlinkSync(target, p.path("AGENTS.md"));
      const before = p.snapshot();
      for (const args of [["--agent", "codex"], ["--agent", "claude"], ["."]])
        expect(p.json(["init", ...args]).error.code).toBe("file_unusable");
      expect(p.snapshot()).toEqual(before);
    },
  );

  it.each(["docs/ai-rules.md", "CONTRIBUTING.md", ".cursorrules"])(
    "from CLAUDE.md to %s is followed",
    (target) => {
      const p = machine({ [target]: "Mine\n" });
      symlinkSync(target, p.path("CLAUDE.md"));
      p.init("--agent", "claude");
      expect(p.blocksIn(target)).toBe(1);
    },
  );

  it("that uninstall leaves dangling is named", () => {
    const p = machine();
    p.init("--agent", "codex");
    symlinkSync("AGENTS.md", p.path("CLAUDE.md"));
    expect(p.json(["uninstall"]).notes).toEqual([expect.stringContaining(`${p.path("CLAUDE.md")} links to`)]);
  });

  it("that is hard stays one file, with one block", () => {
    const p = machine({ "AGENTS.md": "Rules\n" });
    linkSync(p.path("AGENTS.md"), p.path("CLAUDE.md"));
    p.init("--agent", "claude", "--agent", "codex");
    expect(p.blocksIn("CLAUDE.md")).toBe(1);
    p.lore(["uninstall"]);
    expect([p.read("CLAUDE.md"), statSync(p.path("CLAUDE.md")).nlink]).toEqual(["Rules\n", 2]);
  });
});
