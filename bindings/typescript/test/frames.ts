// Writes pose frames and delta frames as docs/protocol.md describes them.

import { signedVarint } from "../src/varint";

export const POSTURES = 15;
export const MOVERS = 17;

export function varint(value: number): number[] {
  return value < 128 ? [value] : [128 + (value % 128), ...varint(Math.floor(value / 128))];
}

/** A keyframe's only message. */
export function poseFrame(key: number, ...changes: number[][]): Buffer {
  return Buffer.from([3, ...varint(2 * key + 1), ...changes.flat()]);
}

/** Fills the next slot of a pose frame. */
export function fill(id: number, pose: number[], delta = [0, 0, 0, 0]): number[] {
  return [1, ...varint(id), 0, ...[...pose, ...delta].flatMap(signedVarint)];
}

export function deltaFrame(mark: number, ...items: number[][]): Buffer {
  return Buffer.from([mark, ...items.flat()]);
}

/** Gives the next slot of a delta frame these numbers, by index. */
export function set(
  numbers: Record<number, { value?: number; delta?: number; period?: number }>,
  code = 253,
): number[] {
  const entries = Object.entries(numbers).map(([index, { value = 0, delta = 0, period = 0 }]) => [
    Number(index),
    ...signedVarint(delta),
    ...signedVarint(value),
    ...varint(period),
  ]);
  return [code, entries.length, ...entries.flat()];
}
