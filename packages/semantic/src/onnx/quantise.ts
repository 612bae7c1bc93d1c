import type { Weights } from "./safetensors.ts";

/** Each row as whole numbers up to `largest`, with the factor that brings them back. */
export function quantiseRows({ values, shape: [count = 0, width = 0] }: Weights, largest: number) {
  const rows = new Int8Array(values.length);
  const scales = new Float32Array(count);
  for (let row = 0; row < count; row++) {
    const [start, end] = [row * width, (row + 1) * width];
    let most = 0;
    for (let at = start; at < end; at++) most = Math.max(most, Math.abs(values[at] ?? 0));
    const scale = most / largest || 1;
    scales[row] = scale;
    for (let at = start; at < end; at++) rows[at] = Math.round((values[at] ?? 0) / scale);
  }
  return { rows, scales };
}
