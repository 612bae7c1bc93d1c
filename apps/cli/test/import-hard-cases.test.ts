import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { FILLER, project } from "../../../test/support/project.ts";

const note = (head) => `${head}\n\n${FILLER}\n`;
const idsOf = (p) => p.json(["list", "--archived"]).pages.map(({ id }) => id);
const problemsOf = (p) => p.json(["check"]).problems.map(({ code }) => code);
const bullets = (count, text) => Array.from({ length: count }, (_, at) => `${text(at)}\n`).join("");
const move = (p, from, to) => {
  mkdirSync(dirname(p.path(to)), { recursive: true });
  renameSync(p.path(from), p.path(to));
};

describe("an original that has moved", () => {
  test.each([
    ["a file", "n", "n/two.md", "n/deux.md", "n", "n/deux.md"],
    ["an outside folder", "../old", "../old", "../new", "../new", "../new/two.md"],
  ])("is followed in its new place: %s", (_, first, from, to, second, file) => {
    const p = project({ [join(first, "two.md")]: note("# Two") });
    p.lore(["import", first]);
    move(p, from, to);
    expect(p.json(["import", second]).counts.imported).toBe(0);
    writeFileSync(p.path(file), note("# Otters"));
    p.lore(["import", second]);
    expect([idsOf(p), p.find("otters")]).toEqual([["two"], ["two"]]);
  });

  test("does not make an edited page look unedited", () => {
    const p = project({ "n/a.md": note("# A") });
    p.lore(["import", "n"]);
    p.put({ ".memory/a.md": `${p.page("a")}Mine.\n` });
    move(p, "n/a.md", "n/b.md");
    p.lore(["import", "n"]);
    p.put({ "n/b.md": note("# New") });
    expect(p.json(["import", "n"]).files).toMatchObject([{ outcome: "skipped", id: "a" }]);
    expect(p.page("a")).toContain("Mine.");
  });

  test.each(["# A", "# A, retired"])("to the archive is named until its page is archived: %s", (title) => {
    const p = project({ "n/a.md": note("# A") });
    p.lore(["import", "n"]);
    move(p, "n/a.md", "n/archive/a.md");
    p.put({ "n/archive/a.md": note(title) });
    expect(p.lore(["import", "n"]).stdout).toContain("the page is not: lore archive a");
    p.lore(["archive", "a"]);
    expect(p.lore(["import", "n"]).stdout).not.toContain("lore archive");
    expect(idsOf(p)).toEqual(["archive/a"]);
  });
});

describe("a reversed decision", () => {
  const [old, next] = ["# Otters\n\nStatus: Accepted", "# Beavers\n\nStatus: Accepted"];
  const claim = `${next}\nSupersedes: [2](0002-b.md)`;
  const stamped = "# Otters\n\nStatus: Superseded by ADR-3";

  test.each([
    ["a short note claims it", note(old), claim],
    ["it names a short note", note(stamped), next],
    ["it is short itself", old, note(claim)],
    ["both are short", stamped, next],
  ])("is superseded where %s", (_, b, c) => {
    const p = project({ "adr/0002-b.md": b, "adr/0003-c.md": c });
    expect(p.json(["import", "adr"]).counts).toMatchObject({ pages: 2, entries: 0 });
    expect(p.page("0002-b")).toContain("status: superseded\nsuperseded_by: 0003-c\n");
    expect(p.find("beavers")).toEqual(["0003-c"]);
    expect(problemsOf(p)).toEqual([]);
    expect(p.json(["import", "adr"]).counts.imported).toBe(0);
  });

  test.each(["Proposed", "Rejected"])("is not stamped by a note that is only %s", (status) => {
    const p = project({ "adr/0002-b.md": note(old), "adr/0003-c.md": claim.replace("Accepted", status) });
    p.lore(["import", "adr"]);
    expect(p.page("0002-b")).toContain("status: accepted");
  });

  test("follows a claim that comes later, and its withdrawal", () => {
    const p = project({ "adr/0002-b.md": note(old) });
    p.lore(["import", "adr"]);
    p.put({ "adr/0003-c.md": claim });
    p.lore(["import", "adr"]);
    expect(p.page("0002-b")).toContain("superseded_by: 0003-c");
    p.put({ "adr/0003-c.md": "# Beavers\n\nStatus: Rejected" });
    p.lore(["import", "adr"]);
    expect(p.page("0002-b")).not.toContain("superseded");
    expect(p.page("0003-c")).toContain("status: rejected");
    expect(problemsOf(p)).toEqual([]);
  });
});

