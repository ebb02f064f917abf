// Slots of whole numbers that change at a steady pace, rebuilt from delta frames.

import { Reader } from "./varint";

/** The first byte of each item in a frame. Those below `SkipOne` are short swerves. */
enum Code {
  SkipOne = 225,
  SkipMany = 251,
  Swerve,
  Set,
  Teleport,
}

const MAX_NUMBERS = 41;

interface Counter {
  value: number;
  delta: number;
  period: number;
}

export class DeltaSlots {
  private readonly slots = new Map<number, Counter[]>();

  constructor(private readonly maxSlots: number) {}

  /** The slots that have been told anything, in order. */
  get used(): number[] {
    return [...this.slots.keys()].sort((a, b) => a - b);
  }

  /** As of the last `advance`. Numbers beyond the list are 0. */
  values(slot: number): number[] {
    return this.slots.get(slot)?.map(({ value }) => value) ?? [];
  }

  read(frame: Buffer): void {
    const reader = new Reader(frame);
    for (let slot = 0; !reader.isDone;) {
      const code = reader.byte();
      if (code === Code.SkipMany) slot += reader.varint();
      else if (code >= Code.SkipOne && code < Code.SkipMany) slot += code - Code.SkipOne + 1;
      else this.change(slot++, code, reader);
    }
  }

  /** Moves on by one keyframe. */
  advance(): void {
    for (const counter of [...this.slots.values()].flat()) {
      const { value, delta, period } = counter;
      counter.value = period ? (((value + delta) % period) + period) % period : value + delta;
    }
  }

  private change(slot: number, code: number, reader: Reader): void {
    if (slot >= this.maxSlots) throw new RangeError(`a delta frame changes slot ${slot}`);
    if (code > Code.Teleport) throw new RangeError(`a delta frame has a change of kind ${code}`);
    if (code >= Code.Set || !this.slots.has(slot)) this.slots.set(slot, []);
    if (code < Code.SkipOne) {
      this.counter(slot, 0).delta += Math.floor(code / 45) - 2;
      this.counter(slot, 1).delta += (code % 45) - 22;
      return;
    }
    for (let left = reader.byte(); left > 0; --left) {
      const counter = this.counter(slot, reader.byte());
      counter.delta += reader.signed();
      if (code >= Code.Set) [counter.value, counter.period] = [reader.signed(), reader.varint()];
    }
  }

  private counter(slot: number, index: number): Counter {
    if (index >= MAX_NUMBERS) throw new RangeError(`a delta frame changes number ${index}`);
    const counters = this.slots.get(slot) ?? [];
    while (counters.length <= index) counters.push({ value: 0, delta: 0, period: 0 });
    return counters[index];
  }
}
