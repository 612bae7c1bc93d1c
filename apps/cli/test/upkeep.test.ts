import { describe, expect, it } from "vitest";
import { cited, POOL } from "../../../test/support/cited.ts";

describe("archive", () => {
  it("retires a page whole, keeps links to it good, and can be undone", () => {
    const p = cited("src/pool.ts");
    p.write("notes", "See [[page]].");
    const text = p.page("page");
    expect(p.json(["archive", "page"]).to).toBe("archive/page");
    expect([p.page("archive/page"), p.find("walrus"), p.json(["check"]).problems]).toEqual([text, [], []]);
    expect(p.lore(["search", "walrus", "--archived"]).stdout).toMatch(/^archive\/page .*⚠ archived/m);
    expect(p.lore(["show", "page"]).stdout).toBe(text);
    p.lore(["undo", "page"]);
    expect([p.page("page"), p.has(".memory/archive/page.md")]).toEqual([text, false]);
  });

  it("never overwrites an earlier page of that slug", () => {
    const p = cited("src/pool.ts");
    p.lore(["archive", "page"]);
    p.write("page");
    expect(p.json(["archive", "page"]).to).toBe("archive/page-2");
  });
});

describe("toc", () => {
  it("prints, and rewrites only its own table", () => {
    const p = cited("src/pool.ts");
    expect(p.lore(["toc"]).stdout).toBe("## Contents\n\n### bug\n\n- [Walrus](page.md)\n");
    p.lore(["toc", "--write"]);
    p.put({ ".memory/README.md": `${p.read(".memory/README.md")}\nBy hand.\n` });
    p.write("second");
    p.lore(["toc", "--write"]);
    expect(p.read(".memory/README.md")).toMatch(
      /^# Project memory[\s\S]*\[On second\]\(second\.md\)[\s\S]*By hand\.\n$/,
    );
    p.lore(["toc", "--write", "src/toc.md"]);
    expect(p.read("src/toc.md")).toContain("(../.memory/page.md)");
  });

  it.each(["src/pool.ts", ".memory/page.md"])("never overwrites %s", (file) => {
    const p = cited("src/pool.ts");
    const before = p.read(file);
    expect([p.json(["toc", "--write", file]).error.code, p.read(file)]).toEqual(["not_generated", before]);
  });
});

it("stats reports the store's health", () => {
  const p = cited("src/pool.ts#drain", "[[nowhere]]");
  p.write("old");
  p.write("new", "", ["--supersedes", "old"]);
  p.put({
    "src/pool.ts": POOL.replace("1", "2"),
    ".memory/new.md": p.page("new").replace(/verified: .*/, "verified: 2020-01-01"),
  });
  expect(p.json(["stats"]).health).toMatchObject({
    by_kind: { decision: 2, bug: 1 },
    by_status: { current: 2, superseded: 1 },
    by_freshness: { fresh: 1, changed: 1 },
    drift_backlog: [{ id: "page", freshness: "changed" }],
    longest_unverified: [{ id: "new" }, { id: "page" }],
    dangling_links: [{ id: "page", target: "nowhere" }],
  });
});
