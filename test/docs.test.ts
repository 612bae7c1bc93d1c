import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ERROR_CODES } from "../packages/core/src/errors.ts";
import { project, REPO } from "./support/project.ts";

const doc = (name) => readFileSync(join(REPO, "docs", name), "utf8");

it("the error table lists exactly the codes that exist", () => {
  const listed = [...doc("errors.md").matchAll(/^\| `(\w+)` \| [12] \|/gm)].map((row) => row[1]);
  expect(listed.sort()).toEqual([...ERROR_CODES].sort());
});

it("every command and flag is in the manual", () => {
  const p = project();
  for (const { name } of p.json(["--help"]).commands) {
    expect(doc("commands.md")).toContain(`lore ${name}`);
    for (const [flag] of p.lore([name, "--help"]).stdout.matchAll(/--[a-z-]+(?= VALUE| {2})/g))
      expect(doc("commands.md")).toContain(flag);
  }
});

it("the README links every page of the manual", () => {
  const readme = readFileSync(join(REPO, "README.md"), "utf8");
  for (const name of readdirSync(join(REPO, "docs")).filter((file) => file.endsWith(".md")))
    expect(readme).toContain(`(docs/${name})`);
});
