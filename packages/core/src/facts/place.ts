import { type OutlineHeading, scanOutline } from "../page/outline.ts";
import { caseless } from "../text/compare.ts";
import { DEFAULT_TOPIC, type Fact, PINNED_TOPIC, titlesOf } from "./facts.ts";
import { bodyOf } from "./hidden.ts";
import { namesRules } from "./pins.ts";

export interface Place {
  topic: string | undefined;
  pin: boolean;
}

interface Spot {
  /** How many of the file's lines come before the bullet. */
  before: number;
  /** The headings to write above it, and below it. */
  above: string[];
  below?: string[];
}

export function findSpot(file: string, facts: readonly Fact[], { topic, pin }: Place): Spot {
  const { written, firstLine } = bodyOf(file);
  const all = scanOutline(written).headings;
  const titles = titlesOf(all, written);
  const sections = all.filter((heading) => !titles.includes(heading));
  const startOf = (heading: OutlineHeading | undefined) => firstLine - 1 + (heading?.line ?? Infinity);
  const endOf = ({ line }: OutlineHeading, depth = 6) =>
    startOf(all.find((next) => next.line > line && next.depth <= depth));
  const isNamed = (heading: OutlineHeading, name: string) => caseless(heading.text) === caseless(name);
  const pins = all.filter((heading) => isNamed(heading, PINNED_TOPIC));
  const isInPins = (heading: OutlineHeading) =>
    pins.some((each) => heading.line >= each.line && startOf(heading) < endOf(each, each.depth));
  // A section that pins is never made last, where it would catch every line that a shell appends.
  const asFirst = (above: string[]): Spot => {
    const next = sections.find(({ depth }) => depth <= 2);
    return { before: startOf(next), above, below: next ? [] : [`## ${DEFAULT_TOPIC}`] };
  };
  // What follows a later level-1 heading, such as "Deprecated", takes on its meaning.
  const mainEnd = startOf(sections.find(({ depth }) => depth === 1));

  const name = topic ?? (pin ? PINNED_TOPIC : DEFAULT_TOPIC);
  const own = sections.find((heading) => isNamed(heading, name) && isInPins(heading) === pin);
  if (own && (name !== DEFAULT_TOPIC || startOf(own) <= mainEnd)) return { before: endOf(own), above: [] };
  if (pin) {
    const parent = pins.find(({ depth }) => depth < 6);
    const subheading = topic ? [`${"#".repeat((parent?.depth ?? 2) + 1)} ${topic}`] : [];
    return parent
      ? { before: endOf(parent, topic ? parent.depth : 6), above: subheading }
      : asFirst([`## ${PINNED_TOPIC}`, ...subheading]);
  }
  const untitled = facts.findLast((fact) => !fact.isUnderPinned && fact.headings.length === 0);
  if (untitled && caseless(name) === caseless(DEFAULT_TOPIC)) return { before: untitled.endLine, above: [] };
  return namesRules(name) ? asFirst([`## ${name}`]) : { before: mainEnd, above: [`## ${name}`] };
}
