// Makes `npm install -g git+…` work: npm runs this in its temporary clone, then packs the clone.
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const { env } = process;

if (!env.npm_config_user_agent?.startsWith("pnpm")) {
  if (!existsSync("apps/cli/dist/lore.cjs")) await import("./setup.mjs");
  if (env.npm_config_global === "true") replaceLinkToClone();
}

/**
 * npm's nested install inherits global mode and links the temporary clone into the global folder.
 * The real install would then unpack through that link, and be deleted along with the clone.
 */
function replaceLinkToClone() {
  const clone = realpathSync(".");
  if (!/[\\/]git-clone[^\\/]*$/.test(clone)) return;
  const { name } = JSON.parse(readFileSync("package.json", "utf8"));
  const library = process.platform === "win32" ? "" : "lib";
  const link = join(env.npm_config_global_prefix ?? "", library, "node_modules", name);
  if (lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() && realpathSync(link) === clone) {
    unlinkSync(link);
    mkdirSync(link);
  }
}
