import { cpSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { FILLER, isWindows, pageText, project } from "../../../test/support/project.ts";

const TOKEN = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
const note = (head, more = "") => `${head}\n\n${FILLER}\n${more}`;
const keysOf = (page) => parse(page.split(/\r?\n---\r?\n/)[0]);
const journalOf = (p) => p.read(".memory/journal.jsonl").trim().split("\n").map(JSON.parse);
const byPath = (result) => Object.fromEntries(result.files.map((file) => [file.path, file]));
const idsOf = (p) => p.json(["list", "--archived"]).pages.map(({ id }) => id);

describe("each format", () => {
  test.each([
    ["pagelore", "old/.memory", { "a.md": pageText("Otters", "") }, "decision"],
    ["learnings", "learnings", { "db/a.md": note("---\ntitle: Otters\ntrack: bug\n---") }, "bug"],
    [
      "compound-engineering",
      "docs/solutions",
      { "a.md": note("---\ntitle: Otters\nproblem_type: best_practice\n---") },
      "howto",
    ],
    ["adr", "doc/adr", { "0001-a.md": note("# 1. Otters\n\n## Decision") }, "decision"],
    [
      "claude-memory",
      "kept",
      { "MEMORY.md": "- Tea at four\n", "a.md": note("---\nname: Otters\ntype: project\n---") },
      "concept",
    ],
    ["pi-memory", ".pi/memory", { "MEMORY.md": "- Tea at four\n", "a.md": note("# Otters") }, "concept"],
    ["serena", ".serena/memories", { "otters_overview.md": FILLER }, "concept"],
    ["cline", "memory-bank", { "activeContext.md": note("# Otters") }, "concept"],
    ["obsidian", "vault", { ".obsidian/app.json": "{}", "Otters.md": FILLER }, "concept"],
    ["lorekeeper", "brain", { ".lorekeeper/manifest.json": "{}", "notes/a.md": note("# Otters") }, "concept"],
    ["persistent-memory", "docs/memory", { "facts.md": "# Facts\n- Otters hold hands\n" }, undefined],
  ])("%s is named, previewed, imported once and found", (format, folder, files, kind) => {
    const p = project(
      Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text])),
    );
    const preview = p.json(["import", folder, "--dry-run"]);
    expect(p.has(".memory")).toBe(false);
    const result = p.json(["import", folder]);
    expect(result).toEqual({ ...preview, dry_run: false, format });
    expect(result.files).toHaveLength(Object.keys(files).length);
    expect(p.find("otters")).toHaveLength(1);
    expect(p.json(["list"]).pages[0]?.kind).toBe(kind);
    expect(p.json(["import", folder]).counts.imported).toBe(0);
    expect(p.git("status", "--porcelain")).toBe("");
  });
});

