import { isConstraint } from "./pins.ts";

/** Markdown's own way to end a list. */
export const LIST_END = "<!-- -->";

export const ENDS_IN_COLON = /[:：][*_]*$/;
const WARNS_OFF =
  /\b(?:avoid|forbidden|prohibited|banned|disallowed|not allowed|(?:should|may) ?not|shouldn['’]t)\b/i;
const BREAK = /^\s*(?:<!--\s*-->|(?:[-*_]\s*){3,})\s*$/;

/** A paragraph, or a bullet with all that is indented under it. */
interface Block {
  text: string;
  line: number;
  endLine: number;
  isBullet: boolean;
  /** The line of the heading above it. */
  section: number;
}

/** Joins a rule that ends in a colon with its list, whose items would say the opposite without it. */
export function joinLeadIns<B extends Block>(blocks: readonly B[], lineAt: (line: number) => string): B[] {
  const joined: B[] = [];
  let lead: B | undefined;
  for (const block of blocks) {
    const isLeadIn =
      ENDS_IN_COLON.test(block.text) && (isConstraint(block.text) || WARNS_OFF.test(block.text));
    if (lead && !(isLeadIn && lead.isBullet) && continues(lead, block, lineAt)) {
      lead.text += ` - ${block.text}`;
      lead.endLine = block.endLine;
      continue;
    }
    lead = isLeadIn ? { ...block } : undefined;
    joined.push(lead ?? block);
  }
  return joined;
}

function continues(lead: Block, next: Block, lineAt: (line: number) => string): boolean {
  if (!next.isBullet || next.section !== lead.section) return false;
  const between = Array.from({ length: next.line - lead.endLine - 1 }, (_, at) =>
    lineAt(lead.endLine + 1 + at),
  );
  // Among a bullet's own siblings, only a blank line can show where its items stop.
  const endsAtBlank = lead.isBullet && !ENDS_IN_COLON.test(lead.text);
  return !between.some((line) => BREAK.test(line) || (endsAtBlank && line.trim() === ""));
}
