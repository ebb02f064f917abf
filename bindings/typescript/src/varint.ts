// The whole numbers of the compact messages.

/** Undoes the zigzag encoding. */
function signed(folded: number): number {
  return folded % 2 ? -(folded + 1) / 2 : folded / 2;
}

/** The bytes of a signed varint. */
export function signedVarint(value: number): number[] {
  const bytes = [];
  let rest = value < 0 ? -2 * value - 1 : 2 * value;
  for (; rest >= 128; rest = Math.floor(rest / 128)) bytes.push((rest % 128) + 128);
  return [...bytes, rest];
}

/** Reads a message from after its first byte. Past the end, it throws a RangeError. */
export class Reader {
  private at = 1;
  constructor(private readonly bytes: Buffer) {}

  get isDone(): boolean {
    return this.at >= this.bytes.length;
  }

  byte(): number {
    return this.bytes.readUInt8(this.at++);
  }

  varint(): number {
    for (let value = 0, weight = 1; weight < 128 ** 5; weight *= 128) {
      const byte = this.byte();
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
    throw new RangeError("a varint has more than five bytes");
  }

  signed(): number {
    return signed(this.varint());
  }

  fourSigned(): number[] {
    return [0, 1, 2, 3].map(() => this.signed());
  }

  fourNibbles(): number[] {
    const bits = this.bytes.readUInt16LE((this.at += 2) - 2);
    return [0, 4, 8, 12].map((shift) => signed((bits >> shift) & 15));
  }
}
