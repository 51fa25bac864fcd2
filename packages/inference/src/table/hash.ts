import type { Columns } from "./columns.ts";

/** A 64-bit hash that tells accidents apart, and is no defence against intent. It is part of the format, and must not change. */
class Hash {
  private low = 0x811c9dc5;
  private high = 0x9e3779b9;

  word(word: number): void {
    const low = Math.imul(this.low ^ word, 0x85ebca6b);
    const high = Math.imul(this.high + word + low, 0xc2b2ae35);
    this.low = low ^ (low >>> 15);
    this.high = high ^ (high >>> 13);
  }

  text(text: string): this {
    for (let i = 0; i < text.length; i++) this.word(text.charCodeAt(i));
    this.word(-1);
    return this;
  }

  /** Every NaN is one value, and so are 0 and −0. */
  numbers(values: Float64Array): this {
    const bits = new DataView(new ArrayBuffer(8));
    for (let i = 0; i < values.length; i++) {
      bits.setFloat64(0, values[i] + 0);
      this.word(Number.isNaN(values[i]) ? -1 : bits.getInt32(0));
      this.word(Number.isNaN(values[i]) ? -1 : bits.getInt32(4));
    }
    return this;
  }

  toString(): string {
    return [this.low, this.high].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
  }
}

export const hashOfText = (text: string): string => new Hash().text(text).toString();

/** The same cells give the same hash, whether they came from a file or from memory. */
export function hashOfColumn(columns: Columns, name: string): string {
  if (!columns.isText(name)) return new Hash().numbers(columns.numbers(name)).toString();
  const { codes, levels } = columns.labels(name);
  return levels.reduce((hash, label) => hash.text(label), new Hash().numbers(codes)).toString();
}
