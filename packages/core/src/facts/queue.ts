import type { FactRequest } from "./wording.ts";

export interface StagedFact extends FactRequest {
  ts: string;
  /** 1-based. */
  line: number;
}

export interface Queue {
  /** The facts that await a flush. */
  staged: StagedFact[];
  /** The lines that are neither blank nor a fact. */
  badLines: number[];
}

export function parseQueue(file: string): Queue {
  const queue: Queue = { staged: [], badLines: [] };
  file.split("\n").forEach((source, at) => {
    if (source.trim() === "") return;
    const { ts, text, topic, pin, rejected } = parseRecord(source);
    if (typeof text !== "string") queue.badLines.push(at + 1);
    else if (!rejected) {
      const place = { topic: typeof topic === "string" ? topic : undefined, pin: pin === true };
      queue.staged.push({ ts: typeof ts === "string" ? ts : "", text, ...place, line: at + 1 });
    }
  });
  return queue;
}

export function formatStaged({ text, topic, pin }: FactRequest, ts: string): string {
  return `${JSON.stringify({ ts, text, topic: topic || undefined, pin: pin || undefined })}\n`;
}

/** Drops the flushed facts' lines, and marks the rejected ones with their code. Every other line stays. */
export function settleQueue(
  file: string,
  flushed: readonly StagedFact[],
  rejected: readonly { staged: StagedFact; code: string }[],
): string {
  const done = new Set(flushed.map(({ line }) => line));
  const codes = new Map(rejected.map(({ staged, code }) => [staged.line, code]));
  const lines = file.split("\n").flatMap((source, at) => {
    const code = codes.get(at + 1);
    if (code) return JSON.stringify({ ...parseRecord(source), rejected: code });
    return done.has(at + 1) || source.trim() === "" ? [] : source;
  });
  return lines.map((line) => `${line}\n`).join("");
}

function parseRecord(line: string): Record<string, unknown> {
  try {
    return JSON.parse(line.trim()) ?? {};
  } catch {
    return {};
  }
}
