import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { isWindows, project, REPO } from "../../test/support/project.ts";
import { PAGES, QUESTIONS } from "../src/agents/questions.ts";

const TSX = createRequire(import.meta.url).resolve("tsx");
const STAND_IN = `"${process.execPath}" --import "${TSX}" "${join(REPO, "evals/test/stand-in-agent.ts")}"`;

function accept(...args) {
  const command = ["--import", "tsx", "evals/src/agent.ts", "--id", "claude", ...args];
  return spawnSync(process.execPath, command, { cwd: REPO, env: project().env, encoding: "utf8" });
}

describe.skipIf(isWindows)("the acceptance run", () => {
  it("tells the arms apart", () => {
    const { stdout, status } = accept("--agent", STAND_IN);
    // The stand-in reads only the first hit for one wording, which the last question is meant to defeat.
    expect(stdout).toMatch(/\| file \| 4\/4 \| 4\/4 \| 0\/4 \| [34]\/4 \|/);
    expect(stdout).toMatch(/\| hooks \| 4\/4 \| 0\/4 \| ([1-4])\/4 \| \1\/4 \|/);
    expect(stdout).toMatch(/\| mcp \| 4\/4 \| 4\/4 \| 0\/4 \| [34]\/4 \|/);
    expect(stdout).toContain("| control | 4/4 | 0/4 | 0/4 | 0/4 |");
    expect(status).toBe(0);
  });

  it("does not count a search that came after a write", () => {
    expect(accept("--agent", `${STAND_IN} --write-first`, "--arm", "file").stdout).toContain(
      "| file | 4/4 | 0/4 |",
    );
  });

  it("counts a command that failed neither way", () => {
    const { stdout, status } = accept("--agent", "echo not logged in >&2; false", "--arm", "control");
    expect(stdout).toMatch(/\| control \| 0\/4 \| 0\/0 [\s\S]*control: exit 1: not logged in/);
    expect(status).toBe(1);
  });

  it("has each gold fact in one page's body, and nowhere else", () => {
    for (const { text, gold } of QUESTIONS) {
      expect(PAGES.filter(({ body }) => gold.test(body))).toHaveLength(1);
      expect([text, ...PAGES.flatMap(({ slug, title }) => [slug, title])].join(" ")).not.toMatch(gold);
    }
  });
});
