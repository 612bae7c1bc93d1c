import picomatch from "picomatch/posix.js";

const MOST_STARS = 6;
const LONGEST_GLOB = 1000;
const MOST_TRIES = 100_000;
/** picomatch hands these on as the repetitions of a regular expression. */
const REPETITION = /[)\]}]\+|\(.*[^/]\+/;

export type GlobMatcher = (glob: string) => (path: string) => boolean;

/** A glob becomes a regular expression, which can take for ever to fail. One that might matches nothing. */
export const globMatcher: GlobMatcher = (glob) => {
  const afterStars = Array.from(glob.matchAll(/\*+(?=(.?))/g), ([, next = ""]) => next);
  if (afterStars.length > MOST_STARS || glob.length > LONGEST_GLOB || REPETITION.test(glob))
    return () => false;
  const groups = countOf(glob, "{") + countOf(glob, "(");
  const choices = groups === 0 ? 1 : (2 + (countOf(glob, ",") + countOf(glob, "|")) / groups) ** groups;
  const matches = picomatch(glob, { dot: true, noextglob: true, nonegate: true });
  // The last star has to reach the end, so it is not tried in many ways.
  const triesOn = (path: string) =>
    afterStars.slice(0, -1).reduce((tries, next) => tries * placesFor(next, path), choices);
  return (path) => triesOn(path) <= MOST_TRIES && matches(path);
};

/** How many places a star could stop at, given the character that follows it. */
function placesFor(next: string, path: string): number {
  return /[?[{(|,)}]/.test(next) ? path.length : 1 + countOf(path, next);
}

function countOf(text: string, character: string): number {
  return text.split(character).length - 1;
}
