import type { BriefLimits } from "./brief.ts";
import type { Candidate, Rendering } from "./candidates.ts";
import { LONG_PREAMBLE } from "./frame.ts";
import { Layout } from "./layout.ts";
import { countTokens } from "./size.ts";

/** The long preamble goes before unpinned items only where it takes no more of the budget than this. */
const PREAMBLE_SHARE = 1 / 8;

export function select(candidates: readonly Candidate[], unlistedPages: number, limits: BriefLimits): Layout {
  const empty = () => new Layout(candidates, unlistedPages, limits);
  const pins = candidates.filter(({ group }) => group === "pins");
  // A whole set can fit where its members one by one do not, since it shortens the closing line.
  const whole = (items: readonly Candidate[]) => {
    const layout = empty();
    for (const item of items) {
      layout.put(item, item.renderings.at(-1) ?? item.renderings[0]);
      if (layout.used[item.scope].lines > limits.lines) return undefined;
    }
    return layout.fits() ? layout : undefined;
  };
  const wanted = candidates.filter(({ isFiller }) => !isFiller);
  const layout = whole(candidates) ?? whole(wanted) ?? whole(pins) ?? empty();

  for (const pin of pins) if (!layout.chosen.has(pin)) layout.offer(pin, pin.renderings[0]);
  if (countTokens(LONG_PREAMBLE) <= limits.tokens * PREAMBLE_SHARE) layout.offerPreamble(LONG_PREAMBLE);
  for (const { item, rendering } of stepsOf(candidates)) {
    if (rendering.worth > (layout.chosen.get(item)?.worth ?? 0)) layout.offer(item, rendering);
  }
  layout.offerPreamble(LONG_PREAMBLE);
  return layout;
}

/** Every addition and upgrade, the most useful per token first. Ties keep the order of the text. */
function stepsOf(candidates: readonly Candidate[]): { item: Candidate; rendering: Rendering }[] {
  return candidates
    .filter(({ group }) => group !== "pins")
    .flatMap((item) =>
      item.renderings.map((rendering, at) => ({
        item,
        rendering,
        gain: gainOf(rendering, item.renderings[at - 1]),
      })),
    )
    .sort((a, b) => Number(a.item.isFiller) - Number(b.item.isFiller) || b.gain - a.gain);
}

/** A form that is a better buy than the shorter one is judged as an addition, and otherwise as an upgrade. */
function gainOf({ worth, size }: Rendering, shorter: Rendering | undefined): number {
  const whole = worth / size.quarters;
  if (!shorter) return whole;
  return Math.min(whole, (worth - shorter.worth) / (size.quarters - shorter.size.quarters));
}
