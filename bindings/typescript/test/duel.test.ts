// Two clients and the real server, on loopback.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Builder, ByteBuffer } from "flatbuffers";

import { Client, describeGoodbye, launchOf, rotate, vectorOf, wire } from "../src/client";
import type { Vec3 } from "../src/client";
import { deltaFrame, fill, poseFrame, POSTURES, set } from "./frames";
import { losingOneIn, record, serve, until } from "./server";

async function fireArc(client: Client, direction: Vec3) {
  const arcs = record<wire.Arc>(client, "arc");
  const verdicts = record<wire.Verdict>(client, "verdict");
  const events = record<wire.Event>(client, "event");
  client.aim = { weapon: client.weapons.indexOf("762"), eye: client.eye, direction };
  const arc = await until("an arc", () => arcs[0]);
  const request = client.fire(launchOf(arc.launch() ?? assert.fail()));
  const verdict = await until("the verdict", () => verdicts[0]);
  assert.deepEqual([verdict.request(), verdict.refusal()], [request, wire.Refusal.None]);
  return { arc, events };
}

test("a player sees another walk, aims, fires and reads its hit, over a lossy link", async (context) => {
  const { join } = await serve(context);
  const [ann, bob] = [await join("ann", losingOneIn(5)), await join("bob")];
  const bobsEvents = record<wire.Event>(bob, "event");
  for (let step = 0; step < 20; ++step, await sleep(20)) bob.eye[0] -= 0.0625;
  bob.yaw = -90;

  const { id, eye } = await until("bob to be seen where he stopped", () =>
    ann.targets.find(
      (target) =>
        target.id === bob.welcome?.player() &&
        target.eye.every((value, axis) => Math.abs(value - bob.eye[axis]) < 0.001) &&
        (target.yaw + 90) % 360 === 0,
    ),
  );
  const chest: Vec3 = [eye[0] - ann.eye[0], eye[1] - 0.4 - ann.eye[1], eye[2] - ann.eye[2]];
  const { events } = await fireArc(ann, chest);

  const isHit = (event: wire.Event) => event.kind() === wire.EventKind.Hit;
  const hit = await until("the hit", () => events.find(isHit));
  assert.equal(hit.target(), id);
  assert.ok(Array.from(hit.partsArray() ?? [], (part) => ann.parts[part]).includes("chest"));
  assert.equal(
    (await until("bob to feel it", () => bobsEvents.find(isHit))).energy(),
    hit.energy(),
  );
});

test("a crouching player's head is hit where it is drawn, and not where it stood", async (context) => {
  const { join } = await serve(context);
  const [ann, bob] = [await join("ann", losingOneIn(5)), await join("bob", losingOneIn(5))];
  const person = bob.bodies[bob.body];
  assert.deepEqual(
    [person.name, person.parts, person.joints],
    ["player", bob.parts, ["look", "lean"]],
  );
  const crouch = person.clips.findIndex(({ name }) => name === "crouch");
  const standing: Vec3 = [...bob.eye];
  bob.eye[1] -= 0.55;
  bob.yaw = 90;
  // The server would crouch a body under so low an eye by itself, but it would turn no joint.
  bob.setPosture({ clip: crouch, joints: [-45, 11.25], pitch: -5.625, roll: 2.8125 });

  const seen = await until("bob to be seen crouching", () =>
    ann.targets.find(
      ({ animation: { clip, blend, joints } }) =>
        clip === crouch && blend === 0 && joints[0] === -45 && joints[1] === 11.25,
    ),
  );
  assert.deepEqual([seen.id, seen.body, seen.vehicle], [bob.welcome?.player(), 0, undefined]);
  assert.ok(Math.abs(seen.eye[1] - bob.eye[1]) < 0.001, `bob is drawn at ${seen.eye}`);
  const [forward, right] = [rotate(seen.rotation, [0, 0, -1]), rotate(seen.rotation, [1, 0, 0])];
  assert.deepEqual(
    [...forward, right[1]].map((value) => Math.round(value * 1000) + 0),
    [-995, -98, 0, 49],
  );

  const events = record<wire.Event>(ann, "event");
  const endings = [wire.EventKind.Stop, wire.EventKind.Expire];
  async function partsHitAt(point: Vec3): Promise<string[]> {
    events.length = 0;
    const weapon = ann.weapons.indexOf("9mm");
    const direction = point.map((value, axis) => value - ann.eye[axis]) as Vec3;
    await until("the weapon to cycle", () => ann.fire({ weapon, eye: ann.eye, direction }));
    await until("the shot to end", () => events.some((event) => endings.includes(event.kind())));
    const hits = events.filter((event) => event.kind() === wire.EventKind.Hit);
    return hits.flatMap((hit) => Array.from(hit.partsArray() ?? [], (part) => person.parts[part]));
  }
  assert.deepEqual(await partsHitAt(seen.eye), ["head"]);
  assert.deepEqual(await partsHitAt(standing), []);
});

test("the arc's marks are the flight's events, to the bit", async (context) => {
  const { join, server } = await serve(context);
  const ann = await join("ann");
  const { arc, events } = await fireArc(ann, [1, 0, 0]);
  await until("the whole flight", () => events.length === arc.eventCount());
  assert.ok(arc.marksLength() >= 3);
  const factsOf = (event: wire.Event | wire.Mark | null) =>
    event && [event.kind(), event.age(), vectorOf(event.position()), vectorOf(event.velocity())];
  for (let index = 0; index < arc.marksLength(); ++index) {
    assert.deepEqual(factsOf(events[index]), factsOf(arc.marks(index)));
  }

  server.kill("SIGTERM");
  assert.equal(await until("the farewell", () => ann.ending), "dismissed: ShuttingDown");
});

