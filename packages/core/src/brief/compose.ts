import type { Fault } from "../log/fault.ts";
import { SCOPES } from "../scope.ts";
import type { Brief, BriefInput, BriefItem, BriefLimits } from "./brief.ts";
import { type Candidate, listCandidates } from "./candidates.ts";
import { totalOf } from "./frame.ts";
import type { Layout, Limit } from "./layout.ts";
import { select } from "./select.ts";
import { countTokens, QUARTERS } from "./size.ts";
import { clip } from "./wording.ts";

const LONGEST_QUOTE = 80;

/** What an agent should load first, within the limits. The same input gives the same brief. */
export function composeBrief({ scopes: given, limits }: BriefInput): Brief {
  const scopes = SCOPES.flatMap((name) => given.filter(({ scope }) => scope === name));
  const candidates = listCandidates(scopes);
  const unlistedPages = scopes.reduce((sum, scope) => sum + scope.unlistedPages, 0);
  const layout = select(candidates, unlistedPages, limits);
  const text = layout.text();
  return {
    text,
    tokens: countTokens(text),
    omitted: totalOf(layout.leftOut),
    faults: candidates
      .filter((item) => item.group === "pins" && !layout.chosen.has(item))
      .map((pin) => pinFault(pin, nameLimit(layout.refused.get(pin), limits))),
    items: candidates.map((item) => explain(item, layout, limits)),
    usage: scopes.map(({ scope }) => {
      const { lines, bytes } = layout.used[scope];
      return { scope, lines, bytes };
    }),
  };
}

function explain(item: Candidate, layout: Layout, limits: BriefLimits): BriefItem {
  const { id, type, scope, origin, group, merit, renderings } = item;
  const chosen = layout.chosen.get(item);
  const limit = nameLimit(layout.refused.get(item), limits);
  const shortfall = chosen ? `, shortened for ${limit}` : `, but no room in ${limit}`;
  return {
    id,
    type,
    scope,
    origin,
    pinned: group === "pins",
    cost: Math.ceil((chosen ?? renderings[0]).size.quarters / QUARTERS),
    form: chosen?.form ?? null,
    minimum: renderings[0].form,
    reason: chosen?.form === "full" ? merit : merit + shortfall,
  };
}

function pinFault({ id, scope, origin, renderings }: Candidate, limit: string): Fault {
  const quote = clip(renderings[0].line.slice("- ".length), LONGEST_QUOTE);
  const message = `the pinned fact at ${origin} in the ${scope} scope does not fit in ${limit}: "${quote}"`;
  return { type: "pin_over_budget", message, id, scope };
}

function nameLimit(limit: Limit | undefined, limits: BriefLimits): string {
  return limit === "lines" || limit === "bytes"
    ? `the scope's ${limits[limit]} ${limit}`
    : `the budget of ${limits.tokens} tokens`;
}
