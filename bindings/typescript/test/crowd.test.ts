import assert from "node:assert/strict";
import { test } from "node:test";

import { Crowd } from "../src/crowd";
import { rotate } from "../src/rotation";
import { deltaFrame, fill, MOVERS, poseFrame, POSTURES, set, varint } from "./frames";

const TRUCK = 2 ** 31;
const ORIGIN = [0, 0, 0, 0];

function assertNear(actual: number[], expected: number[]): void {
  const isNear = expected.every((value, axis) => Math.abs(actual[axis] - value) < 1e-9);
  assert.ok(isNear, `${actual} is not ${expected}`);
}

function crowdAfter(...messages: Buffer[]): Crowd {
  const crowd = new Crowd();
  for (const message of messages) crowd.read(message);
  return crowd;
}

test("the manual's delta frame turns a joint and starts a clip, which starts over by itself", () => {
  const crowd = crowdAfter(
    Buffer.from("0f9ae2fd0200108001810202000200", "hex"),
    poseFrame(1, ...[1, 2, 3, 4].map((id) => fill(id, ORIGIN))),
  );
  const animations = () => crowd.targets.map(({ animation }) => animation);
  assert.deepEqual(
    animations().map(({ clip }) => clip),
    [undefined, undefined, undefined, 0],
  );
  assert.equal(animations()[3].phase, 72 / 256);
  for (let key = 2; key <= 25; ++key) crowd.read(poseFrame(key));
  assert.equal(animations()[3].phase, 7 / 256);
  assert.equal(animations()[0].joints[0], (-75 * 360) / 4096);
});

test("a posture's numbers have their places and units", () => {
  const values = [128, 512, 3, 2, 1, 64, 192, 1024, 3072, 0, 2048];
  const numbers = { ...values.map((value) => ({ value })), 40: { value: 4095 } };
  const [target] = crowdAfter(
    deltaFrame(POSTURES, set(numbers)),
    poseFrame(1, fill(1, ORIGIN)),
  ).targets;
  const { joints, ...clips } = target.animation;
  assert.deepEqual(clips, { clip: 2, phase: 0.5, toClip: 0, toPhase: 0.25, blend: 0.75 });
  assert.deepEqual([joints[0], joints[1], joints[31]], [45, -180, -360 / 4096]);
  assert.equal(target.body, 2);
  assertNear(rotate(target.rotation, [1, 2, 3]), [2, -3, -1]);
});

test("a posture stays in its slot until it is set, and waits for the keyframe's last message", () => {
  const crowd = crowdAfter(
    deltaFrame(POSTURES, set({ 3: { value: 5 } })),
    poseFrame(1, fill(1, ORIGIN)),
    poseFrame(2, fill(2, ORIGIN)),
  );
  const bodies = () => crowd.targets.map(({ id, body }) => [id, body]);
  crowd.read(deltaFrame(POSTURES, set({})));
  crowd.read(Buffer.from([3, 2 * 3]));
  assert.deepEqual(bodies(), [[2, 5]]);
  crowd.read(poseFrame(3));
  assert.deepEqual(bodies(), [[2, 0]]);
});

test("a rider is placed through each vehicle under it, and hidden without one", () => {
  const crowd = crowdAfter(
    deltaFrame(
      POSTURES,
      set({ 9: { value: 2 + 1 } }),
      set({ 7: { value: 1024 }, 9: { value: TRUCK + 1 } }),
    ),
    poseFrame(
      1,
      fill(1, [0, 1024, 0, 0]),
      fill(2, [0, 0, -2048, 0]),
      fill(TRUCK, [0, 0, 0, 1024], [10240, 0, 0, 0]),
    ),
  );
  const [gunner, turret, truck] = crowd.targets;
  assert.deepEqual([gunner.vehicle, turret.vehicle, truck.vehicle], [2, TRUCK, undefined]);
  assertNear(turret.eye, [8, 0, 0]);
  assertNear(gunner.eye, [9, 0, 0]);
  assertNear(rotate(gunner.rotation, [0, 0, -1]), [0, 1, 0]);

  crowd.read(deltaFrame(POSTURES, [225], set({ 9: { value: TRUCK + 1 } })));
  crowd.read(poseFrame(2));
  assertNear([...crowd.targets[0].eye, crowd.targets[0].yaw], [18, 1, 0, 90]);
  crowd.read(poseFrame(3, [8 * 2 + 3]));
  assert.deepEqual(crowd.targets, []);
});

test("targets that sit in each other are hidden", () => {
  const seats = deltaFrame(POSTURES, set({ 9: { value: 3 } }), set({ 9: { value: 2 } }));
  assert.deepEqual(crowdAfter(seats, poseFrame(1, fill(1, ORIGIN), fill(2, ORIGIN))).targets, []);
});

test("a door swings and a lift rises until they are told to stop", () => {
  const door = set({
    1: { delta: -8192, period: 65536 },
    6: { value: 2048 },
    8: { value: -512 },
    9: { value: 4 },
  });
  const lift = set(
    { 0: { delta: 2 }, 2: { value: 1024 }, 3: { value: 3072 }, 9: { value: 901 } },
    254,
  );
  const crowd = crowdAfter(
    deltaFrame(MOVERS, [251, ...varint(4095)], lift),
    deltaFrame(MOVERS, [250], door),
    poseFrame(1),
    poseFrame(2),
    deltaFrame(MOVERS, [250], [252, 1, 1, ...varint(2 * 8192)], [251, ...varint(4068)], [22]),
    poseFrame(3),
    poseFrame(4),
  );
  const [swung, risen] = crowd.movers;
  assert.deepEqual([swung.object, swung.offset, swung.pivot], [3, [0, 0, 0], [2, 0, -0.5]]);
  assertNear(rotate(swung.rotation, [0, 0, -1]), [1, 0, 0]);
  assert.deepEqual([risen.object, risen.offset], [900, [1, 4 / 1024, 3]]);
});

test("a malformed delta frame is refused with its cause", () => {
  assert.throws(() => crowdAfter(deltaFrame(POSTURES, [251, ...varint(512), 0])), /slot 512/);
  assert.throws(() => crowdAfter(deltaFrame(MOVERS, [255, 0])), /kind 255/);
  assert.throws(() => crowdAfter(deltaFrame(MOVERS, [252, 1, 41, 0])), /number 41/);
  assert.throws(() => crowdAfter(deltaFrame(MOVERS, [251, ...varint(2 ** 35)])), /five bytes/);
  assert.throws(() => crowdAfter(deltaFrame(MOVERS, [253, 1, 0, 0])), RangeError);
});
