import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { isWindows, pageText, project } from "../../../test/support/project.ts";

describe("lore search", () => {
  it("gives slug, title, what matched, score and date on one line", () => {
    const p = project({
      ".memory/lock.md": pageText(
        "Writes lock",
        `## Why\n\n${"Padding words. ".repeat(30)}Two writers collided.`,
      ),
    });
    const [headline, line] = p.lore(["search", "collided"]).stdout.split("\n");
    expect(headline).toBe(`1 hit(s) in ${p.path(".memory")}`);
    expect(line).toMatch(
      /^lock {2}— {2}Writes lock {2}— {2}….*Two writers collided\..* \[\d+\.\d\] 2026-01-01 {2}\? unverified/,
    );
    expect(p.json(["search", "collided"])).toMatchObject({
      served_by: "index",
      skipped: [],
      unmatched: [],
      hits: [
        {
          id: "lock",
          type: "page",
          slug: "lock",
          kind: "decision",
          scope: "project",
          superseded_by: null,
          sources: ["src/a.ts"],
          touching: [],
          path: p.path(".memory/lock.md"),
        },
      ],
    });
  });

  it("exits 0 with no store, and creates none", () => {
    const p = project();
    for (const args of [["search", "lock"], ["list"], ["stats"]]) expect(p.lore(args).status).toBe(0);
    expect(p.find("lock")).toEqual([]);
    expect(p.has(".memory")).toBe(false);
  });

  it("reads subfolders, but not the README, the facts or the archive", () => {
    const text = pageText("T", "walrus");
    const p = project({
      ".memory/db/deep.md": text,
      ".memory/README.md": text,
      ".memory/MEMORY.md": text,
      ".memory/archive/old.md": text,
    });
    expect(p.json(["search", "walrus"]).hits.filter((hit) => hit.type === "page")).toMatchObject([
      { id: "db/deep", slug: "deep" },
    ]);
    expect(p.amend("deep", "## More\n\nText.").stdout).toBe(`${p.path(".memory/db/deep.md")}\n`);
  });

  it("takes a query that starts with a dash", () => {
    const p = project({ ".memory/push.md": pageText("T", "Never use --force-with-lease here.") });
    expect(p.find("--force-with-lease fails")).toEqual(["push"]);
    expect(p.find("-q", "--force-with-lease")).toEqual(["push"]);
  });
});

describe("--touching", () => {
  const citing = (source, body) => pageText("T", body).replace("src/a.ts", source);
  const files = {
    ".memory/file.md": citing("src/a.ts", "Nothing else."),
    ".memory/sibling.md": citing("src/b.ts", "Walrus walrus."),
    ".memory/lookalike.md": citing("src-old/a.ts", "Nothing else."),
    ".memory/longer.md": citing("src/a.tsx", "Nothing else."),
  };

  it("matches the file alone, wherever it is typed from", () => {
    const p = project(files);
    expect(p.find("--touching", "src/a.ts")).toEqual(["file"]);
    expect(p.find("--touching", p.path("src/a.ts"))).toEqual(["file"]);
    expect(p.lore(["search", "--touching", "a.ts"], { cwd: p.path("src") }).stdout).toMatch(
      /^file .*▸ touches src\/a\.ts /m,
    );
  });

  it("matches anything under a folder", () => {
    expect(project(files).find("--touching", "src/")).toEqual(["file", "longer", "sibling"]);
  });

  it("puts those pages before better matches for the words", () => {
    expect(project(files).find("walrus", "--touching", "src/a.ts")).toEqual(["file", "sibling"]);
  });
});

describe("a replaced page", () => {
  it("sits under the end of its chain, which shares no word with the query", () => {
    const p = project();
    p.write("first", "We poll the walrus feed.");
    p.write("second", "Long requests.", ["--supersedes", "first"]);
    p.write("third", "Sockets now.", ["--supersedes", "second"]);
    expect(p.find("walrus feed")).toEqual(["third", "first"]);
    expect(p.find("walrus feed", "-k", "1")).toEqual(["third"]);
    expect(p.lore(["search", "walrus"]).stdout).toMatch(/^first .*⚠ superseded by second$/m);
  });

  it("is marked when only its replacement says so", () => {
    const p = project({
      ".memory/old.md": pageText("Old", "walrus"),
      ".memory/new.md": pageText("New", "seal", "supersedes: old\n"),
    });
    expect(p.json(["search", "walrus"]).hits).toMatchObject([
      { id: "new" },
      { id: "old", superseded_by: "new" },
    ]);
  });
});

describe("bad files", () => {
  it("are named, and the other pages still answer", () => {
    const p = project({
      ".memory/good.md": pageText("Good", "walrus"),
      ".memory/short.md": "walrus",
      ".memory/bare.md": `# Bare\n\n${"walrus ".repeat(40)}`,
      ".memory/yaml.md": pageText('a "b": c', "walrus", "tags: [`x`, @y\nnote: a: b\n"),
      ".memory/latin.md": Buffer.from(pageText("Caf\xe9", "walrus"), "latin1"),
      ".memory/conflict.md": pageText("T", "<<<<<<< HEAD\nwalrus\n=======\nseal\n>>>>>>> other"),
      ".memory/binary.md": Buffer.from(Array.from({ length: 5000 }, (_, at) => (at * 7919) % 256)),
    });
    const { status, stdout, stderr } = p.lore(["search", "walrus"]);
    expect(status).toBe(0);
    expect(stderr).toContain("under 200 characters: short");
    expect(stderr).toContain("conflict markers in conflict");
    expect(stdout).toMatch(/^bare {2}— {2}Bare .*⚠ no sources/m);
    expect(stdout).toContain('a "b": c');
    expect(p.json(["search", "walrus"]).skipped).toEqual(["short"]);
    expect(p.find("walrus").sort()).toEqual(["bare", "conflict", "good", "latin", "yaml"]);
    expect(p.find("café")).toEqual(["latin"]);
  });

  it.skipIf(isWindows)("cannot hang a search or leak through it", () => {
    const p = project({
      ".env": `walrus=hunter2 ${"x ".repeat(200)}`,
      ".memory/good.md": pageText("Good", "walrus"),
    });
    execFileSync("mkfifo", [p.path(".memory/x.md"), p.path(".memory/.log.jsonl")]);
    symlinkSync("../.env", p.path(".memory/env.md"));
    const result = p.json(["search", "walrus"]);
    expect(result).toMatchObject({ hits: [{ id: "good" }], skipped: ["env", "x"] });
    expect(JSON.stringify([result, p.lore(["show", "env"]), p.lore(["list"])])).not.toContain("hunter2");
  });

  it("cannot steer the terminal", () => {
    const p = project({ ".memory/evil.md": pageText("a\x1b[2Jb", "walrus \x1b]0;title\x07") });
    expect(p.lore(["search", "walrus"]).stdout + p.lore(["list"]).stdout).not.toContain("\x1b");
  });
});
