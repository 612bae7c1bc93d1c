import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, it } from "vitest";
import { BIN, isWindows, pageText, project } from "../../../test/support/project.ts";

const TOKEN = ["ghp", "Zx8Kq2Lm9Vb4Nc7Rt1Yw5Ud3Hs6Jf0Pa2Ge4"].join("_");
const PAGE = ".memory/a.md";

function script(path, text) {
  mkdirSync(join(path, ".."), { recursive: true });
  writeFileSync(path, text);
  chmodSync(path, 0o755);
}

/** A project with a tracked store, a bare remote, and a `lore` on PATH that a test may replace. */
function team() {
  const p = project({ ".memory/.tracked": "", [PAGE]: pageText("A", "## Why\n\nOne.") });
  const lore = join(p.base, "bin", "lore");
  script(lore, `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`);
  p.env.PATH = [join(p.base, "bin"), p.env.PATH].join(delimiter);
  const remote = join(p.base, "remote.git");
  p.git("init", "-q", "--bare", remote);
  p.git("remote", "add", "origin", remote);
  const run = (args, { env, cwd = p.root } = {}) =>
    spawnSync("git", args, { cwd, env: { ...p.env, ...env }, encoding: "utf8" });
  return {
    ...p,
    remote,
    run,
    push: (...args) => run(["push", "origin", ...args]),
    replaceLore: (text) => script(lore, `#!/bin/sh\n${text}\n`),
    /** A PATH with the system's tools alone. */
    withoutLore: { env: { PATH: "/usr/bin:/bin" } },
    change(edit, path = PAGE) {
      p.put({ [path]: edit(p.has(path) ? p.read(path) : "") });
      p.commit();
    },
  };
}

function diverge(p, ours, theirs) {
  p.commit();
  p.git("checkout", "-q", "-b", "other");
  p.change(theirs);
  p.git("checkout", "-q", "main");
  p.change(ours);
}

const append = (line) => (text) => `${text}\n${line}\n`;
const leak = append(`token ${TOKEN}`);

describe.skipIf(isWindows)("lore init for git", () => {
  it("previews, keeps the mode, and changes nothing the second time", () => {
    const p = project({ [PAGE]: pageText("A", "Text."), ".memory/.gitattributes": "*.png binary" });
    const flags = ["init", "--git-hook", "--merge-driver"];
    const preview = p.json([...flags, "--print"]);
    expect(preview.changes).toHaveLength(3);
    expect(p.has(".git/hooks/pre-push")).toBe(false);
    expect(p.json(flags)).toEqual({ ...preview, mode: null });
    expect(p.read(".memory/.gitattributes")).toBe("*.png binary\n*.md merge=lore\n");
    expect(p.json(flags).changes).toEqual([]);
  });

  it("needs a repository", () => {
    const p = project({}, { git: false });
    expect(p.lore(["init", "--git-hook"]).status).toBe(2);
    expect(p.has(".memory")).toBe(false);
  });
});

