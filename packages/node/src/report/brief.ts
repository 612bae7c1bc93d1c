import type { BriefResult } from "../use-cases/brief.ts";
import { pageTable } from "./page-table.ts";
import type { Report } from "./report.ts";

const MOST_FAULTS = 10;

/** A brief that was read with `explain` is shown as its page table. */
export function reportBrief(brief: BriefResult): Report {
  if (!brief.enabled)
    return { json: brief, notes: ['lore is turned off, by LORE_DISABLE or "enabled": false'] };
  const output = brief.items ? { lines: pageTable(brief) } : { raw: brief.text };
  return { json: brief, ...output, notes: describeFaults(brief) };
}

function describeFaults({ faults }: BriefResult): string[] {
  const more = faults.length - MOST_FAULTS;
  return [
    ...faults.slice(0, MOST_FAULTS).map(({ type, message }) => `fault: ${message} [${type}]`),
    ...(more > 0 ? [`and ${more} more: lore trace --faults`] : []),
  ];
}
