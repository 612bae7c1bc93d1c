import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { isWindows, newPage, pageText, project } from "../../../test/support/project.ts";

const init = (p, mode, options) => p.lore(["init", "--mode", mode, "--yes"], options);
const unseen = (p) => p.git("status", "--porcelain", "-uall");

describe("finding the store", () => {
  it("takes the nearest upward, but not past the git root", () => {
    const p = project({
      "pkg/.memory/inner.md": pageText("T", "x"),
      "pkg/src/c.ts": "",
      "../.memory/outer.md": pageText("T", "x"),
    });
    expect(p.json(["list"], { cwd: p.path("pkg/src") }).pages).toMatchObject([{ id: "inner" }]);
    expect(p.json(["list"]).pages).toEqual([]);
  });

  it("uses the working folder outside git", () => {
    const p = project({}, { git: false });
    expect(p.write("lock").stdout).toBe(`${p.path(".memory/lock.md")}\n`);
  });

  it("prefers --store, then LORE_DIR, then PROJECT_MEMORY_DIR", () => {
    const p = project();
    const [flag, ours, theirs] = ["flag", "ours", "theirs"].map((name) => join(p.base, name));
    const written = (flags, env) => p.write("lock", "", flags, { env }).stdout.trim();
    expect(written(["--store", flag], { LORE_DIR: ours })).toBe(join(flag, "lock.md"));
    expect(written([], { LORE_DIR: ours, PROJECT_MEMORY_DIR: theirs })).toBe(join(ours, "lock.md"));
    expect(written([], { PROJECT_MEMORY_DIR: theirs })).toBe(join(theirs, "lock.md"));
  });

  it.skipIf(isWindows)("refuses a committed link out of the repository, but follows pagelore's", () => {
    const [evil, homed] = [
      project(),
      project({ "../home/.project-memory/project/kept.md": pageText("T", "walrus") }),
    ];
    symlinkSync(evil.temp, evil.path(".memory"));
    expect(evil.json(newPage("lock")).error.code).toBe("store_unusable");
    expect(readdirSync(evil.temp)).toEqual([]);
    symlinkSync(join(homed.home, ".project-memory/project"), homed.path(".memory"));
    expect(homed.find("walrus")).toEqual(["kept"]);
  });

  it("leaves the mode of a store without markers as it is", () => {
    const p = project({ ".memory/old.md": pageText("T", "x") });
    p.find("x");
    p.write("new");
    expect(unseen(p)).toBe("?? .memory/new.md\n");
  });
});

describe("worktrees", () => {
  function withWorktree(p) {
    const tree = join(p.base, "tree");
    p.git("worktree", "add", "-q", tree);
    return tree;
  }

  it.each(["gitignored", "home"])("share a %s store, which outlives them", (mode) => {
    const p = project();
    if (mode === "home") init(p, mode);
    const tree = withWorktree(p);
    p.write("lock", "walrus", ["--source", "b.ts"], { cwd: join(tree, "src") });
    p.git("worktree", "remove", tree);
    expect(p.json(["search", "walrus"]).hits).toMatchObject([
      { id: "lock", sources: ["src/a.ts", "src/b.ts"] },
    ]);
  });

  it.each([true, false])("each have their own tracked store (committed: %s)", (isCommitted) => {
    const p = project();
    init(p, "tracked");
    if (isCommitted) p.commit();
    const tree = withWorktree(p);
    p.write("lock", "walrus", [], { cwd: tree });
    expect(existsSync(join(tree, ".memory/.tracked"))).toBe(true);
    expect(p.find("walrus")).toEqual([]);
  });
});

describe("init", () => {
  it("changes nothing without a mode or --yes, or with --print", () => {
    const p = project();
    expect(p.lore(["init"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("--mode tracked --yes"),
    });
    expect(p.json(["init", "--store", "tracked", "--print"])).toMatchObject({
      mode: "tracked",
      changes: [{ action: "create" }],
    });
    expect(p.lore(["init", "--mode", "cloud"]).status).toBe(2);
    expect(p.has(".memory")).toBe(false);
  });

  it("moves the pages between all modes, and git never sees the log", () => {
    const p = project();
    p.write("lock", "walrus");
    for (const mode of ["tracked", "home", "gitignored", "home", "tracked", "gitignored"]) {
      expect(init(p, mode).status).toBe(0);
      expect(p.json(["init", "--mode", mode]).changes).toEqual([]);
      expect(p.find("walrus")).toEqual(["lock"]);
      expect(lstatSync(p.path(".memory")).isSymbolicLink()).toBe(mode === "home");
      const visible = [".gitattributes", ".gitignore", ".tracked", "README.md", "lock.md"].map(
        (name) => `?? .memory/${name}\n`,
      );
      expect(unseen(p)).toBe(mode === "tracked" ? visible.join("") : "");
    }
  });

  it("keeps the log hidden on a branch without the tracked store", () => {
    const p = project();
    p.git("branch", "bare");
    init(p, "tracked");
    p.write("lock");
    p.commit();
    p.git("checkout", "-q", "bare");
    expect(unseen(p)).toBe("");
  });

  it("gives two repositories of one name two home stores, which git clean cannot take", () => {
    const [p, other] = [project(), project()];
    init(p, "home");
    init(other, "home", { env: { LORE_HOME: join(p.home, ".lore") } });
    expect(realpathSync(p.path(".memory"))).not.toBe(realpathSync(other.path(".memory")));
    p.write("lock", "walrus");
    p.git("clean", "-xdf");
    expect(p.find("walrus")).toEqual(["lock"]);
    p.write("another");
    expect(p.has(".memory/lock.md")).toBe(true);
  });

  it("says, as write does, that git ignores a tracked store's pages", () => {
    const p = project({ ".gitignore": "*.md\n" });
    expect(init(p, "tracked").stderr).toContain("git will not see its pages");
    expect(p.write("lock").stderr).toContain("git will not see its pages");
    p.put({ ".memory/.gitignore": `${p.read(".memory/.gitignore")}!*.md\n` });
    expect(p.write("lock").stderr).not.toContain("git will not see");
  });

  it("says that git still has the pages of a store made private", () => {
    const p = project();
    mkdirSync(p.path(".memory"));
    p.write("lock");
    p.commit();
    expect(init(p, "gitignored").stderr).toContain("rm -r --cached .memory");
  });
});
