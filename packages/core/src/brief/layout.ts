import type { Scope } from "../scope.ts";
import type { BriefLimits } from "./brief.ts";
import type { Candidate, Rendering } from "./candidates.ts";
import { closingLine, type LeftOut, loneLines, SCOPE_HEADINGS, SHORT_PREAMBLE } from "./frame.ts";
import { addSize, NO_SIZE, QUARTERS, type Size, sizeOfLine } from "./size.ts";

export type Limit = keyof BriefLimits;

/** The brief as it fills up. It knows the exact size of its text, with headings and closing line. */
export class Layout {
  readonly chosen = new Map<Candidate, Rendering>();
  /** The limit that last kept an item out, or short. */
  readonly refused = new Map<Candidate, Limit>();
  readonly leftOut: LeftOut;
  readonly used: Record<Scope, Size> = { project: NO_SIZE, global: NO_SIZE };
  private readonly headings = { project: new Set<string>(), global: new Set<string>() };
  private readonly candidates: readonly Candidate[];
  private readonly limits: BriefLimits;
  private preamble = SHORT_PREAMBLE;

  constructor(candidates: readonly Candidate[], unlistedPages: number, limits: BriefLimits) {
    this.candidates = candidates;
    this.limits = limits;
    this.leftOut = { pins: 0, facts: 0, entries: 0, pages: unlistedPages };
    for (const { group } of candidates) this.leftOut[group]++;
  }

  /** Adds the item or changes its form, if that keeps every limit. */
  offer(item: Candidate, rendering: Rendering): void {
    const used = { ...this.used, [item.scope]: this.usedWith(item, rendering) };
    const left = this.leftOut[item.group] - (this.chosen.has(item) ? 0 : 1);
    const limit = this.broken(used, { ...this.leftOut, [item.group]: left }, this.preamble);
    if (limit) this.refused.set(item, limit);
    else this.put(item, rendering);
  }

  /** Adds the item whether or not it fits. */
  put(item: Candidate, rendering: Rendering): void {
    this.used[item.scope] = this.usedWith(item, rendering);
    this.headings[item.scope].add(item.heading);
    if (!this.chosen.has(item)) this.leftOut[item.group]--;
    this.chosen.set(item, rendering);
  }

  offerPreamble(preamble: string): void {
    if (this.fits(preamble)) this.preamble = preamble;
  }

  fits(preamble = this.preamble): boolean {
    return this.broken(this.used, this.leftOut, preamble) === undefined;
  }

  text(): string {
    if (this.chosen.size === 0) {
      const room = this.limits.tokens * QUARTERS;
      const line = loneLines(this.leftOut).find((each) => sizeOfLine(each).quarters <= room);
      return line === undefined ? "" : `${line}\n`;
    }
    const parts = new Map<Scope, Map<string, string[]>>();
    for (const item of this.candidates) {
      const rendering = this.chosen.get(item);
      if (!rendering) continue;
      const sections = parts.get(item.scope) ?? new Map<string, string[]>();
      const lines = sections.get(item.heading) ?? [item.heading];
      lines.push(rendering.line);
      parts.set(item.scope, sections.set(item.heading, lines));
    }
    const body = [...parts].flatMap(([scope, sections]) => [SCOPE_HEADINGS[scope], ...sections.values()]);
    return `${[this.preamble, ...body.flat(), closingLine(this.leftOut)].filter(Boolean).join("\n")}\n`;
  }

  private usedWith(item: Candidate, { size }: Rendering): Size {
    const headings = this.headings[item.scope];
    let used = addSize(addSize(this.used[item.scope], size), this.chosen.get(item)?.size ?? NO_SIZE, -1);
    if (headings.size === 0) used = addSize(used, sizeOfLine(SCOPE_HEADINGS[item.scope]));
    return headings.has(item.heading) ? used : addSize(used, sizeOfLine(item.heading));
  }

  private broken(used: Record<Scope, Size>, leftOut: LeftOut, preamble: string): Limit | undefined {
    const { project, global } = used;
    const spare =
      this.limits.tokens * QUARTERS - project.quarters - global.quarters - sizeOfLine(preamble).quarters;
    if (spare < 0) return "tokens";
    if (Math.max(project.lines, global.lines) > this.limits.lines) return "lines";
    if (Math.max(project.bytes, global.bytes) > this.limits.bytes) return "bytes";
    return sizeOfLine(closingLine(leftOut)).quarters > spare ? "tokens" : undefined;
  }
}
