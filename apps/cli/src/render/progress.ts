import type { Output } from "../terminal.ts";

const QUIET_MS = 400;
const REDRAW_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

/** A counter for work that takes long. It shows only on a terminal, and leaves nothing behind. */
export function progressOn(output: Output, verb = "indexing"): (done: number, total: number) => void {
  let nextDraw: number | undefined;
  let isShown = false;
  return (done, total) => {
    nextDraw ??= Date.now() + QUIET_MS;
    if (done === total) {
      if (isShown) output.write(CLEAR_LINE);
      [nextDraw, isShown] = [undefined, false];
    } else if (Date.now() >= nextDraw && output.isTerminal) {
      output.write(`${CLEAR_LINE}${verb} ${done} of ${total} pages`);
      [nextDraw, isShown] = [Date.now() + REDRAW_MS, true];
    }
  };
}