describe.skipIf(isWindows)("the merge driver", () => {
  const installed = () => {
    const p = team();
    p.lore(["init", "--merge-driver"]);
    return p;
  };

  it("merges sections that two branches added", () => {
    const p = installed();
    diverge(p, append("## Ours"), append("## Theirs"));
    expect(p.run(["merge", "other"]).status).toBe(0);
    expect(p.read(PAGE)).toMatch(/\n\n## Ours\n\n## Theirs\n$/);
  });

  it("leaves a disagreement as one conflict", () => {
    const p = installed();
    const change = (word) => (text) => append(`## ${word}`)(text.replace("One.", word));
    diverge(p, change("Two"), change("Three"));
    expect(p.run(["merge", "other"]).status).toBe(1);
    expect(p.read(PAGE).match(/<<<<<<<[\s\S]*>>>>>>>/)[0]).toBe("<<<<<<< ours\nTwo\n=======\nThree\n>>>>>>>");
  });

  it.each(["missing", "broken", "unregistered", "older than the page"])(
    "merges as text where lore is %s",
    (state) => {
      const p = installed();
      if (state === "broken") p.replaceLore("exit 1");
      if (state === "unregistered") p.git("config", "--remove-section", "merge.lore");
      if (state === "older than the page") p.change((text) => text.replace("kind:", "format: 2\nkind:"));
      diverge(p, append("## Ours"), append("## Theirs"));
      expect(p.run(["merge", "other"], state === "missing" ? p.withoutLore : {}).status).toBe(1);
      expect(p.read(PAGE)).toMatch(/## Ours\n=======\n## Theirs/);
    },
  );
});

describe.skipIf(isWindows)("the pre-push hook", () => {
  const installed = () => {
    const p = team();
    p.lore(["init", "--git-hook"]);
    return p;
  };

  it("blocks a secret that a later commit removed, without printing it", () => {
    const p = installed();
    p.change(leak);
    p.git("revert", "--no-edit", "HEAD");
    const { status, stderr } = p.push("main");
    expect(status).toBe(1);
    expect(stderr).toContain(`${PAGE}:15`);
    expect(stderr).not.toContain(TOKEN);
    expect(p.run(["push", "origin", "main"], { env: { LORE_SCAN_BLOCK: "0" } }).status).toBe(0);
  });

  it("passes what the remote has, other files, the working tree and deletions", () => {
    const p = installed();
    p.change(leak);
    expect(p.run(["push", "origin", "main"], p.withoutLore).status).toBe(0);
    p.git("mv", PAGE, ".memory/b.md");
    p.change(append("More."), ".memory/b.md");
    p.change(leak, "src/a.ts");
    p.put({ ".memory/c.md": TOKEN });
    expect(p.push("main:topic").status).toBe(0);
    expect(p.push(":topic").status).toBe(0);
    p.git("init", "-q", "--bare", join(p.base, "public.git"));
    expect(p.run(["push", join(p.base, "public.git"), "main"]).status).toBe(1);
  });

  it("only warns of a stale page, unless it is superseded", () => {
    const p = installed();
    p.write("old", "", ["--source", "src/b.ts"]);
    p.write("new", "", ["--source", "src/b.ts", "--supersedes", "old"]);
    p.change(() => "export const b = 3;\n", "src/b.ts");
    expect(p.push("main")).toMatchObject({ status: 0, stderr: expect.stringContaining(": new (changed)\n") });
  });

  it("honours the exemptions of the project that the store belongs to", () => {
    const p = installed();
    p.put({ "app/.lore.json": JSON.stringify({ secretAllow: [TOKEN] }) });
    p.change(leak, "app/.memory/b.md");
    expect(p.push("main").status).toBe(0);
  });

  it("finds a secret that a merge itself added", () => {
    const p = installed();
    diverge(p, (text) => text.replace("One.", "Two."), append("More."));
    p.git("merge", "--no-commit", "other");
    p.change(leak);
    expect(p.push("main")).toMatchObject({ status: 1, stderr: expect.stringContaining("REJECTED") });
  });

  it("scans a force push over a commit that it has never seen", () => {
    const p = installed();
    p.push("main");
    const unseen = p.git("-C", p.remote, "commit-tree", "-m", "theirs", "main^{tree}").trim();
    p.git("-C", p.remote, "update-ref", "refs/heads/main", unseen);
    p.change(leak, "app/.memory/b c.md");
    expect(p.push("--force", "main").stderr).toContain("app/.memory/b c.md:2");
    p.git("reset", "-q", "--hard", "HEAD~");
    expect(p.push("--force", "main").status).toBe(0);
  });

  it.each([
    ["git's folder", ".git/hooks", []],
    ["a tracked folder", ".husky/_", ["core.hooksPath", ".husky/_"]],
    ["a global folder", "../home/hooks", ["--global", "core.hooksPath", "~/hooks"]],
  ])("runs the user's hooks in %s, from a linked worktree too", (_, folder, setting) => {
    const p = team();
    const log = join(p.base, "log");
    const hook = `#!${process.execPath}
      const fs = require("fs"), [, self, ...args] = process.argv;
      fs.writeFileSync(${JSON.stringify(log)}, [self.split("/").pop(), args[0], fs.readFileSync(0)].join(" "));
      process.exit(Number(process.env.OWN_EXIT ?? 0));`;
    for (const name of ["pre-push", "pre-commit"]) script(p.path(`${folder}/${name}`), hook);
    if (setting.length > 0) p.git("config", ...setting);
    p.commit();
    expect(p.lore(["init", "--git-hook"])).toMatchObject({ status: 0, stderr: "" });
    expect(p.json(["init", "--git-hook"]).changes).toEqual([]);
    // As husky does on each install.
    if (setting.length > 0) p.git("config", ...setting);
    expect(p.git("status", "--porcelain")).toBe("");
    expect(p.read(`${folder}/pre-push`)).toBe(hook);

    const failing = { env: { OWN_EXIT: "3" } };
    expect(p.run(["commit", "--allow-empty", "-m", "x"], failing).status).toBe(1);
    expect(p.run(["push", "origin", "main"], failing).status).toBe(1);
    expect(p.push("main").status).toBe(0);
    p.change(leak);
    p.git("worktree", "add", "-q", "../linked");
    const blocked = p.run(["push", "origin", "linked"], { cwd: join(p.base, "linked") });
    expect(blocked).toMatchObject({ status: 1, stderr: expect.stringContaining("REJECTED") });
    expect(readFileSync(log, "utf8")).toMatch(/^pre-push origin refs\/heads\/linked \w+ \S+ 0+\n$/);

    const cwd = join(p.base, "moved");
    renameSync(p.root, cwd);
    expect(p.run(["commit", "--allow-empty", "-m", "x"], { ...failing, cwd }).status).toBe(1);
    p.lore(["init", "--git-hook"], { cwd });
    expect(p.run(["push", "origin", "main"], { cwd }).stderr).toContain("REJECTED");
  });
});