test("a grenade is cooked only from a pull of its pin", async (context) => {
  const ann = await (await serve(context)).join("ann");
  const verdicts = record<wire.Verdict>(ann, "verdict");
  const verdictOn = (request?: number) =>
    until("a verdict", () => verdicts.find((verdict) => verdict.request() === request));
  const weapon = ann.weapons.indexOf("grenade");
  const grenade = (cook: number) => ann.fire({ weapon, eye: ann.eye, direction: [1, 1, 0], cook });
  const cheat = await verdictOn(grenade(2));
  assert.deepEqual(
    [cheat.refusal(), cheat.cause()],
    [wire.Refusal.BadLaunch, wire.Refusal.BadCook],
  );

  await until("the weapon to cycle", () => ann.checkFire(weapon) === wire.Refusal.None);
  ann.pullPin(weapon);
  const pulledAt = performance.now();
  await sleep(500);
  const honest = await verdictOn(grenade((performance.now() - pulledAt) / 1000));
  assert.equal(honest.refusal(), wire.Refusal.None);
});

test("a client has the body and the seat that it is given", async (context) => {
  const { tokenFor } = await serve(context);
  const client = new Client(await tokenFor("ann"), () => false); // It hears only this test.
  context.after(() => client.close());
  const tell = (kind: wire.ServerBody, write: (builder: Builder) => number) => {
    const builder = new Builder();
    builder.finish(wire.ServerMessage.createServerMessage(builder, kind, write(builder)));
    client["hear"](Buffer.from(builder.asUint8Array()));
  };
  const tellClip = (body: number, clip: string, length: number) =>
    tell(wire.ServerBody.BodyInfo, (builder) => {
      const name = builder.createString(`body ${body}`);
      const clips = wire.BodyInfo.createClipsVector(builder, [builder.createString(clip)]);
      const lengths = wire.BodyInfo.createClipLengthsVector(builder, [length]);
      wire.BodyInfo.startBodyInfo(builder);
      wire.BodyInfo.addBody(builder, body);
      wire.BodyInfo.addName(builder, name);
      wire.BodyInfo.addClips(builder, clips);
      wire.BodyInfo.addClipLengths(builder, lengths);
      wire.BodyInfo.addObstacle(builder, body === 1);
      return wire.BodyInfo.endBodyInfo(builder);
    });
  const tellSeat = (vehicle: number) =>
    tell(wire.ServerBody.Correction, (builder) => {
      wire.Correction.startCorrection(builder);
      wire.Correction.addEye(builder, wire.Vec3f.createVec3f(builder, 7, 7, 7));
      wire.Correction.addVehicle(builder, vehicle);
      return wire.Correction.endCorrection(builder);
    });

  tellClip(0, "run", 0.5);
  tellClip(1, "idle", 2);
  tellClip(1, "sit", 0);
  assert.deepEqual(client.bodies[1].clips, [
    { name: "idle", length: 2 },
    { name: "sit", length: 0 },
  ]);
  assert.deepEqual(
    client.bodies.map((body) => body.isObstacle),
    [false, true],
  );
  tell(wire.ServerBody.Welcome, (builder) => {
    wire.Welcome.startWelcome(builder);
    wire.Welcome.addPlayer(builder, 1);
    wire.Welcome.addKeyRate(builder, 30);
    wire.Welcome.addSpawn(builder, wire.Vec3f.createVec3f(builder, 0, 0, 0));
    return wire.Welcome.endWelcome(builder);
  });
  assert.throws(() => client.setPosture({ clip: 1 }), /the body has no clip 1/);
  tell(wire.ServerBody.Loadout, (builder) =>
    wire.Loadout.createLoadout(builder, 0, wire.Loadout.createWeaponsVector(builder, []), 1, 12),
  );
  client.setPosture({ clip: 1 });

  tellSeat(9);
  assert.deepEqual([client.vehicle, client.eye], [9, [7, 7, 7]]);
  client["hear"](deltaFrame(POSTURES, set({ 9: { value: 10 } })));
  client["hear"](poseFrame(60, fill(1, [0, 1024, 0, 0]), fill(9, [0, 0, 0, 0], [512, 0, 0, 0])));
  client["hear"](poseFrame(61));
  assert.deepEqual([client.eye, client.viewTime], [[1, 1, 0], 2_033_333_333]);
  tellSeat(0xffffffff);
  client["hear"](poseFrame(62));
  assert.deepEqual([client.vehicle, client.eye], [undefined, [7, 7, 7]]);
});

test("a later server's reason for a goodbye costs only that reason", () => {
  const builder = new Builder();
  builder.finish(wire.Goodbye.createGoodbye(builder, 99 as wire.Dismissal));
  const goodbye = wire.Goodbye.getRootAsGoodbye(new ByteBuffer(builder.asUint8Array()));
  assert.equal(describeGoodbye(goodbye), "dismissed: for an unknown reason");
});

test("a token that is not one is refused", () => {
  assert.throws(() => new Client("c2VjcmV0"), /not a netcode 1.02 connect token/);
});