describe("search finds", () => {
  test.each([
    ["a page", FILLER],
    ["a short note", "Brief."],
  ])("the prose in the frontmatter of %s", (_, body) => {
    const head = "Attendees: Bob\n\nWe chose otters.\n- and beavers\nThe reason: ferrets\ntags: [stoats]";
    const p = project({ "n/a.md": `---\n${head}\n---\n# Minutes\n\n${body}\n` });
    p.lore(["import", "n"]);
    for (const word of ["otters", "beavers", "ferrets", "stoats"]) expect(p.find(word)).toHaveLength(1);
  });

  test("a short note by its tags and files", () => {
    const p = project({ "n/a.md": "---\ntags: [quokka]\nfiles: [src/wombat.ts]\n---\nClose it once.\n" });
    p.lore(["import", "n"]);
    expect([p.find("quokka"), p.find("src/wombat.ts")]).toEqual([["journal:1"], ["journal:1"]]);
  });
});

describe("a folder with a usual folder in it", () => {
  const notes = { "my notes/adr/a.md": note("# A"), "my notes/daily/d.md": note("# D") };

  test("is imported whole", () => {
    const p = project(notes);
    p.lore(["import", "my notes"]);
    expect(idsOf(p).sort()).toEqual(["adr/a", "daily/d"]);
  });

  test.each(["package.json", ".git/HEAD", ".serena/memories/s.md"])("is a project if it has %s", (mark) => {
    const p = project();
    p.put({ ...notes, [`my notes/${mark}`]: FILLER, "my notes/src/x.ts": "" });
    const { stdout } = p.lore(["import", "my notes"]);
    expect(stdout.match(/lore import .*/g)).toEqual([
      expect.stringMatching(/^lore import .my notes\/daily.\)/),
    ]);
    expect(idsOf(p)).toContain("a");
  });

  test("is a project if it has no other notes", () => {
    const p = project({ "n/adr/a.md": note("# A"), "n/CHANGELOG.md": FILLER });
    p.lore(["import", "n"]);
    expect(idsOf(p)).toEqual(["a"]);
  });
});

describe("many facts", () => {
  test("leave the store's own in place, and the rest count as entries", () => {
    const p = project({ "n/facts.md": bullets(130, (at) => `- Shelf ${at} is oak`) });
    p.lore(["remember", "Tea at four"]);
    const { counts, archived } = p.json(["import", "n"]);
    expect([counts.facts, counts.entries, archived.length]).toEqual([49, 81, 81]);
    const full = p.read(".memory/MEMORY.md");
    expect([full.includes("Tea at four"), full.match(/^- /gm).length]).toEqual([true, 50]);
    p.put({ "n/facts.md": `${p.read("n/facts.md")}- Otters hold hands\n` });
    expect(p.json(["import", "n"]).counts).toMatchObject({ facts: 0, entries: 1 });
    expect([p.read(".memory/MEMORY.md"), p.find("otters")]).toEqual([full, ["journal:82"]]);
  });

  test("go in at once where they would go one by one", () => {
    const facts = [
      ["Build", "Never do these:"],
      ["Deploy", "Ants march"],
      ["Rules", "Bees hum"],
      ["Build", "Cats nap"],
      ["Tests", "Dogs bark"],
      ["Pinned", "Eels swim"],
    ];
    const p = project({ "n/MEMORY.md": facts.map(([topic, text]) => `## ${topic}\n- ${text}\n`).join("") });
    const byHand = project();
    for (const each of [p, byHand]) each.lore(["remember", "Tea at four", "--topic", "Build"]);
    for (const [topic, text] of facts) byHand.lore(["remember", text, "--topic", topic]);
    p.lore(["import", "n"]);
    expect(p.read(".memory/MEMORY.md")).toBe(byHand.read(".memory/MEMORY.md"));
  });

  test("that are pinned all stay, each under its topic", () => {
    const p = project({
      "n/MEMORY.md": `## Pinned\n${bullets(3000, (at) => `### Room ${at}\n- Shelf ${at}`)}`,
    });
    expect(p.json(["import", "n"]).counts).toMatchObject({ facts: 3000, entries: 0 });
    expect(p.read(".memory/MEMORY.md").match(/^### Room (\d+)\n\n- Shelf \1 /gm)).toHaveLength(3000);
  });
});
