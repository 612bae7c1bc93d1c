import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";

/** ONNX's numbers for the types of a tensor. */
export const TYPE = { float: 1, int8: 3, int64: 7 } as const;

/** A whole number, or a float. */
type Attributes = Record<string, number | { float: number }>;
type Field = [number: number, value: number | string | Uint8Array];

const IR_VERSION = 8;
const OPERATOR_SETS = { "": 17, "com.microsoft": 1 };

/** Writes an ONNX model. The field numbers are those of onnx.proto. */
export class Graph {
  readonly #fields: Field[] = [[2, "lore"]];
  #names = 0;

  /** One text's tokens. */
  input(name: string): string {
    this.#fields.push([11, valueInfo(name, TYPE.int64, [[[1, 1]], [[2, "tokens"]]])]);
    return name;
  }

  output(name: string, value: string): void {
    this.#fields.push(
      [
        1,
        message([
          [1, value],
          [2, name],
          [4, "Identity"],
        ]),
      ],
      [12, valueInfo(name, TYPE.float)],
    );
  }

  constant(data: Float32Array | Int8Array | BigInt64Array, shape: readonly number[]): string {
    const name = `c${this.#names++}`;
    const type =
      data instanceof Float32Array ? TYPE.float : data instanceof Int8Array ? TYPE.int8 : TYPE.int64;
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    this.#fields.push([
      5,
      message([...shape.map((size): Field => [1, size]), [2, type], [8, name], [9, bytes]]),
    ]);
    return name;
  }

  /** Returns the name of its result. An operator of the runtime's own is written `com.microsoft.Name`. */
  apply(operator: string, inputs: readonly string[], attributes: Attributes = {}): string {
    const name = `v${this.#names++}`;
    const dot = operator.lastIndexOf(".");
    const node: Field[] = [
      ...inputs.map((input): Field => [1, input]),
      [2, name],
      [4, operator.slice(dot + 1)],
      ...Object.entries(attributes).map(([key, value]): Field => [5, attribute(key, value)]),
      [7, operator.slice(0, Math.max(0, dot))],
    ];
    this.#fields.push([1, message(node)]);
    return name;
  }

  finish(): Uint8Array {
    const sets = Object.entries(OPERATOR_SETS).map(
      ([domain, version]): Field => [
        8,
        message([
          [1, domain],
          [2, version],
        ]),
      ],
    );
    return message([[1, IR_VERSION], [7, message(this.#fields)], ...sets]);
  }
}

function valueInfo(name: string, type: number, dimensions?: Field[][]): Uint8Array {
  const shape: Field[] = dimensions
    ? [[2, message(dimensions.map((dimension): Field => [1, message(dimension)]))]]
    : [];
  return message([
    [1, name],
    [2, message([[1, message([[1, type], ...shape])]])],
  ]);
}

function attribute(name: string, value: Attributes[string]): Uint8Array {
  if (typeof value === "number")
    return message([
      [1, name],
      [3, value],
      [20, 2],
    ]);
  return new BinaryWriter()
    .raw(
      message([
        [1, name],
        [20, 1],
      ]),
    )
    .tag(2, WireType.Bit32)
    .float(value.float)
    .finish();
}

function message(fields: readonly Field[]): Uint8Array {
  const writer = new BinaryWriter();
  for (const [number, value] of fields) {
    if (typeof value === "number") writer.tag(number, WireType.Varint).int64(value);
    else if (typeof value === "string") writer.tag(number, WireType.LengthDelimited).string(value);
    else writer.tag(number, WireType.LengthDelimited).bytes(value);
  }
  return writer.finish();
}
