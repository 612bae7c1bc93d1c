import picomatch from "picomatch/posix.js";

/** Each star multiplies the work that a failing match can take. */
const MOST_STARS = 6;

export type GlobMatcher = (glob: string) => (path: string) => boolean;

export const globMatcher: GlobMatcher = (glob) => {
  if ((glob.match(/\*+/g)?.length ?? 0) > MOST_STARS || glob.length > 1000) return () => false;
  return picomatch(glob, { dot: true, noextglob: true, nonegate: true });
};
