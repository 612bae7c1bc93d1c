/** `YYYY-MM-DDTHH:MM:SS` in local time with no zone, as pagelore's log has it. */
export function localTimestamp(now: Date): string {
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

export function localDate(now: Date): string {
  return localTimestamp(now).slice(0, 10);
}

/** The `YYYY-MM-DD` that `value` starts with, or "" if it starts with no date. */
export function leadingDate(value: string | undefined): string {
  return /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])/.exec(value ?? "")?.[0] ?? "";
}
