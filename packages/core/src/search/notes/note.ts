import type { PageRecord } from "../index/format.ts";

/** A fact or a journal entry, as search sees it. */
export interface Note {
  type: "fact" | "journal";
  /** Its id, without the scope. */
  slug: string;
  line: number;
  text: string;
  /** A fact's topic, or an entry's type. */
  label: string;
  date: string;
}

/** A note's name in a segment is the letter of its type, its line, and a fact's id. Its record has the rest. */
export function nameOfNote({ type, line, slug }: Note): string {
  return type === "fact" ? `f${line} ${slug}` : `j${line}`;
}

export function readNote(name: string, { title, kind, updated }: PageRecord): Note {
  const type = name.startsWith("f") ? "fact" : "journal";
  const [line, slug = `journal:${line}`] = name.slice(1).split(" ");
  return { type, slug, line: Number(line), text: title, label: kind, date: updated };
}
