import { readStats, type Stats } from "@lore/node";
import { Command, Option } from "clipanion";
import { type Report, StoreCommand } from "../command.ts";

const MOST_LISTED = 20;

export class StatsCommand extends StoreCommand {
  static override paths = [["stats"]];
  static override usage = Command.Usage({
    description: "Report on writes, refusals and searches that found nothing",
    examples: [["Since a date", "lore stats --since 2026-01-31"]],
  });

  since = Option.String("--since", { description: "Count from this date, as YYYY-MM-DD" });

  async report(): Promise<Report> {
    const stats = await readStats({ ...this.options, since: this.since });
    return {
      json: stats,
      lines: stats.span ? [stats.span.join(" … "), "", ...usageLines(stats)] : ["nothing has been logged"],
    };
  }
}

function usageLines(stats: Stats): string[] {
  const row = (name: string, count: number, detail: string) =>
    `${name.padEnd(14)}${String(count).padStart(5)}   ${detail}`;
  const percent = (share: number) => `${Math.round(share * 100)}%`;
  return [
    row(
      "writes",
      stats.writes,
      `(${stats.creates} new, ${stats.merges} amended, median ${stats.median_chars} characters)`,
    ),
    row("refused", stats.rejects, `(${percent(stats.reject_rate)} of attempts)`),
    ...Object.entries(stats.reject_codes).map(([code, count]) => row("", count, code)),
    row(
      "searches",
      stats.searches,
      `(${stats.zero_hit_searches} found nothing, ${percent(stats.zero_hit_rate)})`,
    ),
    ...latest(stats.zero_hit_queries, "miss"),
    row("conversations", stats.sessions, `(${stats.sessions_unrecorded} searched and never wrote)`),
    ...latest(stats.sessions_unrecorded_ids, "never wrote"),
  ];
}

function latest(items: string[], label: string): string[] {
  const more = items.length > MOST_LISTED ? [`and ${items.length - MOST_LISTED} earlier, in --json`] : [];
  return [...items.slice(-MOST_LISTED).map((item) => `${label}: ${item}`), ...more].map(
    (line) => `${" ".repeat(22)}${line}`,
  );
}
