import { type Merged, mergeLines } from "../text/three-way.ts";

/** One thing as the common ancestor and the two branches have it. */
export interface Versions<T> {
  base: T;
  ours: T;
  theirs: T;
}

export function mapVersions<T, U>({ base, ours, theirs }: Versions<T>, map: (version: T) => U): Versions<U> {
  return { base: map(base), ours: map(ours), theirs: map(theirs) };
}

/** The version that stands, unless the two sides made different changes. */
export function undisputed({ base, ours, theirs }: Versions<string>): string | undefined {
  if (ours === base) return theirs;
  return theirs === base || theirs === ours ? ours : undefined;
}

/** Merges runs of whole lines. A version that lacks the run has "". */
export function mergeText(versions: Versions<string>): Merged {
  const agreed = undisputed(versions);
  if (agreed !== undefined) return clean(agreed);
  if (Object.values(versions).includes("")) return conflict(versions);
  const { base, ours, theirs } = mapVersions(versions, (text) => text.slice(0, -1));
  const { text, isConflicted } = mergeLines(ours, base, theirs, ["ours", "theirs"]);
  return { text: `${text}\n`, isConflicted };
}

export function clean(text: string): Merged {
  return { text, isConflicted: false };
}

/** Git's markers around both sides, after the lines that they start with alike. */
export function conflict({ ours, theirs }: Versions<string>): Merged {
  let alike = 0;
  while (alike < ours.length && ours[alike] === theirs[alike]) alike++;
  const from = ours.slice(0, alike).lastIndexOf("\n") + 1;
  const text = `${ours.slice(0, from)}<<<<<<< ours\n${ours.slice(from)}=======\n${theirs.slice(from)}>>>>>>> theirs\n`;
  return { text, isConflicted: true };
}

export function joinMerged(parts: readonly Merged[]): Merged {
  return {
    text: parts.map((part) => part.text).join(""),
    isConflicted: parts.some((part) => part.isConflicted),
  };
}
