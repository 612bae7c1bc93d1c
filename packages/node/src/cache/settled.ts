/** File times move in ticks, so a file that changed in this tick could change again and keep its stamp. */
export function isSettled({ ctimeMs }: { ctimeMs: number }): boolean {
  const tick = ctimeMs % 1000 === 0 ? 2000 : 20;
  return Math.abs(Date.now() - ctimeMs) > tick;
}
