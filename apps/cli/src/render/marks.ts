interface Marked {
  status: string;
  superseded_by: string | null;
  sources: string[];
}

/** The warnings that end a page's line. A folder read in place is free of the rule that pages cite sources. */
export function marksOf(
  { status, superseded_by, sources }: Marked,
  { inPlace }: { inPlace: boolean },
): string[] {
  const marks = sources.length === 0 && !inPlace ? ["⚠ no sources"] : [];
  if (superseded_by !== null) marks.push(`⚠ superseded by ${superseded_by}`);
  else if (status === "superseded") marks.push("⚠ superseded");
  return marks;
}

export const NO_STORE = "there is no store here; the first lore write creates one";
