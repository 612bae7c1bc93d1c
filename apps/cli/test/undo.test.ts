import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { pageText, project } from "../../../test/support/project.ts";

describe("undo SLUG", () => {
  it("goes one version back each time, and keeps what it undid", () => {
    const p = project();
    const versions = ["first", "second", "third"].map((word) => {
      p.write("lock", `## A\n\n${word}`);
      return p.page("lock");
    });
    expect(readFileSync(p.json(["undo", "lock"]).undone, "utf8")).toBe(versions[2]);
    expect(p.page("lock")).toBe(versions[1]);
    p.lore(["undo", "lock"]);
    expect(p.page("lock")).toBe(versions[0]);
    expect(p.json(["undo", "lock"]).error.code).toBe("nothing_to_undo");
  });

  it("takes back a hand edit", () => {
    const p = project();
    p.write("lock");
    const before = p.page("lock");
    p.put({ ".memory/lock.md": "Overwritten." });
    expect(readFileSync(p.json(["undo", "lock"]).undone, "utf8")).toBe("Overwritten.");
    expect(p.page("lock")).toBe(before);
  });

  it("takes back a supersession on both pages", () => {
    const p = project();
    p.write("old");
    p.write("new");
    const before = ["old", "new"].map(p.page);
    for (const slug of ["new", "old"]) {
      p.lore(["write", "--slug", "new", "--supersedes", "old"]);
      p.lore(["undo", slug]);
      expect(["old", "new"].map(p.page)).toEqual(before);
    }
  });

  it("has a bounded history", () => {
    const p = project();
    for (let n = 0; n < 24; n++) p.write("lock", `## A\n\n${n}`);
    const history = join(p.home, ".lore/history");
    expect(readdirSync(join(history, readdirSync(history)[0], "pages/lock"))).toHaveLength(21);
  });

  it("is not needed for a write to succeed", () => {
    const p = project();
    const env = { LORE_HOME: p.path("src/a.ts") };
    expect(p.write("lock", "", [], { env }).status).toBe(0);
    expect(p.json(["rm", "lock"], { env }).undoable).toBe(false);
  });
});

describe("after git clean", () => {
  it("the next command says so, and undo --all brings back all but what lore removed", () => {
    const p = project();
    p.write("written");
    p.put({ ".memory/db/by-hand.md": pageText("By hand", "x") });
    p.write("removed");
    p.lore(["rm", "removed"]);
    appendFileSync(p.path(".memory/written.md"), "A late edit.\n");
    p.find("edit");
    const before = ["written", "db/by-hand"].map(p.page);
    p.git("clean", "-xdf");

    for (const args of [["search", "lock"], ["list"], ["show", "written"]])
      expect(p.lore(args).stderr).toContain("lore undo --all");
    expect(p.write("since").stderr).toContain("lore undo --all");
    expect(p.json(["undo", "--all"]).restored).toEqual(["db/by-hand", "written"]);
    expect(["written", "db/by-hand"].map(p.page)).toEqual(before);
    expect(p.git("status", "--porcelain")).toBe("");
  });
});

describe("a tracked store", () => {
  it.each(["-xdf", "-df"])(
    "that git clean %s took before its first commit is missed, and restored",
    (flags) => {
      const p = project();
      p.lore(["init", "--mode", "tracked"]);
      p.write("lock");
      p.git("clean", flags);
      expect(p.lore(["list"]).stderr).toContain("lore undo --all");
      p.lore(["undo", "--all"]);
      expect(p.git("status", "--porcelain", "-uall")).toContain(".memory/lock.md");
    },
  );

  it("does not miss the pages of another branch", () => {
    const p = project();
    p.git("checkout", "-q", "-b", "feature");
    p.lore(["init", "--mode", "tracked"]);
    p.write("lock");
    p.commit();
    p.git("checkout", "-q", "main");
    expect(p.lore(["list"]).stderr).toBe("");
    expect(p.json(["undo", "--all"]).error.code).toBe("nothing_to_undo");
  });
});
