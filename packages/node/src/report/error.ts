import { LoreError } from "@lore/core";
import { redact, USAGE_CODES } from "@lore/core/internal";
import { asText } from "./text.ts";

interface DescribedError extends Pick<LoreError, "code" | "message" | "fix"> {
  isUsage: boolean;
  /** The cause and the `FIX:` line. Only a fault that lore did not expect gets a stack trace. */
  text: string;
}

export function describeError(error: unknown): DescribedError {
  const isSystemFault = error instanceof Error && "syscall" in error;
  const { code, message, fix } = error instanceof LoreError ? error : unexpected(error, isSystemFault);
  const isUsage = USAGE_CODES.some((usage) => usage === code);
  const label = isUsage || code === "internal" ? "ERROR" : "REJECTED";
  const isBug = error instanceof Error && code === "internal" && !isSystemFault;
  const text = asText([`${label}: ${message} [${code}]`, `FIX: ${fix}`]);
  return { code, message, fix, isUsage, text: isBug ? text + redact(`${error.stack}\n`) : text };
}

function unexpected(error: unknown, isSystemFault: boolean): LoreError {
  const fix = isSystemFault
    ? "check the disk and the permissions, then run the command again"
    : "this is a bug in lore: please report it with the trace below";
  return new LoreError("internal", error instanceof Error ? error.message : String(error), fix);
}
