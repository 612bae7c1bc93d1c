/** The project's memory, and the user's own across projects. The project's comes first, and wins a tie. */
export const SCOPES = ["project", "global"] as const;
export type Scope = (typeof SCOPES)[number];

const GLOBAL_PREFIX = "global:";

/** The id that is unique across both scopes. */
export function scopedId(scope: Scope, id: string): string {
  return scope === "global" ? GLOBAL_PREFIX + id : id;
}

/** A bare name leaves the scope open. */
export function splitScope(name: string): { scope: "global" | undefined; name: string } {
  return name.startsWith(GLOBAL_PREFIX)
    ? { scope: "global", name: name.slice(GLOBAL_PREFIX.length) }
    : { scope: undefined, name };
}
