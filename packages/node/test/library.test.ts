import { expect, it } from "vitest";
import { FILLER, project } from "../../../test/support/project.ts";
import { showPage, writePage } from "../src/index.ts";

it("parallel writes in one process lose nothing, and use the given clock", async () => {
  const p = project();
  const page = { cwd: p.root, env: p.env, slug: "shared", now: () => new Date(2031, 4, 6) };
  const write = (n) =>
    writePage({ ...page, title: "T", kind: "bug", sources: ["src/a.ts"], body: `## S${n}\n\n${FILLER}` });
  await Promise.all(Array.from({ length: 20 }, (_, n) => write(n)));
  const { text, updated } = await showPage(page);
  expect(text.match(/^## S/gm)).toHaveLength(20);
  expect(updated).toBe("2031-05-06");
});
