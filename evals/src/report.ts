import { availableParallelism, cpus, totalmem } from "node:os";
import type { Interval } from "./statistics.ts";

export function printTable(title: string, head: string[], rows: (string | number)[][]): void {
  const line = (cells: (string | number)[]) => `| ${cells.join(" | ")} |`;
  console.log([`\n### ${title}\n`, line(head), line(head.map(() => "---")), ...rows.map(line)].join("\n"));
}

export function printNotes(notes: readonly string[]): void {
  if (notes.length > 0) console.log(`\n${notes.map((note) => `- ${note}`).join("\n")}`);
}

export function score(value: number): string {
  return value.toFixed(3);
}

export function withInterval({ mean, low, high }: Interval): string {
  return `${score(mean)} [${score(low)}, ${score(high)}]`;
}

export function difference({ mean, low, high }: Interval): string {
  const signed = (value: number) => `${value < -0.0005 ? "-" : "+"}${score(Math.abs(value))}`;
  return `${signed(mean)} [${signed(low)}, ${signed(high)}]`;
}

export function hardware(): string {
  const memory = Math.round(totalmem() / 2 ** 30);
  return `${cpus()[0]?.model}, ${availableParallelism()} cores, ${memory} GiB, ${process.platform} ${process.arch}, Node ${process.versions.node}`;
}

/** Runs an eval from the command line. A fault is one line and exit 1. */
export function runEval(main: () => Promise<void>): void {
  main().catch((error: Error) => {
    console.error(`ERROR: ${error.message}`);
    process.exitCode = 1;
  });
}
