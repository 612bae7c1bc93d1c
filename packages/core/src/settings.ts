import { LoreError } from "./errors.ts";

export interface Settings {
  /** A page with one of these statuses is not current. */
  staleStatuses: string[];
  /** Regular expressions. A likely secret that one of them matches is a false alarm. */
  secretAllow: string[];
}

export const DEFAULT_SETTINGS: Settings = {
  staleStatuses: ["superseded", "obsolete", "deprecated"],
  secretAllow: [],
};

/** The settings that a file gives. Other tools share `.lore.json`, so their keys are passed over. */
export function parseSettings(text: string, file: string): Partial<Settings> {
  const given = parseObject(text, file);
  const settings: Partial<Settings> = {};
  for (const key of Object.keys(DEFAULT_SETTINGS) as (keyof Settings)[]) {
    const value = given[key];
    if (value === undefined) continue;
    if (!Array.isArray(value) || !value.every((item) => typeof item === "string")) {
      throw new LoreError(
        "bad_settings",
        `"${key}" in ${file} must be a list of strings`,
        `edit ${file}, then run this again`,
      );
    }
    settings[key] = value;
  }
  return settings;
}

function parseObject(text: string, file: string): Record<string, unknown> {
  try {
    const value = JSON.parse(text.replace(/^\uFEFF/, ""));
    if (typeof value === "object" && value !== null && !Array.isArray(value)) return value;
  } catch {
    // The parser's own message quotes the file, which may hold a secret.
  }
  throw new LoreError("bad_settings", `${file} is not a JSON object`, `edit ${file}, then run this again`);
}
