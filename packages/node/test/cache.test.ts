import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, it } from "vitest";
import { pageText, project } from "../../../test/support/project.ts";
import { searchPages } from "../src/index.ts";

const WORDS = [
  "lock",
  "locking",
  "cache",
  "walrus",
  "max_retry_ms",
  "连接池",
  "блокировки",
  "die der und ist nicht Verbindungen",
  "\n\n## Part\n",
];
const words = fc
  .array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 6 })
  .map((list) => list.join(" "));
const slug = fc.nat(29).map((n) => `p${n}`);
const change = fc.record({
  slug,
  body: fc.option(words),
  supersedes: fc.option(slug, { freq: 2 }),
  isShort: fc.nat(9).map((n) => n === 0),
});
const round = fc.record({
  changes: fc.array(change, { maxLength: 12, size: "max" }),
  query: fc.oneof(words, fc.constantFrom("walrsu", "cach", "Verbindung")),
});

it("the cache ranks as the pages do directly, through any run of changes", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(round, { minLength: 3, maxLength: 6 }), async (rounds) => {
      const p = project({ ".memory/.gitignore": "*" }, { git: false });
      for (const { changes, query } of rounds) {
        for (const { slug, body, supersedes, isShort } of changes) {
          if (body === null) rmSync(p.path(`.memory/${slug}.md`), { force: true });
          else
            p.put({
              [`.memory/${slug}.md`]: isShort
                ? body
                : pageText(slug, body, supersedes ? `supersedes: ${supersedes}\n` : ""),
            });
        }
        // A page that changed an instant ago is never trusted to the cache, and would not test it.
        await sleep(25);
        const options = { cwd: p.root, env: p.env, query, limit: 40 };
        const direct = { ...(await searchPages({ ...options, cache: false })), served_by: "index" };
        expect(await searchPages(options)).toEqual(direct);
        expect(await searchPages(options)).toEqual(direct);
      }
    }),
    { seed: 20_261_225, numRuns: 30 },
  );
});

it("no single damaged byte of the index changes a result", async () => {
  const p = project(
    Object.fromEntries(WORDS.map((body, n) => [`.memory/p${n}.md`, pageText("Title", body)])),
    { git: false },
  );
  const search = () => searchPages({ cwd: p.root, env: p.env, query: "lock walrus title" });
  await sleep(25);
  const expected = await search();
  const path = join(
    p.cache,
    readdirSync(p.cache).find((name) => name.endsWith(".index")),
  );
  const whole = readFileSync(path);
  await fc.assert(
    fc.asyncProperty(fc.nat(whole.length - 1), fc.integer({ min: 1, max: 255 }), async (at, flip) => {
      writeFileSync(
        path,
        whole.map((byte, index) => (index === at ? byte ^ flip : byte)),
      );
      expect(await search()).toEqual(expected);
    }),
    { seed: 20_261_225, numRuns: 200 },
  );
});
