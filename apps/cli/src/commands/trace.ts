import { LoreError, readTraces, type SeenFault, type Trace } from "@lore/node";
import { Command, Option } from "clipanion";
import { type Report, ScopedCommand } from "../command.ts";

export class TraceCommand extends ScopedCommand {
  static override paths = [["trace"]];
  static override usage = Command.Usage({
    description: "List what briefs and flushes did, and their faults",
    examples: [
      ["One in full", "lore trace 3fa8"],
      ["What went wrong", "lore trace --faults"],
    ],
  });

  id = Option.String({ name: "ID", required: false });
  faults = Option.Boolean("--faults", false, { description: "List the faults, each once" });
  limit = Option.String("-k,--limit", { description: "How many traces to list (default: 20)" });

  async report(): Promise<Report> {
    if (this.faults && this.limit !== undefined)
      throw new LoreError("usage", "--faults lists every fault, and takes no limit", "lore trace --faults");
    const limit = this.limit === undefined ? undefined : Number(this.limit);
    const { traces, total, faults } = await readTraces({ ...this.options, id: this.id, limit });
    if (this.faults)
      return { json: { faults }, lines: faults.length ? faults.map(faultLine) : ["no faults"] };
    if (this.id !== undefined) return { json: traces[0], lines: traces.flatMap(detailLines) };
    const more = total > traces.length ? [`and ${total - traces.length} more: lore trace -k ${total}`] : [];
    return {
      json: { traces, total },
      lines: total === 0 ? ["no brief or flush has been logged"] : [...traces.map(traceLine), ...more],
    };
  }
}

function headOf({ id, ts, event, scope }: Trace): string {
  return `${id}  ${ts}  ${event}  ${scope}`;
}

function traceLine(trace: Trace): string {
  const counts = Object.entries({ ...trace.details, faults: trace.faults }).flatMap(([name, value]) => {
    const count = Array.isArray(value) ? value.length : value;
    return typeof count === "number" && name !== "items" ? [`${name} ${count}`] : [];
  });
  return `${headOf(trace)}  ${counts.join(", ")}`;
}

function detailLines(trace: Trace): string[] {
  const { session, details, faults } = trace;
  const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
  return [
    headOf(trace),
    ...(session === null ? [] : [`  session: ${session}`]),
    ...Object.entries(details).flatMap(([name, value]) =>
      Array.isArray(value)
        ? [`  ${name}:`, ...value.map((each) => `    ${asText(each)}`)]
        : [`  ${name}: ${asText(value)}`],
    ),
    ...faults.map(({ type, message }) => `  ⚠ ${type}: ${message}`),
  ];
}

function faultLine({ type, scope, message, trace, ts, count }: SeenFault): string {
  const seen =
    trace === null ? "" : ` (seen ${count === 1 ? "once" : `${count} times`}, last ${ts} in ${trace})`;
  return `${type}  ${scope ? `${scope}  ` : ""}${message}${seen}`;
}
