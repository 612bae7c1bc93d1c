import type { Dialect } from "./hooks/dialect.ts";

/** All that lore knows of one coding agent. */
export interface Agent {
  /** What `--agent` calls it. */
  id: string;
  name: string;
  /** How its hooks speak, if it can run `lore hook`. */
  dialect?: Dialect;
}
