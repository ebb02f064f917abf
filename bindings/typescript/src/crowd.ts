// The targets nearby and the movers, rebuilt from pose frames and delta frames.

import { DeltaSlots } from "./deltas";
import type { Vec3 } from "./messages";
import { postureOf, STEPS_PER_METRE, type Animation } from "./posture";
import { product, rotate, rotationOf, yawOf, type Quaternion } from "./rotation";
import { Reader } from "./varint";

/** A message's first byte. */
enum Mark {
  PoseFrame = 3,
  Postures = 15,
  Movers = 17,
}

enum Change {
  Swerve,
  Fill,
  Teleport,
  Empty,
  SmallSwerve,
}

const MAX_TARGETS = 512;
const MAX_MOVERS = 4096;
const MAX_VEHICLE_DEPTH = 3;

/** Its `eye`, `yaw` and `rotation` are in the world's frame, even if it rides. */
export interface Target {
  id: number;
  team: number;
  /** Where its body's origin is. That of the default person is its eye. */
  eye: Vec3;
  /** Degrees anticlockwise about +y, from -z. It may count whole turns too. */
  yaw: number;
  rotation: Quaternion;
  body: number;
  animation: Animation;
  /** The target that it sits in. */
  vehicle?: number;
}

/** A point p of its objects in the level is now at pivot + offset + rotation × (p − pivot). */
export interface Mover {
  object: number;
  offset: Vec3;
  rotation: Quaternion;
  pivot: Vec3;
}

interface Slot {
  id: number;
  team: number;
  place: number[];
  stride: number[];
}

function add(sums: number[], terms: number[]): void {
  terms.forEach((term, axis) => (sums[axis] += term));
}

function metres(x: number, y: number, z: number): Vec3 {
  return [x / STEPS_PER_METRE, y / STEPS_PER_METRE, z / STEPS_PER_METRE];
}

/** A rider's pose is still in its vehicle's frame. */
function targetOf({ id, team, place: [x, y, z, steps] }: Slot, numbers: number[]): Target {
  const { pitch, roll, ...posture } = postureOf(numbers);
  const yaw = (steps * 360) / 4096;
  return {
    id,
    team,
    eye: metres(x, y, z),
    yaw,
    rotation: rotationOf(yaw, pitch, roll),
    ...posture,
  };
}

/** Nothing for a rider whose vehicle is out of sight. */
function inWorld(target: Target, all: Map<number, Target>): Target[] {
  let { eye, rotation, yaw, vehicle } = target;
  for (let depth = 0; vehicle !== undefined; ++depth) {
    const outer = all.get(vehicle);
    if (!outer || depth === MAX_VEHICLE_DEPTH) return [];
    eye = rotate(outer.rotation, eye);
    add(eye, outer.eye);
    rotation = product(outer.rotation, rotation);
    yaw = yawOf(rotation);
    vehicle = outer.vehicle;
  }
  return [{ ...target, eye, rotation, yaw }];
}

function moverOf(numbers: number[]): Mover {
  const at = (index: number) => numbers[index] ?? 0;
  const degrees = (index: number) => (at(index) * 360) / 65536;
  return {
    object: at(9) - 1,
    offset: metres(at(2), at(0), at(3)),
    rotation: rotationOf(degrees(1), degrees(4), degrees(5)),
    pivot: metres(at(6), at(7), at(8)),
  };
}

export class Crowd {
  /** The newest whole key, and the targets and the movers that have been moved as of it. */
  key?: number;
  targets: Target[] = [];
  movers: Mover[] = [];

  private readonly slots = new Map<number, Slot>();
  private readonly postures = new DeltaSlots(MAX_TARGETS);
  private readonly moverPoses = new DeltaSlots(MAX_MOVERS);

  /** Takes any message whose first byte is odd, and passes over those that are not its own. */
  read(message: Buffer): void {
    if (message[0] === Mark.PoseFrame) this.readPoses(message);
    else if (message[0] === Mark.Postures) this.postures.read(message);
    else if (message[0] === Mark.Movers) this.moverPoses.read(message);
  }

  private readPoses(frame: Buffer): void {
    const reader = new Reader(frame);
    const header = reader.varint();
    for (let index = -1; !reader.isDone;) {
      const head = reader.varint();
      index += 1 + (head >> 3);
      this.change(index, head & 7, reader);
    }
    if (header % 2 === 1) this.advanceTo(Math.floor(header / 2));
  }

  private advanceTo(key: number): void {
    this.key = key;
    this.postures.advance();
    this.moverPoses.advance();
    const all = new Map<number, Target>();
    for (const [index, slot] of this.slots) {
      add(slot.place, slot.stride);
      all.set(slot.id, targetOf(slot, this.postures.values(index)));
    }
    this.targets = [...all.values()].flatMap((target) => inWorld(target, all));
    this.movers = this.moverPoses.used.map((slot) => moverOf(this.moverPoses.values(slot)));
  }

  private change(index: number, kind: Change, reader: Reader): void {
    if (kind === Change.Fill || kind === Change.Teleport) {
      const [id, team] = [reader.varint(), reader.varint()];
      this.slots.set(index, { id, team, place: reader.fourSigned(), stride: reader.fourSigned() });
    } else if (kind === Change.Empty) {
      this.slots.delete(index);
    } else {
      const slot = this.slots.get(index);
      if (!slot) throw new Error("a pose frame moves an empty slot");
      add(slot.stride, kind === Change.Swerve ? reader.fourSigned() : reader.fourNibbles());
    }
  }
}
