import { describe, expect, it } from "vitest";
import { parseSettings } from "../src/settings.ts";

const parse = (text) => parseSettings(text, ".lore.json");

describe("settings", () => {
  it.each(["", '{"$schema": "lore.schema.json"}'])("finds nothing wrong in %j", (text) => {
    expect(parse(text)).toEqual({ settings: {}, faults: [] });
  });

  it.each(["{oops", "[]", "null"])("names the file that holds %j, without quoting it", (text) => {
    const message = ".lore.json is not a JSON object, so it was passed over";
    expect(parse(text).faults).toEqual([{ code: "bad_settings", message, fix: "edit .lore.json" }]);
  });

  it.each([
    ["enabled", "no", "true or false"],
    ["include", [1], "a list of strings"],
    ["storeDir", 1, "a string"],
    ["maxRecall", -1, "a whole number, 0 or more"],
    ["maxMemoryTokens", 0, "a whole number, 1 or more"],
  ])("says what %s must be, and keeps the other settings", (key, value, expected) => {
    const message = `"${key}" in .lore.json must be ${expected}, so it was passed over`;
    expect(parse(JSON.stringify({ [key]: value, maxFacts: 9 }))).toEqual({
      settings: { maxFacts: 9 },
      faults: [{ code: "bad_settings", message, fix: "edit .lore.json" }],
    });
  });

  it("names an unknown key, with the nearest setting or else all of them", () => {
    expect(parse('{"maxFact": 1, "zzzzzz": 1}').faults).toMatchObject([
      {
        code: "unknown_setting",
        message: '"maxFact" in .lore.json is not a setting',
        fix: 'rename it to "maxFacts"',
      },
      { fix: expect.stringContaining("the settings are enabled, include") },
    ]);
  });
});
