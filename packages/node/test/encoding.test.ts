import fc from "fast-check";
import { expect, it } from "vitest";
import { decodeForEditing, decodeForReading, encode, encodingOf } from "../src/files/encoding.ts";

it("any bytes survive being decoded for editing and encoded again", () => {
  const piece = fc.oneof(
    fc.uint8Array(),
    fc.string({ unit: "binary" }).map((text) => Buffer.from(text)),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const bytes = Buffer.concat(pieces);
      expect(encode(decodeForEditing(bytes), encodingOf(bytes))).toEqual(bytes);
    }),
    { seed: 20_261_225, numRuns: 1000 },
  );
});

it("stray bytes are read as Windows-1252, beside UTF-8", () => {
  expect(decodeForReading(Buffer.concat([Buffer.from("ёж "), Buffer.of(0x93, 0xe9, 0x94)]))).toBe("ёж “é”");
});
