export interface Weights {
  values: Float32Array;
  shape: number[];
}

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [start: number, end: number];
}

/** Looks up a file's tensors by name, with or without the `bert.` that a model with a head puts before it. */
export function readSafetensors(file: Buffer): (name: string) => Weights {
  const dataStart = 8 + Number(file.readBigUInt64LE(0));
  const header: Record<string, Entry> = JSON.parse(file.toString("utf8", 8, dataStart));
  return (name) => {
    const entry = header[name] ?? header[`bert.${name}`];
    if (entry?.dtype !== "F32") throw new Error(`it has no ${name} in 32-bit floats`);
    const [start, end] = entry.data_offsets;
    if (dataStart + end > file.length) throw new Error("its weights are cut short");
    // Copied, since the data need not be aligned.
    const bytes = new Uint8Array(file.subarray(dataStart + start, dataStart + end));
    return { values: new Float32Array(bytes.buffer), shape: entry.shape };
  };
}
