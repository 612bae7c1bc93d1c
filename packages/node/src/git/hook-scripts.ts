const HEADER = "#!/bin/sh\n# Written by lore init --git-hook.\n";

/** Only exit 1 blocks: any other comes from a lore that cannot run here. */
const SCAN = `blocked=0
refs=$(cat; echo .)
if command -v lore >/dev/null; then
  printf %s "\${refs%.}" | lore hook pre-push -- "$@"
  [ $? = 1 ] && [ "$LORE_SCAN_BLOCK" != 0 ] && blocked=1
else
  echo "warning: lore is not on PATH, so this push was not scanned for secrets" >&2
fi
`;

/** The folder is looked up on each run, so that it follows the user's setting and the worktree. */
const findOwnHook = (name: string) =>
  `folder=$(git config --type=path --get-all core.hooksPath | grep -v '/lore/hooks$' | tail -n 1)
hook="\${folder:-$(git rev-parse --git-common-dir)/hooks}/${name}"
`;

export const PRE_PUSH_ALONE = `${HEADER}${SCAN}exit $blocked\n`;

export const PRE_PUSH_BESIDE = `${HEADER}${SCAN}${findOwnHook("pre-push")}if [ -x "$hook" ]; then
  printf %s "\${refs%.}" | "$hook" "$@" || exit
fi
exit $blocked
`;

/** Runs the user's hook of this name, as git would have. */
export function forwarder(name: string): string {
  return `${HEADER}${findOwnHook(name)}[ -x "$hook" ] || exit 0\nexec "$hook" "$@"\n`;
}

export function isLoreHook(script: string): boolean {
  return script.startsWith(HEADER);
}

/** Whether the hook of this name is lore's, with nothing added or changed. */
export function isUntouchedHook(name: string, script: string): boolean {
  return name === "pre-push"
    ? [PRE_PUSH_ALONE, PRE_PUSH_BESIDE].includes(script)
    : script === forwarder(name);
}
