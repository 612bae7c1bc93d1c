import { isAbsolute, join } from "node:path";

export type Environment = Record<string, string | undefined>;

export function userHomeFolder(env: Environment): string {
  return (process.platform === "win32" ? env.USERPROFILE : env.HOME) || os().homedir();
}

export function userCacheFolder(env: Environment): string {
  if (env.XDG_CACHE_HOME && isAbsolute(env.XDG_CACHE_HOME)) return join(env.XDG_CACHE_HOME, "lore");
  const home = userHomeFolder(env);
  if (process.platform === "win32") return join(env.LOCALAPPDATA || join(home, "AppData", "Local"), "lore");
  return join(home, process.platform === "darwin" ? "Library/Caches" : ".cache", "lore");
}

export function temporaryFolder(env: Environment): string {
  return env.TMPDIR || os().tmpdir();
}

/** Loaded on demand, since the environment nearly always has the answer. */
function os() {
  return process.getBuiltinModule("node:os");
}
