// A host rules a round on the real server, and players follow it.

import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { MAX_MESSAGE_BYTES, wire } from "../src/client";
import type { Client, Filter, GameMessage, Launch } from "../src/client";
import { Host, idOf, TO_ALL, TO_FIRST_TEAM } from "./host";
import { losingOneIn, record, serve, until } from "./server";

const { Refusal, TargetState } = wire;
const [PISTOL, RIFLE, GRENADE, MISSILE] = [0, 1, 2, 3];

async function openRoom(context: TestContext, passes?: Filter) {
  const { join } = await serve(context, "test/round.toml");
  const host = new Host(await join("game", undefined, { role: "host" }));
  const ann = await join("ann", passes, { team: 1 });
  const verdicts = record<wire.Verdict>(ann, "verdict");
  const verdictOn = (request?: number) =>
    until("a verdict", () => verdicts.find((verdict) => verdict.request() === request));

  /** Ann fires as soon as she can, and the room accepts it. */
  async function fire(weapon: number, more?: Partial<Launch>): Promise<wire.Verdict> {
    const request = await until("a shot", () => ann.fire({ ...upward(ann, weapon), ...more }));
    const verdict = await verdictOn(request);
    assert.equal(Refusal[verdict.cause() || verdict.refusal()], "None");
    return verdict;
  }
  return { join, host, ann, verdicts, verdictOn, fire };
}

function upward(client: Client, weapon: number): Launch {
  return { weapon, eye: client.eye, direction: [1, 1, 0] };
}

test("only a living player fires", async (context) => {
  const { join, host, ann, verdicts, fire } = await openRoom(context);
  const states = record<wire.PlayerState>(ann, "state");
  for (const name of ["Frozen", "Dead"] as const) {
    await host.setState(ann, TargetState[name]);
    await until(`ann to be ${name}`, () => ann.state === TargetState[name]);
    assert.equal(ann.checkFire(PISTOL), Refusal[name]);
    assert.equal(ann.fire(upward(ann, PISTOL)), undefined);
  }
  await host.setState(ann, TargetState.Alive);
  await fire(PISTOL);
  assert.deepEqual([states.length, verdicts.length], [3, 1]);

  await host.setJoinState(TargetState.Dead);
  const [bob, eve] = [await join("bob"), await join("eve", undefined, { role: "spectator" })];
  assert.deepEqual([bob.state, eve.state], [TargetState.Dead, TargetState.Spectator]);
  assert.equal(eve.fire(upward(eve, PISTOL)), undefined);
  await until("eve to see somebody", () => eve.targets.length > 0);
  assert.deepEqual(
    eve.targets.map(({ id }) => id),
    [idOf(ann)],
  );
});

test("a held trigger sends a magazine's five shots and no more, through a dropout", async (context) => {
  let isOut = false;
  const { host, ann, verdicts, fire } = await openRoom(context, () => !isOut);
  assert.equal(ann.weapon(PISTOL).rounds, Infinity);
  await host.setAmmo(ann, PISTOL, 5);
  await until("the grant", () => ann.weapon(PISTOL).rounds === 5);
  await fire(PISTOL);

  isOut = true;
  await until("the magazine to empty", () => {
    ann.fire(upward(ann, PISTOL));
    return ann.checkFire(PISTOL) === Refusal.NoAmmo;
  });
  isOut = false;
  await until("the verdicts", () => verdicts.length === 5);
  assert.equal(ann.fire(upward(ann, PISTOL)), undefined);
  assert.deepEqual(
    verdicts.map((verdict) => verdict.refusal()),
    Array(5).fill(Refusal.None),
  );

  const readyAt = (ann.roomTime ?? assert.fail()) + 1e9;
  await host.setAmmo(ann, PISTOL, 2, readyAt);
  await until("the reload to begin", () => ann.checkFire(PISTOL) === Refusal.Reloading);
  assert.equal(ann.weapon(PISTOL).readyAt, readyAt);
  assert.ok((await fire(PISTOL)).launchTime() >= readyAt);
  assert.deepEqual([ann.weapon(PISTOL).rounds, verdicts.length], [1, 6]);
});

test("a refused shot gives its round back, and a new spread costs none", async (context) => {
  const { host, ann, verdictOn, fire } = await openRoom(context);
  await host.setAmmo(ann, PISTOL, 3);
  await until("the grant", () => ann.weapon(PISTOL).rounds === 3);
  const request = ann.fire({ ...upward(ann, PISTOL), eye: [30, 1.6, 30] });
  assert.equal(ann.weapon(PISTOL).rounds, 2);
  assert.equal((await verdictOn(request)).refusal(), Refusal.BadEye);
  assert.equal(ann.weapon(PISTOL).rounds, 3);

  await fire(PISTOL);
  await host.setSpread(ann, PISTOL, 4);
  await until("the wide spread", () => ann.weapon(PISTOL).spread === 4);
  await host.setSpread(ann, PISTOL, -1);
  await until("its own spread", () => ann.weapon(PISTOL).spread === 0.5);
  assert.equal(ann.weapon(PISTOL).rounds, 2);
  assert.throws(() => ann.weapon(MISSILE + 1), /the game has no weapon 4/);
});

test("a grenade follows a slow rifle's shot as soon as it is drawn", async (context) => {
  const { ann, fire } = await openRoom(context);
  ann.fire(upward(ann, RIFLE));
  assert.equal(ann.checkFire(GRENADE), Refusal.TooSoon);
  await fire(GRENADE);
  assert.equal(ann.checkFire(PISTOL), Refusal.TooSoon);
  assert.equal(ann.checkFire(99), Refusal.BadLaunch);
});

