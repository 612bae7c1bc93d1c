import { join } from "node:path";
import { keyOf, pathWithin } from "../files/paths.ts";
import { readPlainFile } from "../files/plain-file.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Context } from "../settings/context.ts";

/** The file in git's own folder that holds a home store's id, since `git clean` deletes the link. */
export function homePointerPath(checkout: Checkout, place: string): string {
  return join(checkout.commonDir, "lore", `store${keyOf(`/${pathWithin(checkout.main, place)}`)}`);
}

export function pointedHomeStore(checkout: Checkout, place: string, context: Context): string | undefined {
  const id = readPlainFile(homePointerPath(checkout, place))?.toString().trim();
  return id && /^[\w-]+$/.test(id) ? homeStorePath(id, context) : undefined;
}

export function homeStorePath(id: string, context: Context): string {
  return join(context.loreHome, "stores", id);
}
