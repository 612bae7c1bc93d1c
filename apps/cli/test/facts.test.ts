import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { isWindows, project } from "../../../test/support/project.ts";

const [FACTS, JOURNAL, QUEUE] = ["MEMORY.md", "journal.jsonl", ".pending.jsonl"].map(
  (name) => `.memory/${name}`,
);
const SECRET = `ghp_${"aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6"}`;
const capped = (maxFacts, files = {}) => project({ ".lore.json": JSON.stringify({ maxFacts }), ...files });
const undated = (text) => text.replace(/ <!-- \d{4}-\d\d-\d\d(?:\.\d+)? -->/g, "");
const summaries = (p) =>
  p
    .read(JOURNAL)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).summary);

it("places and pins facts, and keeps every other byte", () => {
  const p = project({ [FACTS]: "\uFEFF## build\r\n\r\n* old <!-- why -->\r\n\r\n## Other\r\n- last" });
  p.lore(["remember", "--topic", "Build", "uses", "make"]);
  p.lore(["remember", "--topic", "other", "-"], { input: "# a\n## b <!-- 1999-01-01 -->" });
  expect(p.json(["remember", "--pin", "--topic", "Tools", "Old."]).mode).toBe("pinned");
  expect(undated(p.read(FACTS))).toBe(
    "\uFEFF## Pinned\r\n\r\n### Tools\r\n\r\n* old <!-- why -->\r\n\r\n## build\r\n\r\n- uses make\r\n\r\n## Other\r\n- last\r\n- \\# a ## b &lt;!-- 1999-01-01 -->\r\n",
  );
  expect(p.json(["remember", "USES make."]).error.code).toBe("duplicate_fact");
});

it("a refusal creates no store", () => {
  const p = project();
  const typed = [
    ["remember", " "],
    ["remember", "--stage", ""],
    ["remember", "a ".repeat(200)],
    ["remember", "--stage", SECRET],
    ["note", SECRET],
  ];
  expect(typed.map((args) => p.json(args).error.code)).toEqual([
    "no_body",
    "no_body",
    "text_too_long",
    "secret_found",
    "secret_found",
  ]);
  expect(p.has(".memory")).toBe(false);
});

it.skipIf(isWindows)("refuses conflicts, open comments and symlinks", () => {
  const p = project({ [FACTS]: "<<<<<<< a\n- x\n=======\n- y\n>>>>>>> b\n" });
  expect(p.json(["remember", "z"]).error.code).toBe("conflict_markers");
  p.put({ [FACTS]: "<!-- open\n" });
  expect(p.json(["remember", "z"]).error.code).toBe("unclosed_block");
  symlinkSync(p.path("src/a.ts"), p.path(JOURNAL));
  expect(p.json(["note", "z"]).error.code).toBe("file_unusable");
  expect(p.read("src/a.ts")).toBe("export const a = 1;\n");
});

it("archives the oldest unpinned fact, by the user's cap in the global scope", () => {
  const p = capped(4, {
    [FACTS]:
      "## A\n- never push <!-- 2019-01-01 -->\n- newer <!-- 2021-01-01 -->\n- by hand\n## B\n- oldest <!-- 2020-01-01 -->\n",
  });
  expect(p.json(["remember", "one"]).archived).toEqual(["oldest"]);
  expect(summaries(p)).toEqual(["Archived from MEMORY.md: oldest"]);
  p.put({ ".lore.json": '{"maxFacts": 1}' });
  expect(p.lore(["remember", "two"]).stderr).toContain("cap of 1 is exceeded");
  p.lore(["remember", "--scope", "global", "mine"]);
  expect(p.json(["remember", "--scope", "global", "mine too"]).archived).toEqual([]);
});

it("forgets by part or id, in either scope, and masks a secret", () => {
  const p = project({ [FACTS]: `- red fox\n- red hen\n- the token is ${SECRET}\n` });
  expect(p.json(["forget", "red"]).error).toMatchObject({
    code: "ambiguous_fact",
    message: expect.stringContaining("red hen"),
  });
  expect(p.json(["forget", "wolf"]).error.code).toBe("unknown_fact");
  p.lore(["forget", "token"]);
  expect(summaries(p)).toEqual([expect.stringMatching(/^Forgotten from MEMORY.md: the token is \w*\*{4}$/)]);
  const { id } = p.json(["remember", "--scope", "global", "red fox"]);
  expect(p.json(["forget", id]).scope).toBe("global");
  expect(p.read(FACTS)).toBe("- red fox\n- red hen\n");
});

