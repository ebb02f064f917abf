import assert from "node:assert/strict";
import { test } from "node:test";

import { Channel } from "../src/channel";

test("reliable messages come once and in order, through loss and duplicates", () => {
  const [sender, receiver] = [new Channel(), new Channel()];
  const sent = Array.from({ length: 600 }, (_, index) => `message ${index}`);
  for (const text of sent) sender.queue(Buffer.from(text));
  const received = [];
  for (let round = 0; round < 100; ++round) {
    const payload = sender.write();
    if (round % 3 !== 0) received.push(...receiver.read(payload), ...receiver.read(payload));
    if (round % 4 === 0) sender.read(receiver.write());
  }
  assert.deepEqual(received.map(String), sent);
  assert.equal(sender.write().length, 12, "all is acknowledged, which leaves a bare header");
});

test("a payload that is cut short is neither handled nor acknowledged", () => {
  const [sender, receiver] = [new Channel(), new Channel()];
  sender.queue(Buffer.from("whole"));
  assert.deepEqual(receiver.read(sender.write(Buffer.from("first")).subarray(0, -1)), []);
  assert.equal(receiver.write().readUInt32LE(4), 0);
});

test("a loss in the game lane holds up only that lane", () => {
  const [sender, receiver] = [new Channel(), new Channel()];
  const gameLaneAt = (now: number) => sender.writeGameLane(now, 100) ?? assert.fail("none is due");
  sender.queueInGameLane(Buffer.from("lost"));
  gameLaneAt(0);
  sender.queueInGameLane(Buffer.from("held up"));
  sender.queue(Buffer.from("shot"));
  assert.deepEqual(receiver.read(gameLaneAt(50)), []);
  assert.deepEqual(receiver.read(sender.write()).map(String), ["shot"]);
  assert.equal(sender.writeGameLane(99, 100), undefined);
  assert.deepEqual(receiver.read(gameLaneAt(100)).map(String), ["lost", "held up"]);
});
