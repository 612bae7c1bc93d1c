/** A use case's result as data and as text, for the CLI, MCP and pi. `asText` makes lines safe to show. */
export interface Report {
  json: unknown;
  /** For stdout. */
  lines?: string[];
  /** For stdout, byte for byte unless that is a terminal. */
  raw?: string;
  /** For stderr, with or without `--json`. */
  notes?: string[];
  /** For a check that ran, and failed. The default is 0. */
  exitCode?: number;
}
