import type { Catalogue, Report } from "../command.ts";
import type { Parser } from "../parser.ts";

export async function generalHelp(catalogue: Catalogue): Promise<Report> {
  const commands = await Promise.all(
    [...catalogue].map(async ([name, load]) => ({
      name,
      description: (await load()).usage?.description ?? "",
    })),
  );
  const lines = [
    "lore: durable project memory for coding agents, as Markdown pages in the repository",
    "",
    "Usage: lore COMMAND [FLAGS]",
    "",
    "Commands:",
    ...commands.map(({ name, description }) => `  ${name.padEnd(14)}${description}`),
    "",
    "Examples:",
    '  lore search "why do writes take a lock"',
    "  lore search --touching src/store.ts",
    '  lore write --slug writes-take-a-lock --title "Writes take a lock" --kind decision \\',
    "    --source src/store.ts --body - < notes.md",
    "  lore show writes-take-a-lock",
    "",
    "Every command takes --json. lore COMMAND --help has its flags, and lore --version the version.",
  ];
  return { json: { commands }, lines };
}

export function commandHelp(parser: Parser): Report {
  const { path = "", description = "", details, examples = [], options = [] } = parser.definitions()[0] ?? {};
  const flags = options.map(({ nameSet, definition, description }) => ({
    flag:
      nameSet.toSorted((a, b) => a.length - b.length).join(", ") + (definition.includes("#") ? " VALUE" : ""),
    description,
  }));
  const width = Math.max(...flags.map(({ flag }) => flag.length)) + 2;
  const lines = [
    description.trim(),
    "",
    `Usage: ${path.trim().replace(/ \.\.\.$/, "")}${parser.takesMany ? " [ARGUMENT…]" : ""} [FLAGS]`,
    ...(details ? ["", ...details.trimEnd().split(/ *\n/)] : []),
    "",
    "Flags:",
    ...flags.map(({ flag, description }) => `  ${flag.padEnd(width)}${description}`),
    "",
    "Examples:",
    ...examples.flatMap(([what, command]) => [
      `  # ${what.trim()}`,
      ...command.split("\n").map((line) => `  ${line}`),
    ]),
  ];
  return { json: { help: lines.join("\n") }, lines };
}
