// Postures, and the lists of whole numbers that carry them.

import type { Vec3 } from "./messages";
import { signedVarint } from "./varint";

/** Clips and joints go by their places in a body's lists. */
export interface Animation {
  /** Without one, the rest pose. */
  clip?: number;
  /** Seconds into `clip`. */
  phase: number;
  toClip?: number;
  toPhase: number;
  /** From 0, all `clip`, to 1, all `toClip`. */
  blend: number;
  /** Degrees. */
  joints: number[];
}

/** All of a player's pose but its eye and its yaw. What is left out is at rest. */
export interface Posture extends Partial<Animation> {
  /** Degrees about the body's x axis, after the yaw. */
  pitch?: number;
  /** Degrees about its z axis, after that. */
  roll?: number;
  /** For an eye that is on a bone: where the player's camera is, in the body's frame. */
  camera?: Vec3;
}

/** What a target's posture says. */
export interface ShownPosture {
  animation: Animation;
  pitch: number;
  roll: number;
  body: number;
  vehicle?: number;
}

enum Index {
  Phase,
  FirstJoint,
  Clip,
  Body,
  ToClip,
  ToPhase,
  Blend,
  Pitch,
  Roll,
  Vehicle,
  SecondJoint,
  Camera = 41,
}

export const STEPS_PER_METRE = 1024;
const STEPS_PER_TURN = 4096;
const STEPS_PER_SECOND = 256;
const BLEND_STEPS = 256;
const MAX_JOINTS = 32;
const MAX_PHASE = 1e6;
const MAX_ANGLE = 1e5;
const MAX_CAMERA_OFFSET = 1000;
/** It holds any three postures, and leaves space for the rest of an input of eight poses. */
const MAX_PACKED_BYTES = 440;

function indexOfJoint(joint: number): number {
  return joint === 0 ? Index.FirstJoint : Index.SecondJoint + joint - 1;
}

/** Into [-half a turn, half a turn). */
function wrapped(steps: number): number {
  return steps - STEPS_PER_TURN * Math.floor(steps / STEPS_PER_TURN + 0.5);
}

function within(name: string, value: number, min: number, max: number): number {
  if (value >= min && value <= max) return value;
  throw new RangeError(`a posture's ${name} is ${value}, and must be from ${min} to ${max}`);
}

/** Throws a RangeError for a number that is out of range, or a clip or joint that the body lacks. */
export function numbersOf(
  posture: Posture,
  body: { clips: unknown[]; joints: unknown[] },
): number[] {
  const { joints = [], camera = [0, 0, 0] } = posture;
  const clip = (id?: number) => {
    if (id === undefined || id in body.clips) return (id ?? -1) + 1;
    throw new RangeError(`the body has no clip ${id}`);
  };
  const phase = (name: string, seconds = 0) =>
    Math.floor(within(name, seconds, 0, MAX_PHASE) * STEPS_PER_SECOND);
  const angle = (name: string, degrees = 0) =>
    wrapped(Math.round((within(name, degrees, -MAX_ANGLE, MAX_ANGLE) / 360) * STEPS_PER_TURN));

  const numbers = new Array<number>(Index.Camera).fill(0);
  numbers[Index.Clip] = clip(posture.clip);
  numbers[Index.Phase] = phase("phase", posture.phase);
  numbers[Index.ToClip] = clip(posture.toClip);
  numbers[Index.ToPhase] = phase("toPhase", posture.toPhase);
  numbers[Index.Blend] = Math.round(within("blend", posture.blend ?? 0, 0, 1) * BLEND_STEPS);
  numbers[Index.Pitch] = angle("pitch", posture.pitch);
  numbers[Index.Roll] = angle("roll", posture.roll);
  joints.forEach((degrees, joint) => {
    if (joint < body.joints.length) numbers[indexOfJoint(joint)] = angle(`joint ${joint}`, degrees);
    else if (degrees !== 0) throw new RangeError(`the body has no joint ${joint}`);
  });
  for (const metres of camera) {
    const offset = within("camera", metres, -MAX_CAMERA_OFFSET, MAX_CAMERA_OFFSET);
    numbers.push(Math.round(offset * STEPS_PER_METRE));
  }
  return numbers;
}

/** A number that the list lacks is 0. */
export function postureOf(numbers: number[]): ShownPosture {
  const at = (index: number) => numbers[index] ?? 0;
  const id = (index: number) => (at(index) === 0 ? undefined : at(index) - 1);
  const degrees = (index: number) => (wrapped(at(index)) * 360) / STEPS_PER_TURN;
  return {
    animation: {
      clip: id(Index.Clip),
      phase: at(Index.Phase) / STEPS_PER_SECOND,
      toClip: id(Index.ToClip),
      toPhase: at(Index.ToPhase) / STEPS_PER_SECOND,
      blend: at(Index.Blend) / BLEND_STEPS,
      joints: Array.from({ length: MAX_JOINTS }, (_, joint) => degrees(indexOfJoint(joint))),
    },
    pitch: degrees(Index.Pitch),
    roll: degrees(Index.Roll),
    body: at(Index.Body),
    vehicle: id(Index.Vehicle),
  };
}

/** Packs the numbers of some poses, given oldest first. The oldest may not fit, and are left out. */
export function packPostures(postures: number[][]): Uint8Array {
  const bytes: number[] = [];
  let needed = 0;
  let last: number[] = [];
  for (const numbers of [...postures].reverse()) {
    const changes = [];
    for (let index = 0; index < Math.max(numbers.length, last.length); ++index) {
      const change = (numbers[index] ?? 0) - (last[index] ?? 0);
      if (change !== 0) changes.push([index, ...signedVarint(change)]);
    }
    bytes.push(changes.length, ...changes.flat());
    if (bytes.length > MAX_PACKED_BYTES) break;
    if (changes.length > 0) needed = bytes.length;
    last = numbers;
  }
  return Uint8Array.from(bytes.slice(0, needed));
}