test("a pushed player outruns its speed limit, and fires on the way", async (context) => {
  const { host, ann, fire } = await openRoom(context);
  await host.equip(ann, 2, [PISTOL], 1);
  await until("the loadout", () => ann.maxSpeed === 1);
  assert.deepEqual([ann.team, ann.checkFire(RIFLE)], [2, Refusal.WeaponNotHeld]);

  const corrections = record<wire.Correction>(ann, "correction");
  const pushes = record<wire.Push>(ann, "push");
  await host.push(ann, [0, 20, 0], 5e9);
  const push = await until("the push", () => pushes[0]);
  assert.deepEqual([push.velocity()?.y(), push.duration()], [20, 5_000_000_000n]);
  const [start, height] = [performance.now(), ann.eye[1]];
  const rise = () => (ann.eye = [0, height + (20 * (performance.now() - start)) / 1000, 0]);
  await until("ann to be high up", () => rise()[1] > 20);
  await fire(PISTOL);
  assert.equal(corrections.length, 0);

  ann.eye = [40, ann.eye[1], 0];
  assert.equal((await until("a correction", () => corrections[0])).fault(), wire.PoseFault.TooFast);
});

test("a reset ends a grenade, and the shots of the old round", async (context) => {
  let isOut = false;
  const { join, host, ann, verdictOn, fire } = await openRoom(context, () => !isOut);
  const rounds = record<wire.NewRound>(ann, "round");
  const times = new Map<wire.EventKind, number>();
  ann.on("event", (event: wire.Event, time: number) => times.set(event.kind(), time));
  const thrown = await fire(GRENADE);

  isOut = true;
  await host.reset();
  await sleep(50); // So that only its round number, and not its time, shows the shot to be old.
  const unaware = ann.fire(upward(ann, PISTOL));
  isOut = false;
  assert.equal((await verdictOn(unaware)).cause(), Refusal.RoundOver);
  const ending = await until("the grenade to end", () => times.get(wire.EventKind.Expire));
  assert.equal(times.get(wire.EventKind.Launch), Number(thrown.launchTime()));
  assert.ok(Math.abs(ending - Number(rounds[0].time())) < 5e7);

  await fire(PISTOL);
  assert.deepEqual([ann.round, (await join("bob")).round], [1, 1]);
});

test("game messages go both ways, and reliable ones in order through loss", async (context) => {
  const { join, host, ann } = await openRoom(context, losingOneIn(3));
  const bob = await join("bob", undefined, { team: 2 });
  const [toHost, toAnn, toBob] = [host.client, ann, bob].map((client) =>
    record<GameMessage>(client, "message"),
  );
  const texts = Array.from({ length: 1000 }, (_, index) => `message ${index}`);
  for (const text of texts) {
    assert.ok(ann.send(Buffer.from(text)));
    host.send(idOf(ann), Buffer.from(text));
  }
  await until("them all", () => toHost.length >= 1000 && toAnn.length >= 1000);
  const linesOf = (messages: GameMessage[]) =>
    messages.map(({ from, bytes }) => `${from}: ${bytes}`);
  const linesFrom = (client: Client) => texts.map((text) => `${idOf(client)}: ${text}`);
  assert.deepEqual(linesOf(toHost), linesFrom(ann));
  assert.deepEqual(linesOf(toAnn), linesFrom(host.client));

  host.send(TO_FIRST_TEAM + 2, Buffer.from("for team 2"), false);
  await until("the team's message", () => toBob[0]);
  host.send(TO_ALL, Buffer.of());
  bob.send(Buffer.from("bye"), { isReliable: false });
  await until("the last ones", () => toBob[1] && toAnn[1000] && toHost[1000]);
  assert.deepEqual(
    [...toBob, toAnn[1000], toHost[1000]].map(({ bytes, isReliable }) => [`${bytes}`, isReliable]),
    [
      ["for team 2", false],
      ["", true],
      ["", true],
      ["bye", false],
    ],
  );
  assert.throws(() => ann.send(Buffer.alloc(MAX_MESSAGE_BYTES + 1)), /this has 1025/);
});

test("a player that queues a megabyte is paced, is not dismissed, and still fires", async (context) => {
  const { host, ann, fire } = await openRoom(context);
  const received = record<GameMessage>(host.client, "message");
  let queued = 0;
  while (ann.send(Buffer.alloc(MAX_MESSAGE_BYTES))) ++queued;
  assert.equal(queued, 1018);
  await until("two seconds' worth", () => received.length >= 64);
  await fire(PISTOL);
  assert.ok(received.length < queued / 2, `${received.length} came before the verdict`);
  assert.equal(ann.ending, undefined);
});

test("a missile is steered and set off by its shooter", async (context) => {
  const { ann, verdictOn, fire } = await openRoom(context);
  const events = record<wire.Event>(ann, "event");
  const { user, orders } = ann.weapon(MISSILE);
  assert.deepEqual(JSON.parse(user), { name: "Größe", damage: 28 });
  assert.deepEqual(orders, { detonate: true, steer: true, cancel: false });

  const shot = (await fire(MISSILE)).shot();
  assert.equal((await verdictOn(ann.order({ shot, kind: "cancel" }))).cause(), Refusal.BadOrder);
  await verdictOn(ann.order({ shot, kind: "steer", at: [0, 5000, 5000] }));
  await sleep(800);
  assert.equal((await verdictOn(ann.order({ kind: "detonate" }))).refusal(), Refusal.None);
  const isDetonation = (event: wire.Event) => event.kind() === wire.EventKind.Detonate;
  const detonation = await until("the detonation", () => events.find(isDetonation));
  assert.ok((detonation.position()?.z() ?? 0) > 1);
});
