import { appendFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { pageText, project } from "../../../test/support/project.ts";

const entry = (summary, type = "log") => `${JSON.stringify({ date: "2026-01-02", type, summary })}\n`;
const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));

describe("facts and journal entries in search", () => {
  it("are found as what they are, with their lines", () => {
    const p = project({
      ".memory/MEMORY.md": "# Facts\n\n## Deploys\n\n- Staging lives in Frankfurt\n",
      ".memory/journal.jsonl": entry("first") + entry("Moved staging to Frankfurt", "completion"),
    });
    const { hits, unmatched } = p.json(["search", "frankfurt zebra"]);
    expect(hits.find((hit) => hit.type === "fact")).toMatchObject({
      title: "Staging lives in Frankfurt",
      scope: "project",
      path: p.path(".memory/MEMORY.md"),
      passage: { anchor: "Deploys", startLine: 5 },
    });
    expect(hits.find((hit) => hit.type === "journal")).toMatchObject({ id: "journal:2", kind: "completion" });
    expect(unmatched).toEqual(["zebra"]);
    expect(p.lore(["search", "deploys"]).stdout).toContain("fact under Deploys");
    expect(p.find("frankfurt", "--kind", "bug")).toEqual([]);
  });

  it("have their secrets masked", () => {
    const key = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
    const p = project({
      ".memory/MEMORY.md": `## ${key}\n- Rotated ${key}\n`,
      ".memory/journal.jsonl": entry(`Rotated ${key}`),
    });
    const { hits } = p.json(["search", "rotated"]);
    expect(hits.map(({ title }) => title)).toEqual(many(2, () => "Rotated ghp_****"));
    expect(JSON.stringify(hits)).not.toContain(key);
  });

  it("have ids that tell the same words under two topics apart", () => {
    const p = project({ ".memory/MEMORY.md": "## API\n- Listens on 8080\n## Admin\n- Listens on 8080\n" });
    expect(p.json(["forget", p.find("admin listens")[0]]).topic).toBe("Admin");
  });

  it("do not crowd pages out, or change their scores", () => {
    const p = project(
      Object.fromEntries(
        many(12, (at) => [`.memory/p${at}.md`, pageText(`Page ${at}`, "The queue stalls.")]),
      ),
    );
    const before = p.json(["search", "queue stalls"]).hits;
    p.put({ ".memory/journal.jsonl": many(500, (at) => entry(`queue stalls on broker ${at}`)).join("") });
    const after = p.json(["search", "queue stalls"]).hits;
    expect(after.slice(0, 9)).toEqual(before.slice(0, 9));
    expect(after[9].type).toBe("journal");
    expect(p.find("queue stalls", "-k", "1")).toEqual([before[0].id]);
    const types = p.json(["search", "queue stalls broker"]).hits.map((hit) => hit.type);
    expect(types).toEqual([...many(3, () => "journal"), ...many(7, () => "page")]);
  });

  it("follow every edit of a long journal, as a search without the cache does", () => {
    const lines = many(1500, (at) => entry(`routine entry number ${at}`));
    const p = project({ ".memory/journal.jsonl": lines.join("") });
    const found = (word) => {
      const { hits } = p.json(["search", word]);
      expect(p.json(["search", word, "--no-cache"]).hits).toEqual(hits);
      return hits.map((hit) => hit.id);
    };
    expect(found("walrus")).toEqual([]);
    appendFileSync(p.path(".memory/journal.jsonl"), entry("a walrus"));
    expect(found("walrus")).toEqual(["journal:1501"]);
    p.put({ ".memory/journal.jsonl": ["not json\n", entry("a walrus"), ...lines].join("") });
    expect(found("walrus")).toEqual(["journal:2"]);
    expect(found("routine")).toHaveLength(10);
    expect(p.lore(["search", "walrus"]).stderr).toContain("journal.jsonl:1\n");
  });
});
