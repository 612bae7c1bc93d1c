/** Comparing two names takes the product of their lengths, and nobody types a longer one. */
const LONGEST_NAME = 200;

/** The candidate that `name` is most likely a slip for, if any is close. */
export function nearest(name: string, candidates: Iterable<string>): string | undefined {
  if (name.length > LONGEST_NAME) return undefined;
  const wanted = name.toLowerCase();
  const allowed = Math.max(2, Math.floor(wanted.length / 3));
  let best: string | undefined;
  let bestCost = Number.POSITIVE_INFINITY;
  for (const candidate of [...candidates].sort()) {
    const known = candidate.toLowerCase();
    const cost = costOf(wanted, known, allowed);
    if (cost < bestCost) [best, bestCost] = [candidate, cost];
  }
  return best;
}

/** A few slips cost least, then one name inside the other, then a slip in a name that is cut short. */
function costOf(wanted: string, known: string, allowed: number): number {
  const [shorter, longer] = wanted.length < known.length ? [wanted, known] : [known, wanted];
  const distance = editDistance(wanted, known, allowed);
  if (distance <= allowed && distance < longer.length) return distance;
  if (shorter.length >= 3 && longer.includes(shorter)) return allowed + 1 - shorter.length / longer.length;
  const fromStart = editDistance(wanted, known.slice(0, wanted.length), 2);
  return wanted.length >= 8 && fromStart <= 2 ? allowed + 1 + fromStart : Number.POSITIVE_INFINITY;
}

/** Edits between two strings, a swap of neighbours counting as one. Past `limit` it is `limit + 1`. */
export function editDistance(a: string, b: string, limit: number): number {
  if (Math.abs(a.length - b.length) > limit) return limit + 1;
  let twoAbove: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    let least = i;
    for (let j = 1; j <= b.length; j++) {
      const substitute = (above[j - 1] ?? 0) + (a[i - 1] === b[j - 1] ? 0 : 1);
      let cost = Math.min(substitute, (above[j] ?? 0) + 1, (row[j - 1] ?? 0) + 1);
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) {
        cost = Math.min(cost, (twoAbove[j - 2] ?? 0) + 1);
      }
      row.push(cost);
      if (cost < least) least = cost;
    }
    if (least > limit) return limit + 1;
    twoAbove = above;
    above = row;
  }
  return Math.min(above[b.length] ?? 0, limit + 1);
}
