import { describe, expect, it } from "vitest";
import { pageText, project } from "../../../test/support/project.ts";

const RETRY = [
  "---",
  "tags: [net]",
  "---",
  "# Retries",
  "",
  "Requests are bounded.",
  "",
  "## Backoff",
  "",
  "```sh",
  "# not a heading",
  "sleep 2",
  "```",
  "The delay doubles, with jitter.",
  "",
];
const NOTES = {
  "notes/ops/retry.md": RETRY.join("\r\n"),
  "notes/short.markdown": "A walrus.",
  "notes/.hidden/x.md": "jitter",
};

describe("passages", () => {
  it("have the file's own lines, and a # in a fence is no heading", () => {
    const { query, count, results } = project(NOTES).json(["search", "./notes", "jitter"]);
    expect({ query, count }).toEqual({ query: "jitter", count: 1 });
    expect(results).toMatchObject([
      {
        path: "ops/retry.md",
        anchor: "Backoff",
        startLine: 10,
        endLine: 14,
        text: RETRY.slice(9, 14).join("\n"),
      },
    ]);
  });

  it("are printed with their place, and their text indented", () => {
    expect(project(NOTES).lore(["search", "./notes", "bounded"]).stdout).toMatch(
      /\nops\/retry\.md#Retries:6-6 {2}score [\d.]+\n {4}Requests are bounded\.\n/,
    );
  });

  it("cut a long section, so that a hit carries the part that matched", () => {
    const paragraphs = Array.from(
      { length: 30 },
      (_, n) => `${"Some words. ".repeat(20)}${n === 20 ? "walrus" : ""}`,
    );
    const p = project({ ".memory/long.md": pageText("Long", `## All\n\n${paragraphs.join("\n\n")}`) });
    const [{ passage }] = p.json(["search", "walrus"]).hits;
    expect(passage.text).toBe(
      p
        .page("long")
        .split("\n")
        .slice(passage.startLine - 1, passage.endLine)
        .join("\n"),
    );
    expect(passage.text).toContain("walrus");
    expect(passage.text.length).toBeLessThan(1200);
  });

  it("put first the one that has the phrase, or the heading", () => {
    const p = project({
      "notes/a.md":
        "## One\n\nLock lock, could acquire, acquire.\n\n## Okapi\n\n## Two\n\nAt last it said could not acquire lock, and gave up.",
    });
    const anchor = (query) => p.json(["search", "./notes", query]).results[0].anchor;
    expect([anchor('"could not acquire lock"'), anchor("okapi")]).toEqual(["Two", "Okapi"]);
  });

  it("of a replaced page are marked, under its replacement's", () => {
    const p = project();
    p.write("old", "## Feed\n\nWe poll the walrus.");
    p.write("new", "", ["--supersedes", "old"]);
    expect(p.json(["search", "walrus", "--passages"]).results).toMatchObject([
      { id: "new" },
      { id: "old", anchor: "Feed", superseded_by: "new" },
    ]);
  });
});

describe("a folder in place", () => {
  it("is free of the length floor, and is not written to", () => {
    const p = project(NOTES);
    expect(p.json(["search", "--in", "notes", "walrus"])).toMatchObject({
      skipped: [],
      hits: [{ id: "notes/short.markdown", slug: "short" }],
    });
    expect(p.git("status", "--porcelain", "--ignored")).toBe("");
  });

  it("gives five passages in the short form, which a bare name does not start", () => {
    const p = project(Object.fromEntries(Array.from({ length: 8 }, (_, n) => [`notes/${n}.md`, "walrus"])));
    expect(p.json(["search", p.path("notes"), "walrus", "seal"])).toMatchObject({
      queries: ["walrus", "seal"],
      count: 5,
    });
    expect(p.json(["search", "notes", "walrus"]).hits).toEqual([]);
    expect(p.lore(["search", "--in", "nowhere", "walrus"]).status).toBe(2);
  });
});

describe("a query", () => {
  const store = () =>
    project({
      ".memory/config.md": pageText(
        "Configuration loading",
        "The scheduler reads it once.",
        "tags: [boot, core]\n",
      ),
      ".memory/crash.md": pageText("Scheduler crash", "It ran out of memory.", "tags: [core]\n").replace(
        "decision",
        "bug",
      ),
    });

  it("is one wording, unless each of its arguments has a space", () => {
    const queries = (...args) => store().json(["search", "--passages", ...args]).queries;
    expect(queries("a b", "c")).toEqual(["a b c"]);
    expect(queries("a b", "c d", "-q", "e")).toEqual(["a b", "c d", "e"]);
  });

  it("is narrowed by kind and tag", () => {
    const p = store();
    expect(p.find("scheduler", "--kind", "bug")).toEqual(["crash"]);
    expect(p.find("scheduler", "--tag", "core", "--tag", "boot")).toEqual(["config"]);
  });

  it.each(["confguration", "configuraton", "cofniguration", "confi"])(
    "may have a slip or be cut short: %s",
    (word) => {
      expect(store().json(["search", word])).toMatchObject({
        hits: [{ id: "config" }],
        guessed: [word],
        unmatched: [],
      });
    },
  );

  it.each([
    ["scheduler_crash", ["scheduler_crash"]],
    ['"memory scheduler"', ['"memory scheduler"']],
    ["数据库量子纠缠", ["量子纠缠"]],
    ["walrus", []],
  ])("%s has the unmatched parts %j", (query, unmatched) => {
    const p = store();
    p.put({ ".memory/zh.md": pageText("T", "数据库", "description: About the walrus\n") });
    expect(p.json(["search", query]).unmatched).toEqual(unmatched);
  });

  it("is told which of its words no page has", () => {
    const p = store();
    expect(p.json(["search", "the Kubernetes scheduler"]).unmatched).toEqual(["Kubernetes"]);
    expect(p.lore(["search", "Kubernetes scheduler"]).stdout).toContain("unmatched (in no page): Kubernetes");
  });
});
