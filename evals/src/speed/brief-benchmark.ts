import { execFileSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { printTable } from "../report.ts";
import { LORE_BIN, type Workspace } from "../workspace.ts";
import { generateSentences, QUERIES } from "./corpus.ts";
import { pairedRow, Stopwatch } from "./measure.ts";
import { writeProject } from "./store.ts";

const PAGES = 1000;
const JOURNAL_LINES = 10_000;
const FACTS = 50;
const CHANGED_FILES = 5;
const ROUNDS = 60;

/** What an agent's automatic calls cost, beside a search of the same store. */
export function reportBriefCost(workspace: Workspace): void {
  const cwd = workspace.folder("brief");
  writeProject(cwd, PAGES, { cites: true });
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", ...args], {
      cwd,
      env: workspace.env,
    });
  writeNotes(join(cwd, ".memory"));
  git("init", "-q");
  git("add", "-A");
  git("commit", "-qm", "start");
  for (let file = 0; file < CHANGED_FILES; file++)
    appendFileSync(join(cwd, `src/module-${file}.ts`), "// edited\n");

  const watch = new Stopwatch(workspace, cwd);
  const lore = (...args: string[]) => watch.time(process.execPath, [LORE_BIN, ...args]);
  const search = (round: number) => lore("search", QUERIES[round % QUERIES.length] ?? "");
  const brief = () => lore("brief");
  for (let round = 0; round < ROUNDS; round++) search(round);
  for (let round = 0; round < 3; round++) brief();
  // A working tree's index is refreshed by whatever git command its user runs next.
  git("status");
  printTable(
    `${PAGES} pages, ${JOURNAL_LINES} journal lines, ${FACTS} facts and ${CHANGED_FILES} changed files`,
    ["", "Ratio", "Time"],
    [
      pairedRow("Warm search, over the floor", ROUNDS, () => watch.floor(), search),
      pairedRow("`brief`, over a warm search", ROUNDS, search, brief),
    ],
  );
}

function writeNotes(store: string): void {
  const sentences = generateSentences(JOURNAL_LINES + FACTS);
  const facts = sentences.splice(0, FACTS).map((text) => `- ${text}\n`);
  const entries = sentences.map((summary, line) => {
    const date = new Date(Date.UTC(2024, 0, 1 + Math.floor(line / 20))).toISOString().slice(0, 10);
    return `${JSON.stringify({ date, type: "log", summary })}\n`;
  });
  writeFileSync(join(store, "MEMORY.md"), facts.join(""));
  writeFileSync(join(store, "journal.jsonl"), entries.join(""));
}
