import { redact } from "@lore/core/internal";
import type { LoreOptions } from "../settings/context.ts";
import { describeError } from "./error.ts";
import type { Report } from "./report.ts";
import { asText, noticeLines } from "./text.ts";

export interface Transcript {
  text: string;
  isError: boolean;
}

/** All that the CLI would print for a call, as one text, for a host with no stderr. It never throws. */
export async function transcribe<Options extends LoreOptions>(
  options: Options,
  call: (options: Options) => Promise<Report>,
): Promise<Transcript> {
  const warnings: string[] = [];
  const heard: Options = { ...options, onNotice: (notice) => warnings.push(...noticeLines(notice)) };
  try {
    const { lines = [], raw = "", notes = [] } = await call(heard);
    const remarks = asText([...notes.filter(Boolean).map(redact), ...warnings]);
    // Remarks come before a page's own text, which could otherwise forge them.
    return { text: (raw === "" ? asText(lines) + remarks : remarks + raw).trimEnd(), isError: false };
  } catch (error) {
    return { text: (asText(warnings) + describeError(error).text).trimEnd(), isError: true };
  }
}