it("flushes once, whatever step a kill came after, and keeps what it cannot commit", () => {
  const p = capped(2, { ".memory/.tracked": "", ".memory/.gitignore": ".log.jsonl\n" });
  p.lore(["remember", "--stage", "long ".repeat(70)]);
  expect(p.git("status", "--porcelain")).not.toContain("pending");
  const queue = `${p.read(QUEUE)}{broken\n${["a1", "b2", "c3"].map((text) => JSON.stringify({ text })).join("\n")}`;
  p.put({ [QUEUE]: queue });
  expect(p.json(["flush", "--dry-run"]).committed).toHaveLength(3);
  expect(p.has(FACTS)).toBe(false);
  const first = p.lore(["flush"]);
  expect([first.status, first.stdout, first.stderr]).toEqual([
    1,
    expect.stringContaining("long ".repeat(70)),
    expect.stringContaining(".pending.jsonl:2"),
  ]);
  const facts = p.read(FACTS);
  for (const left of [facts, ""]) {
    p.put({ [QUEUE]: queue, [FACTS]: left });
    p.lore(["flush"]);
    expect([p.read(FACTS), summaries(p)]).toEqual([facts, ["Archived from MEMORY.md: a1"]]);
  }
  expect(p.lore(["flush"]).status).toBe(0);
  expect(p.read(QUEUE)).toMatch(/^\{.*long.*"rejected":"text_too_long"\}\n\{broken\n$/);
});

it("commits a staged fact that the cap archived before", () => {
  const p = capped(2);
  for (const text of ["a1", "b2", "c3"]) p.lore(["remember", "--stage", text]);
  p.lore(["flush"]);
  for (const text of ["a1", "c3"]) p.lore(["remember", "--stage", text]);
  expect(p.json(["flush"])).toMatchObject({ committed: [{ text: "a1" }], known: [{ text: "c3" }] });
  expect(undated(p.read(FACTS))).toContain("- c3\n- a1\n");
});

it("keeps a retired fact's topic, comment and line breaks, without secrets", () => {
  const bullet = "- To release <!-- incident 42 -->\n  ```sh\n  git tag v1\n  git push\n  ```";
  const p = project({ [FACTS]: `## Ops\n### CI\n${bullet}\n- Rotate it <!-- ${SECRET} -->\n` });
  p.lore(["forget", "release"]);
  expect(JSON.parse(p.read(JOURNAL))).toMatchObject({ topic: "Ops > CI", markdown: bullet });
  p.lore(["forget", "rotate"]);
  expect(p.read(JOURNAL)).toContain("<!-- ghp_**** -->");
});

it("forgets a global fact by a part only when the scope is named", () => {
  const p = project();
  for (const text of ["Never force-push to main", "Use tabs"])
    p.lore(["remember", "--scope", "global", text]);
  expect(p.json(["forget", "push"]).error.code).toBe("unknown_fact");
  expect(p.lore(["forget", "push"]).stderr).toContain("--scope global, or give its id or its whole text");
  expect(p.json(["forget", "push", "--scope", "global"]).scope).toBe("global");
  expect(p.json(["forget", "Use tabs"]).scope).toBe("global");
});

it("names the types of note when asked for one that no entry has", () => {
  const p = project({ [JOURNAL]: '{"type":"Idea","summary":"x"}\n' });
  expect(p.json(["note", "--type", "bogus"]).error.message).toContain("completion, decision, pitfall, log");
  expect(["idea", "pitfall"].map((type) => p.json(["note", "--type", type]).total)).toEqual([1, 0]);
});

it("appends to a UTF-16 journal with no last newline, and names its bad line", () => {
  const old = '\uFEFFoops\r\n{"date":"2020-01-01","type":"log","summary":"old"}';
  const p = project({ [JOURNAL]: Buffer.from(old, "utf16le") });
  p.lore(["note", "--type", "pitfall", "née"]);
  expect(readFileSync(p.path(JOURNAL), "utf16le")).toMatch(/"old"\}\r\n\{.*née"\}\r\n$/);
  const { stdout, stderr } = p.lore(["note", "-k", "1"]);
  expect(stdout).toMatch(/1 of 2.*\n.*pitfall +née/);
  expect(stderr).toContain(`${join(p.root, JOURNAL)}:1`);
});

it("merges the notes of two branches", () => {
  const p = project({ ".memory/.tracked": "" });
  const note = (text) => [p.lore(["note", text]), p.commit()];
  note("base");
  p.git("checkout", "-qb", "side");
  note("side");
  p.git("checkout", "-q", "main");
  note("main");
  p.git("merge", "-q", "side", "-m", "merge");
  expect(summaries(p)).toEqual(["base", "main", "side"]);
});

it("brings facts and notes back after a git clean, beside those written since", () => {
  const p = project();
  p.lore(["remember", "first"]);
  p.put({ [FACTS]: `${p.read(FACTS)}- by hand\n` });
  p.lore(["note", "before"]);
  p.git("clean", "-xdfq");
  expect(p.lore(["note", "after"]).stderr).toContain("MEMORY.md and journal.jsonl");
  p.put({ [FACTS]: "- echoed\n" });
  p.lore(["remember", "later"]);
  expect(p.json(["undo", "--all"]).files).toEqual(["MEMORY.md", "journal.jsonl"]);
  expect(undated(p.read(FACTS))).toBe("# Memory\n\n## General\n\n- first\n- by hand\n- echoed\n- later\n");
  expect(summaries(p)).toEqual(["before", "after"]);
  expect(p.json(["undo", "--all"]).error.code).toBe("nothing_to_undo");
});

it("fifty processes at once lose nothing, across the cap", { timeout: 240_000 }, async () => {
  const p = capped(5);
  const commands = [["note"], ["remember"], ["note"], ["remember"], ["remember", "--stage"]];
  const texts = Array.from({ length: 50 }, (_, n) => `item ${n}`);
  const runs = texts.flatMap((text, n) => [[...commands[n % 5], text], ...(n % 20 === 9 ? [["flush"]] : [])]);
  const results = await Promise.all(runs.map((args) => p.start(args).done));
  expect(results.filter(({ status }) => status !== 0)).toEqual([]);
  p.lore(["flush"]);
  expect(p.read(FACTS).match(/item \d+/g)).toHaveLength(5);
  expect((p.read(FACTS) + p.read(JOURNAL)).match(/item \d+/g).sort()).toEqual(texts.sort());
});
