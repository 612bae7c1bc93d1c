import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { DEFAULT_SETTINGS, parseSettings } from "../../../packages/core/src/settings.ts";
import { REPO } from "../../../test/support/project.ts";

const read = (path) => JSON.parse(readFileSync(join(REPO, path), "utf8"));
const schema = read("apps/cli/lore.schema.json");
const { $schema: _, ...properties } = schema.properties;

function allows({ type, minimum, items }, value) {
  if (type === "array") return Array.isArray(value) && value.every((item) => allows(items, item));
  return type === "integer" ? Number.isInteger(value) && value >= minimum : typeof value === type;
}

describe("the schema of the settings", () => {
  it("describes every setting with its default, and allows no other", () => {
    const defaults = Object.entries(properties).map(([key, property]) => [key, property.default]);
    expect(Object.fromEntries(defaults)).toEqual(DEFAULT_SETTINGS);
    expect(Object.keys(properties).filter((key) => !properties[key].description)).toEqual([]);
    expect(schema.additionalProperties).toBe(false);
  });

  it.each(Object.keys(properties))("allows for %s what lore accepts", (key) => {
    const values = [true, false, null, -1, 0, 1, 1.5, 9000, "", "1", [], ["a"], [1], {}];
    const accepts = (value) => key in parseSettings(JSON.stringify({ [key]: value }), "f").settings;
    expect(values.filter((value) => allows(properties[key], value))).toEqual(values.filter(accepts));
  });

  it("is in both packages", () => {
    expect(read("package.json").files).toContain("apps/cli/lore.schema.json");
    expect(read("apps/cli/package.json").files).toContain("lore.schema.json");
  });
});
