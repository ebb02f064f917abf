// Between plain objects and the code that flatc generates.

import { Builder, type Offset } from "flatbuffers";

import { ClientBody, ClientMessage, Fire, Hello, Input } from "../generated/client_generated";
import { Pose, PullPin, TimedPose as WireTimedPose } from "../generated/client_generated";
import { OrderKind, OrderShot } from "../generated/client_generated";
import { Launch as WireLaunch } from "../generated/truearc/wire/launch";
import { Vec3d } from "../generated/truearc/wire/vec3d";
import { Vec3f } from "../generated/truearc/wire/vec3f";
import { packPostures } from "./posture";

export type Vec3 = [number, number, number];

export interface Launch {
  weapon: number;
  eye: Vec3;
  direction: Vec3;
  shooterVelocity?: Vec3;
  power?: number;
  cook?: number;
  lock?: number;
}

/**
 * A command to all that a shot has in flight. `shot` is the room's id, from its verdict. Without
 * it, the order is to the latest shot, even before that has a verdict.
 */
export type Order =
  { shot?: number; kind: "detonate" | "cancel" } | { shot?: number; kind: "steer"; at: Vec3 };

export interface TimedPose {
  eye: Vec3;
  yaw: number;
  /** Its numbers. */
  posture: number[];
  clock: number;
}

export interface InputFields {
  clock: number;
  epoch: number;
  lastPose: number;
  poses: TimedPose[];
  aim?: Launch;
  lastRequest: number;
  viewTime?: number;
}

export interface ShotTiming {
  time: number;
  viewTime: number;
  round: number;
}

export const NOBODY = 0xffffffff;
const MAX_POSES_PER_SHOT = 3;

export function vectorOf(wire: { x(): number; y(): number; z(): number } | null): Vec3 {
  return wire ? [wire.x(), wire.y(), wire.z()] : [0, 0, 0];
}

export function launchOf(wire: WireLaunch): Launch {
  return {
    weapon: wire.weapon(),
    eye: vectorOf(wire.eye()),
    direction: vectorOf(wire.direction()),
    shooterVelocity: vectorOf(wire.shooterVelocity()),
    power: wire.power(),
    cook: wire.cook(),
    lock: wire.lock(),
  };
}

function long(nanoseconds: number): bigint {
  return BigInt(Math.floor(nanoseconds));
}

export function finish(builder: Builder, kind: ClientBody, body: Offset): Uint8Array {
  builder.finish(ClientMessage.createClientMessage(builder, kind, body));
  return builder.asUint8Array();
}

function addLaunch(builder: Builder, launch: Launch): Offset {
  const vector = (value: Vec3 = [0, 0, 0]) => Vec3f.createVec3f(builder, ...value);
  WireLaunch.startLaunch(builder);
  WireLaunch.addWeapon(builder, launch.weapon);
  WireLaunch.addEye(builder, vector(launch.eye));
  WireLaunch.addDirection(builder, vector(launch.direction));
  WireLaunch.addShooterVelocity(builder, vector(launch.shooterVelocity));
  WireLaunch.addPower(builder, launch.power ?? 1);
  WireLaunch.addCook(builder, launch.cook ?? 0);
  WireLaunch.addLock(builder, launch.lock ?? NOBODY);
  return WireLaunch.endLaunch(builder);
}

function addPose(builder: Builder, pose: TimedPose, clock: number): Offset {
  Pose.startPose(builder);
  Pose.addEye(builder, Vec3f.createVec3f(builder, ...pose.eye));
  Pose.addYaw(builder, pose.yaw % 360);
  Pose.addAge(builder, long(clock - pose.clock));
  return Pose.endPose(builder);
}

/** Nothing while all are at rest. */
function addPostures(builder: Builder, poses: TimedPose[]): Offset | undefined {
  const bytes = packPostures(poses.map((pose) => pose.posture));
  return bytes.length > 0 ? Input.createPosturesVector(builder, bytes) : undefined;
}

export function encodeHello(): Uint8Array {
  const builder = new Builder();
  Hello.startHello(builder);
  return finish(builder, ClientBody.Hello, Hello.endHello(builder));
}

export function encodeInput(input: InputFields): Uint8Array {
  const builder = new Builder();
  const offsets = input.poses.map((pose) => addPose(builder, pose, input.clock));
  const poses = Input.createPosesVector(builder, offsets);
  const aim = input.aim && addLaunch(builder, input.aim);
  const postures = addPostures(builder, input.poses);
  Input.startInput(builder);
  Input.addClock(builder, long(input.clock));
  Input.addEpoch(builder, input.epoch);
  Input.addLastPose(builder, input.lastPose);
  Input.addPoses(builder, poses);
  if (aim) Input.addAim(builder, aim);
  Input.addLastRequest(builder, input.lastRequest);
  if (postures) Input.addPostures(builder, postures);
  if (input.viewTime !== undefined) Input.addViewTime(builder, long(input.viewTime));
  return finish(builder, ClientBody.Input, Input.endInput(builder));
}

/** The request that is the input's last, fired from its latest poses. */
export function encodeFire(
  input: InputFields,
  launch: Launch,
  { time, viewTime, round }: ShotTiming,
): Uint8Array {
  const builder = new Builder();
  const offset = addLaunch(builder, launch);
  const latest = input.poses.slice(-MAX_POSES_PER_SHOT);
  const postures = addPostures(builder, latest);
  Fire.startPosesVector(builder, latest.length);
  for (const { eye, yaw, clock } of latest.reverse()) {
    WireTimedPose.createTimedPose(builder, ...eye, yaw % 360, long(clock));
  }
  const poses = builder.endVector();
  Fire.startFire(builder);
  Fire.addRequest(builder, input.lastRequest);
  Fire.addLaunch(builder, offset);
  Fire.addFireTime(builder, long(time));
  Fire.addViewTime(builder, long(viewTime));
  Fire.addEpoch(builder, long(input.epoch));
  Fire.addPoses(builder, poses);
  Fire.addRound(builder, round);
  if (postures) Fire.addPostures(builder, postures);
  return finish(builder, ClientBody.Fire, Fire.endFire(builder));
}

export function encodePullPin(request: number, weapon: number): Uint8Array {
  const builder = new Builder();
  return finish(builder, ClientBody.PullPin, PullPin.createPullPin(builder, request, weapon));
}

const ORDER_KINDS = {
  detonate: OrderKind.Detonate,
  steer: OrderKind.Steer,
  cancel: OrderKind.Cancel,
};

export function encodeOrder(request: number, order: Order, time: number): Uint8Array {
  const builder = new Builder();
  OrderShot.startOrderShot(builder);
  OrderShot.addRequest(builder, request);
  OrderShot.addShot(builder, order.shot ?? 0);
  OrderShot.addKind(builder, ORDER_KINDS[order.kind]);
  OrderShot.addTime(builder, long(time));
  if (order.kind === "steer") OrderShot.addAt(builder, Vec3d.createVec3d(builder, ...order.at));
  return finish(builder, ClientBody.OrderShot, OrderShot.endOrderShot(builder));
}
