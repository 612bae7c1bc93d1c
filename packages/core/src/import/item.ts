import type { FactRequest } from "../facts/wording.ts";
import type { JournalEntry } from "../journal/journal.ts";

/** A file of another store. */
export interface Original {
  /** The store's folder, as a key: links and supersession do not cross from one to another. */
  folder: string;
  /** Its path below that folder, in forward slashes. */
  name: string;
  /** What tells it from every other file, in a form that may be committed. */
  origin: string;
  /** For a file in `archive/`: the origin that it would have outside, if no file is there. */
  archivedFrom?: string | undefined;
  text: string;
}

/** What is imported or refused as one: a whole note, or a part of a facts file or a journal. */
export type Item = PageItem | FactItem | EntryItem | (Part & { type: "unreadable"; reason: string });

interface Part {
  file: Original;
  /** Nothing where the item is the whole file. */
  line?: number;
  /** All that it would bring into the store, to be searched for secrets. */
  words: string;
}

export interface PageItem extends Part {
  type: "page";
}

export interface FactItem extends Part {
  type: "fact";
  request: FactRequest;
  added: string | undefined;
}

export interface EntryItem extends Part {
  type: "entry";
  /** One with no date gets the day of the import. */
  entry: JournalEntry & Record<string, unknown>;
}

/** What a plan does with an item. */
export interface Fate {
  outcome: "imported" | "skipped" | "refused";
  reason?: string;
  id?: string;
  hasNoSources?: boolean;
  /** A fact that found no room, and is a journal entry. */
  isPastCap?: boolean;
}

export type Fates = Map<Item, Fate>;

export const ALREADY_THERE: Fate = { outcome: "skipped", reason: "it is in the store already" };
