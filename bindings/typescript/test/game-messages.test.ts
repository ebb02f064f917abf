// The pace of game messages, on a clock of the test's own.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Channel } from "../src/channel";
import { GameMessageSender, readBatch, TO_HOSTS } from "../src/game-messages";

const FRAME = 1e9 / 30;

/** Sends all that it may for 20 s, and returns what arrives in each frame. */
function flood(size: number, passes: (payload: Buffer, frame: number) => boolean) {
  const [channel, receiver] = [new Channel(), new Channel()];
  const sender = new GameMessageSender(channel);
  return Array.from({ length: 600 }, (_, frame) => {
    for (const isReliable of [true, false]) {
      while (sender.add(TO_HOSTS, Buffer.alloc(size), isReliable));
    }
    const payloads = sender.poll(frame * FRAME, 3 * FRAME);
    const batches = payloads
      .filter((each) => passes(each, frame))
      .flatMap((each) => receiver.read(each));
    channel.read(receiver.write());
    return { payloads, messages: batches.flatMap(readBatch) };
  });
}

test("both kinds share 32 kB a second", () => {
  const frames = flood(100, () => true);
  const bytes = Buffer.concat(frames.flatMap(({ payloads }) => payloads)).length;
  assert.ok(bytes > 20 * 31_000 && bytes < 20 * 32_000 + 4400, `${bytes} bytes went`);
  const messages = frames.flatMap((frame) => frame.messages);
  const share = messages.filter(({ isReliable }) => isReliable).length / messages.length;
  assert.ok(share > 0.45 && share < 0.55, `${share} were reliable`);
});

test("no more than 48 batches pile up behind one that is lost again and again", () => {
  const isFirstBatch = (payload: Buffer) => payload[13] >= 0x80 && payload.readUInt32LE(14) === 0;
  const frames = flood(1024, (payload, frame) => frame > 500 || !isFirstBatch(payload));
  const counts = frames.map(({ messages }) => messages.filter((each) => each.isReliable).length);
  assert.equal(
    counts.find((count) => count > 0),
    48,
  );
});

test("a message in every frame takes at most 100 payloads a second", () => {
  const sender = new GameMessageSender(new Channel());
  let payloads = 0;
  for (let now = 0; now < 10e9; now += 1e6) {
    sender.add(TO_HOSTS, Buffer.of(1), false);
    payloads += sender.poll(now, 1e8).length;
  }
  assert.ok(payloads >= 1000 && payloads <= 1011, `${payloads} payloads went`);
});

test("a batch that is cut short has no messages", () => {
  const batch = Buffer.from("150100000000" + "070000000200" + "6869", "hex");
  assert.deepEqual(readBatch(batch), [{ from: 7, bytes: Buffer.from("hi"), isReliable: true }]);
  for (let size = 0; size < batch.length; ++size) {
    assert.deepEqual(readBatch(batch.subarray(0, size)), []);
  }
});