describe("pages", () => {
  test("keep their words and dates, in valid YAML", () => {
    const body = `\r\nText.\r\n\r\n${FILLER}\r\n`;
    const head = [
      "---",
      "# reviewed in spring",
      "Title: Pools: why",
      "kind: gotcha # our own word",
      "date: 25.03.2024",
      "description: cause: a leak",
      "globs: *.ts",
      "symptoms:",
      "\t- `pool` hangs",
      "files: [src/gone.ts]",
      "tags: db, pool",
      "format: 2",
      "owner: one",
      "owner: two",
      "---\r\n",
    ];
    const p = project({ "n/pool.md": head.join("\r\n") + body });
    p.lore(["import", "n"]);
    expect(p.page("pool").endsWith(`---\r\n${body}`)).toBe(true);
    expect(p.page("pool")).toMatch(/# reviewed in spring[\s\S]*# our own word/);
    expect(keysOf(p.page("pool"))).toEqual({
      slug: "pool",
      title: "Pools: why",
      kind: "bug",
      created: "2024-03-25",
      updated: "2024-03-25",
      sources: ["src/gone.ts", "*.ts"],
      tags: ["db", "pool"],
      original_kind: "gotcha",
      date: "25.03.2024",
      description: "cause: a leak",
      globs: "*.ts",
      symptoms: ["`pool` hangs"],
      files: ["src/gone.ts"],
      original_format: 2,
      owner: "one",
      original_owner: "two",
      imported_from: "n/pool.md",
      import_hash: expect.any(String),
    });
    expect(p.amend("pool", "## More\n\nWords.").status).toBe(0);
  });

  test("of lore's own gain only their provenance, which names no folder of the machine", () => {
    const p = project();
    const text = pageText("The PR template", "", "verified: 2026-01-02\n");
    mkdirSync(join(p.base, "other"));
    writeFileSync(join(p.base, "other/pr-template.md"), text);
    p.lore(["import", "../other"]);
    expect(p.page("pr-template").replace(/^import.*\n/gm, "")).toBe(text);
    expect(keysOf(p.page("pr-template")).imported_from).toMatch(/^\w{8}:pr-template\.md$/);
    cpSync(join(p.base, "other"), join(p.base, "moved"), { recursive: true });
    expect(p.json(["import", "../moved"]).counts.imported).toBe(0);
  });

  test("name their replacements by the new ids", () => {
    const p = project({
      "doc/adr/0001-Use MySQL.md": note(
        "# MySQL\n\nDate: 2020-01-02\n\n## Status\n\nSuperseded by ADR-2\n\n## Decision",
      ),
      "doc/adr/0002-Use Postgres.md": note(
        "# Postgres\n\n## Status\n\nAccepted\n\nSupersedes ADR-1\n\n## Decision",
      ),
    });
    p.lore(["import", "."]);
    expect(keysOf(p.page("0001-use-my-sql"))).toMatchObject({
      created: "2020-01-02",
      status: "superseded",
      superseded_by: "0002-use-postgres",
    });
    expect(keysOf(p.page("0002-use-postgres")).supersedes).toEqual(["0001-use-my-sql"]);
  });

  test("get distinct ids that the gate would take, and overwrite nothing", () => {
    const names = [
      "Café Menu",
      "cafe-menu",
      "连接池",
      "缓存",
      "a/index",
      "b/index",
      "a/MEMORY",
      "mine",
      "x".repeat(200),
    ];
    const p = project(Object.fromEntries(names.map((name) => [`n/${name}.md`, note(`# ${name}`)])));
    p.write("mine");
    const mine = p.page("mine");
    const files = byPath(p.json(["import", "n"]));
    const ids = names.map((name) => files[`${name}.md`].id);
    expect(new Set(ids).size).toBe(names.length);
    for (const id of ids) expect(id).toMatch(/^(?=.{1,160}$)[a-z0-9]+(?:[-/][a-z0-9]+)*$/);
    expect(ids).toEqual(expect.arrayContaining(["cafe-menu-2", "a/memory-notes", "mine-2"]));
    expect(files["cafe-menu.md"].id).toBe("cafe-menu");
    expect(p.page("mine")).toBe(mine);
  });

  test("keep their links to each other", () => {
    const kept = "[[plain]] [p](./plain.md) `[[Big Idea]]` [out](../src/x.md)";
    const p = project({
      "n/a.md": note("# A", `[[big idea#Why]] [[Big Idea|it]] [b](My%20Notes/Big%20Idea.md#why) ${kept}`),
      "n/My Notes/Big Idea.md": note("# B", "[a](../a.md)"),
      "n/plain.md": FILLER,
    });
    p.lore(["import", "n"]);
    expect(p.page("a")).toContain(
      `[[my-notes/big-idea#Why|big idea]] [[my-notes/big-idea|it]] [b](my-notes/big-idea.md#why) ${kept}`,
    );
    expect(p.page("my-notes/big-idea")).toContain("[a](../a.md)");
    expect(p.json(["check"]).problems.map(({ code }) => code)).not.toContain("dangling_link");
  });

  test("without sources are marked, and amended with one", () => {
    const p = project({ "n/a.md": FILLER });
    expect(p.lore(["import", "n/a.md"]).stdout).toContain("imported  a.md → a  ⚠ no sources");
    expect(p.amend("a", "## More\n\nWords.").stderr).toContain("FIX: lore write --slug a --source PATH");
    expect(p.amend("a", "## More\n\nWords.", "--source", "src/a.ts").status).toBe(0);
  });
});

describe("a repeat", () => {
  const three = () => project({ "n/a.md": note("# A"), "n/b.md": note("# B"), "n/c.md": note("# C") });

  test("follows a changed original only into a page that nobody has edited", () => {
    const p = three();
    p.lore(["import", "n"]);
    p.put({ ".memory/a.md": `${p.page("a")}Mine.\n` });
    p.lore(["mv", "b", "renamed"]);
    p.lore(["archive", "c"]);
    expect(p.json(["import", "n"]).counts).toMatchObject({ imported: 0, skipped: 3 });
    for (const name of ["a", "b", "c"]) p.put({ [`n/${name}.md`]: note("# New") });
    expect(p.json(["import", "n"]).files).toMatchObject([
      { outcome: "skipped", id: "a", reason: expect.stringContaining("so has the page") },
      { outcome: "imported", id: "renamed" },
      { outcome: "imported", id: "archive/c" },
    ]);
    expect(p.page("a")).toContain("Mine.");
    expect(idsOf(p)).toHaveLength(3);
    p.lore(["undo", "renamed"]);
    expect(p.page("renamed")).toContain("# B");
  });

  test("finishes an import that was killed", async () => {
    const names = Array.from({ length: 450 }, (_, at) => `n/Note ${at}.md`);
    const p = project(Object.fromEntries(names.map((name) => [name, note(`# ${name}`)])), { git: false });
    const { child, done } = p.start(["import", "n"]);
    const hasBegun = () =>
      p.has(".memory") && readdirSync(p.path(".memory")).some((name) => /^note/.test(name));
    while (child.exitCode === null && !hasBegun()) await new Promise((wake) => setTimeout(wake, 2));
    child.kill("SIGKILL");
    await done;
    expect(p.lore(["import", "n"]).status).toBe(0);
    expect(idsOf(p)).toHaveLength(names.length);
  });

  test("at the same moment adds nothing twice", async () => {
    const p = three();
    p.put({ "n/MEMORY.md": "- Tea at four\n", "n/short.md": "Brief." });
    const runs = await Promise.all([1, 2, 3].map(() => p.start(["import", "n"]).done));
    expect(runs.map(({ status }) => status)).toEqual([0, 0, 0]);
    expect([idsOf(p).length, journalOf(p).length]).toEqual([3, 1]);
    expect(p.read(".memory/MEMORY.md").match(/Tea/g)).toHaveLength(1);
  });
});

describe("facts and the journal", () => {
  test("facts keep topics, pins and dates, and the journal takes the other words", () => {
    const lines = [
      "# Shop memory",
      "- [Pools](pools.md) — why twenty",
      "## Pinned",
      "- Releases come from main <!-- 2024-01-02 -->",
      "## Build",
      "- Docker is needed <!-- ask ops -->",
      `- ${FILLER} ${FILLER}`,
      "## Deploy",
      "- Docker is needed",
    ];
    const p = project({ "n/MEMORY.md": lines.join("\n") });
    expect(p.json(["import", "n"]).files).toEqual([
      { path: "MEMORY.md", outcome: "imported", facts: 2, entries: 5 },
    ]);
    expect(p.read(".memory/MEMORY.md")).toMatch(
      /## Pinned\n\n- Releases come from main <!-- 2024-01-02 -->[\s\S]*## Build\n\n- Docker is needed/,
    );
    expect(journalOf(p).map(({ summary }) => summary)).toEqual([
      "[Pools](pools.md) — why twenty",
      "Build: Docker is needed <!-- ask ops -->",
      `Build: ${FILLER} ${FILLER}`,
      "Deploy: Docker is needed",
      "MEMORY.md: # Shop memory",
    ]);
    expect(p.json(["import", "n"]).counts.imported).toBe(0);
  });

  test("the cap archives, and a repeat brings back neither those nor the forgotten", () => {
    const p = project({ ".lore.json": '{"maxFacts":2}', "n/facts.md": "- Ants\n- Bees\n- Cats\n" });
    expect(p.json(["import", "n"]).archived).toEqual(["Ants"]);
    p.lore(["forget", "Bees"]);
    expect(p.json(["import", "n"]).counts.imported).toBe(0);
    expect(p.read(".memory/MEMORY.md")).not.toMatch(/Ants|Bees/);
  });

  test("entries keep their dates and keys, and bad lines are named", () => {
    const entry = { date: "2024-05-06", type: "pitfall", summary: "Staging resets", by: "ci" };
    const p = project({
      "n/memory-log.jsonl": `${JSON.stringify(entry)}\n{oops\n${JSON.stringify(entry)}\n`,
      "n/tip.md": "---\ntitle: A tip\ndate: 2023-01-02\n---\nRestart it.\n",
    });
    const first = p.lore(["import", "n"]);
    expect([first.status, first.stdout]).toEqual([
      1,
      expect.stringContaining("refused   memory-log.jsonl:2"),
    ]);
    p.lore(["import", "n"]);
    expect(journalOf(p)).toMatchObject([
      entry,
      entry,
      { date: "2023-01-02", summary: "A tip\n\nRestart it." },
    ]);
  });
});

describe("the account", () => {
  test.skipIf(isWindows)("has every file", () => {
    const skipped = [".hidden.md", "README.md", "_TEMPLATE.md", "empty.md", "photo.png"];
    const p = project({
      ...Object.fromEntries(skipped.map((name) => [`n/${name}`, name === "empty.md" ? "\n" : FILLER])),
      "n/node_modules/x/a.md": FILLER,
      "n/archive/Old.md": FILLER,
      "n/binary.md": "abc\0def",
    });
    symlinkSync(p.path("src/a.ts"), p.path("n/link.md"));
    const { "archive/Old.md": old, "binary.md": binary, ...rest } = byPath(p.json(["import", "n"]));
    expect([old.id, binary.outcome]).toEqual(["archive/old", "refused"]);
    expect(Object.keys(rest).sort()).toEqual([...skipped, "link.md", "node_modules/"].sort());
    for (const file of Object.values(rest))
      expect(file).toMatchObject({ outcome: "skipped", reason: expect.any(String) });
  });

  test("refuses a secret by file or by line, and never shows it", () => {
    const p = project({
      "n/bad.md": note("# Bad", TOKEN),
      [`n/${TOKEN}.md`]: FILLER,
      "n/good.md": FILLER,
      "n/MEMORY.md": `- Tea at four\n- The token is ${TOKEN}\n`,
      "n/journal.jsonl": `{"summary":"fine"}\n{"summary":"fine too","key":"${TOKEN}"}\n`,
    });
    const { status, stdout, stderr } = p.lore(["import", "n", "--json"]);
    const result = JSON.parse(stdout);
    expect([status, result.counts]).toMatchObject([1, { refused: 2, pages: 1, facts: 1, entries: 1 }]);
    for (const name of ["MEMORY.md", "journal.jsonl"])
      expect(byPath(result)[name].refused_lines).toMatchObject([{ line: 2 }]);
    const stored = readdirSync(p.path(".memory")).map((name) => p.read(`.memory/${name}`));
    expect([stdout, stderr, ...stored].join()).not.toContain(TOKEN);
  });

  test("of a project covers each usual folder, and warns of one that is included", () => {
    const p = project({
      ".lore.json": '{"include":["learnings"]}',
      "learnings/a.md": FILLER,
      "docs/adr/a.md": note("# Other"),
      "docs/guide.md": FILLER,
    });
    const { stdout, stderr } = p.lore(["import", "."]);
    expect(stdout).toContain("learnings, adr: 2 imported");
    expect(stdout).toContain("skipped   docs/guide.md");
    expect(stderr).toContain("learnings is also read in place");
  });

  test("the store is not imported into itself, and nothing creates no store", () => {
    const p = project({ "n/README.md": FILLER });
    expect([p.lore(["import", "n"]).status, p.has(".memory")]).toEqual([0, false]);
    expect(p.lore(["import", "missing"]).status).toBe(2);
    p.write("a");
    for (const path of [".", ".memory", ".memory/a.md"])
      expect(p.json(["import", path]).error.code).toBe("import_self");
    expect(byPath(p.json(["import", ".memory", "--scope", "global"]))["a.md"].id).toBe("global:a");
    rmSync(p.path(".memory"), { recursive: true });
    expect(idsOf(p)).toEqual(["global:a"]);
  });
});
