import type { Fact } from "../facts/facts.ts";
import type { Freshness } from "../freshness/verdict.ts";
import type { JournalEntry } from "../journal/journal.ts";
import type { Fault } from "../log/fault.ts";
import type { Scope } from "../scope.ts";
import type { Form, ItemType } from "./item-types.ts";

export interface BriefPage {
  /** Already scoped. */
  id: string;
  title: string;
  kind: string;
  updated: string;
  freshness: Freshness;
  /** The changed files of the working tree that it cites. */
  touching: string[];
}

export interface BriefScope {
  scope: Scope;
  /** `file` is given for a fact or an entry of an included folder. */
  facts: (Fact & { file?: string })[];
  /** The latest few, without archived facts. `sortDate` stands in for a date that is missing or in the future. */
  journal: (JournalEntry & { line: number; sortDate?: string; file?: string })[];
  /** Current pages only, best first. */
  pages: BriefPage[];
  /** Current pages that are not in `pages`. They count as left out. */
  unlistedPages: number;
}

/** `lines` and `bytes` hold for each scope's part of the text. */
export interface BriefLimits {
  tokens: number;
  lines: number;
  bytes: number;
}

export interface BriefInput {
  scopes: BriefScope[];
  limits: BriefLimits;
}

export interface BriefItem {
  id: string;
  type: ItemType;
  scope: Scope;
  /** `MEMORY.md:12`, `journal.jsonl:7`, or a page's id. */
  origin: string;
  pinned: boolean;
  /** The tokens of its form, or of its minimum if it was left out. */
  cost: number;
  /** `null` if it was left out. */
  form: Form | null;
  minimum: Form;
  reason: string;
}

export interface Brief {
  /** All that is printed, with its final newline. */
  text: string;
  tokens: number;
  omitted: number;
  faults: Fault[];
  items: BriefItem[];
  usage: { scope: Scope; lines: number; bytes: number }[];
}
