import assert from "node:assert/strict";
import { test } from "node:test";

import { ByteBuffer } from "flatbuffers";

import { ClientMessage, Fire, Input } from "../generated/client_generated";
import { encodeFire, encodeInput, type InputFields, type Launch } from "../src/messages";
import { numbersOf, packPostures, type Posture } from "../src/posture";

const BODY = { clips: new Array(1024).fill(""), joints: new Array(32).fill("") };
const AIM: Launch = {
  weapon: 1,
  eye: [1, 2, 3],
  direction: [1, 0, 0],
  power: 0.5,
  cook: 1,
  lock: 2,
};

function inputWith(postures: Posture[]): InputFields {
  const poses = postures.map((posture, clock) => ({
    eye: AIM.eye,
    yaw: 9,
    posture: numbersOf(posture, BODY),
    clock,
  }));
  return { clock: 99, epoch: 1, lastPose: 99, poses, aim: AIM, lastRequest: 1, viewTime: 5e9 };
}

function messageOf(bytes: Uint8Array): ClientMessage {
  return ClientMessage.getRootAsClientMessage(new ByteBuffer(bytes));
}

test("an input and a shot carry the manual's packed postures, and the view time", () => {
  const fields = inputWith(
    [0.46875, 0.46875, 0.5].map((phase) => ({ clip: 0, phase, joints: [-45] })),
  );
  const input: Input = messageOf(encodeInput(fields)).body(new Input());
  const fire: Fire = messageOf(encodeFire(fields, AIM, { time: 0, viewTime: 0, round: 0 })).body(
    new Fire(),
  );
  for (const bytes of [input.posturesArray(), fire.posturesArray()]) {
    assert.equal(Buffer.from(bytes ?? []).toString("hex"), "0300800201ff07020201000f");
  }
  assert.equal(input.viewTime(), 5_000_000_000n);
});

test("postures at rest take no bytes, and a camera follows the joints", () => {
  assert.equal(packPostures([[], numbersOf({ joints: [360] }, BODY)]).length, 0);
  const numbers = numbersOf({ camera: [0, 0, -1 / 1024] }, BODY);
  assert.deepEqual([...packPostures([[], numbers])], [1, 43, 1, 1, 43, 2]);
});

test("an input with the largest postures fits a payload", () => {
  const extreme = (high: number): Posture => {
    const [clip, phase, angle, metres] = high ? [1023, 1e6, 179, 1000] : [0, 0, -179, -1000];
    const joints = new Array(32).fill(angle);
    const clips = { clip, phase, toClip: clip, toPhase: phase, blend: high };
    return { ...clips, joints, pitch: angle, roll: angle, camera: [metres, metres, metres] };
  };
  const bytes = encodeInput(inputWith([0, 1, 0, 1, 0, 1, 0, 1].map(extreme)));
  assert.ok(bytes.length <= 1182, `${bytes.length} bytes`);
  assert.equal(messageOf(bytes).body(new Input()).posturesLength(), 136 + 2 * 139);
});

test("a bad posture is refused with its cause", () => {
  const person = { clips: ["crouch"], joints: ["look"] };
  const cases: [Posture, RegExp][] = [
    [{ clip: 1 }, /no clip 1/],
    [{ toClip: -1 }, /no clip -1/],
    [{ clip: 0.5 }, /no clip 0.5/],
    [{ joints: [0, 5] }, /no joint 1/],
    [{ joints: [NaN] }, /joint 0 is NaN/],
    [{ phase: -1 }, /phase is -1/],
    [{ blend: 2 }, /blend is 2, and must be from 0 to 1/],
    [{ roll: Infinity }, /roll is Infinity/],
    [{ camera: [0, 1001, 0] }, /camera is 1001/],
  ];
  for (const [posture, cause] of cases) assert.throws(() => numbersOf(posture, person), cause);
});
