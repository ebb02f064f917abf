// Bodies in their poses, riders and movers: live, in the arc's way, and in a shot's story.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as THREE from "three";
import { host, pathOf, play, truearc, until, write } from "./harness.mjs";

const slab = (name, [x0, y0, z0], [x1, y1, z1]) =>
  [
    `o ${name}`,
    ...[x0, x1].flatMap((x) => [y0, y1].flatMap((y) => [z0, z1].map((z) => `v ${x} ${y} ${z}`))),
    ...["8 7 5 6", "4 2 1 3", "8 4 3 7", "6 5 1 2", "8 6 2 4", "7 3 1 5"].map(
      (face) => `f -${face.replaceAll(" ", " -")}`,
    ),
    "",
  ].join("\n");

write("gate.obj", `usemtl steel\n${slab("door", [-9, 0, -4.1], [-3, 6, -3.9])}`);
write(
  "wedge.obj",
  "o wedge\nv -2 0 -4\nv 2 0 -4\nv 0 0 -8\nv 0 2 -4\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n",
);
const DEPOT = write(
  "depot.toml",
  `
[world]
mesh = "gate.obj"
movable = ["door"]
spawns = [[0, 1.6, 0]]
box = [{ name = "floor", min = [-40, -1, -40], max = [40, 0, 40], material = "soil" }]
[material]
soil.preset = "soil"
steel = { density = 7800, strength = 1e11, ricochet_angle = 0 }
[weapon]
rifle = { preset = "762", lifetime = 0.1 }
[body.tank]
obstacle = true
model = "wedge.obj"
bone = [{ name = "turret", position = [0, 2, 0], axis = [0, 1, 0] }]
part = [
  { name = "hull", min = [-2, 0, -4], max = [2, 2, 4], material = "steel" },
  { name = "plough", mesh = "wedge", material = "steel" },
  { name = "turret", bone = "turret", min = [-1.2, 0, -1.5], max = [1.2, 1, 1.5], material = "steel" },
  { name = "gun", bone = "turret", from = [0, 0.5, -1.5], to = [0, 0.5, -8], radius = 0.3, material = "steel" },
]
`,
);

const TANK = { target: 0, body: 1, position: [9, 0, 0], joints: [0] };
const TURNED_TANK = { ...TANK, joints: [90] };
const RIDER = { target: 1, position: [0, 4, 2], vehicle: 0, seat: 0 };
/** The door, swung about its edge at x = -9. */
const door = (degrees) => ({
  object: 0,
  pivot: [-9, 0, -4],
  rotation: [0, Math.sin((degrees * Math.PI) / 360), 0, Math.cos((degrees * Math.PI) / 360)],
});

// The first view of a level that is centred on its one spawn.
const camera = new THREE.PerspectiveCamera(45, 1000 / 600);
camera.position.set(-0.62, 0.72, 1.1).multiplyScalar(30).y += 1.6;
camera.lookAt(0, 1.6, 0);
camera.updateMatrixWorld();

function pixelOf(point) {
  const { x, y } = new THREE.Vector3(...point).project(camera);
  return [Math.round((x + 1) * 500), Math.round((1 - y) * 300)];
}

/** Opens the depot, and notes how the scene first looks at each of some named points. */
async function openDepot(context, points, flags = []) {
  const view = await play(context, DEPOT, flags);
  for (const id of ["#labels", "#roster"])
    await view.page.locator(id).evaluate((element) => (element.style.display = "none"));
  const look = (name) => view.picture(pixelOf(points[name]), 2);
  const first = {};
  for (const name of Object.keys(points)) first[name] = await look(name);
  return {
    ...view,
    /** Waits until just the points of these names look otherwise than they first did. */
    async changesAt(...names) {
      let changed;
      await until("the scene has changed", async () => {
        changed = [];
        for (const name of Object.keys(points)) {
          if (!first[name].equals(await look(name))) changed.push(name);
        }
        return changed.toSorted().join() === names.toSorted().join();
      }).catch(() => assert.deepEqual(changed, names));
    },
  };
}

test("a tank's box, mesh and capsule follow its joint, and so does its rider", async (context) => {
  const { server, changesAt, keepPicture } = await openDepot(context, {
    hull: [9, 1, 3],
    plough: [9, 0.3, -6],
    besidePlough: [10.8, 1.8, -7.8],
    gunAhead: [9, 2.5, -7.7],
    gunLeft: [1.5, 2.5, 0],
    riderBehind: [9, 5.6, 2],
    riderRight: [11, 5.6, 0],
  });
  await host(server, [TANK, RIDER]);
  await changesAt("hull", "plough", "gunAhead", "riderBehind");
  await host(server, [TURNED_TANK]);
  await changesAt("hull", "plough", "gunLeft", "riderRight");
  await keepPicture("tank");
});

test("a player is drawn in its clip, and in another body when it gets one", async (context) => {
  // It floats close to the camera, so that its legs are several pixels wide.
  const eye = [-14, 17.5, 25];
  const below = (metres) => [eye[0] - 0.1, eye[1] - metres, eye[2]];
  const { server, changesAt, keepPicture } = await openDepot(context, {
    chest: below(0.3),
    shin: below(1.45),
    farAbove: below(-1.5),
  });
  await host(server, [{ target: 0, position: eye }]);
  await changesAt("chest", "shin");
  const beside = { target: 1, position: [eye[0] + 1.5, eye[1], eye[2]], yaw: -90 };
  await host(server, [{ target: 0, position: eye, yaw: -90, clip: 0 }, beside]);
  await changesAt("chest");
  await keepPicture("crouch");
  await host(server, [{ ...TANK, position: below(1.6) }]);
  await changesAt("chest", "shin", "farAbove");
});

test("a door is drawn where it stands, and the arc meets it and a tank there", async (context) => {
  const points = { shut: [-3.5, 5, -4], ajar: [-6.25, 5, 0.76] };
  const { server, page, changesAt, keepPicture } = await openDepot(context, points);
  const aimSays = (text) => page.locator("#aim", { hasText: text }).waitFor();
  await page.selectOption("#weapon", "rifle");
  // The pointer stays on the floor, beyond where the door will be.
  await page.mouse.move(...pixelOf([-14, 0, -1]));
  await aimSays("at floor");
  await host(server, [door(-60)]);
  await aimSays("at door");
  await changesAt("shut", "ajar");
  await keepPicture("door");
  await host(server, [door(0)]);
  await aimSays("at floor");
  await host(server, [{ ...TANK, position: [-4, 0, 2] }]);
  await aimSays("at hull");
});

test("a story keeps the poses that were ruled, live and from a file", async (context) => {
  const points = { gunLeft: [4, 2.5, 0], plough: [9, 0.3, -6], ajar: [-6.25, 5, 0.76] };
  const depot = await openDepot(context, points, ["--record", pathOf("depot")]);
  const { server, page, changesAt } = depot;
  await host(server, [TURNED_TANK, RIDER, door(-60)]);
  await changesAt("gunLeft", "plough", "ajar");
  const row = await depot.fire("rifle", pixelOf([12, 0, 2]));
  await page.selectOption("#weapon", "");
  await host(server, [{ ...TANK, position: [30, 0, 30] }, door(0)]);
  await changesAt();

  await row.click();
  await changesAt("gunLeft", "plough", "ajar");
  const told = await page.locator("#story-text").innerText();
  assert.match(told, /Hit target 2147483648's hull/);
  assert.match(told, /target 2147483648: body tank, turret at 90.0 degrees/);
  assert.match(told, /target 2147483649: body player, riding target 2147483648/);
  assert.match(told, /door: moved 0.00 m and turned 60.0 degrees/);
  await depot.keepPicture("story");
  await page.close();
  await server.stop();

  const recording = join(pathOf("depot"), readdirSync(pathOf("depot"))[0]);
  const scenario = pathOf("depot-scenario.json");
  const story = truearc("replay", recording, "--shot=1", "--json", "--export", scenario);
  const later = await openDepot(context, points);
  for (const file of [write("depot-story.json", story), scenario]) {
    await later.page.setInputFiles("#file", file);
    await later.changesAt("gunLeft", "plough", "ajar");
    await later.page.keyboard.press("Escape");
    await later.changesAt();
  }
});

test("a frame of 256 crouching players stays small", async (context) => {
  const { server } = await play(context, DEPOT);
  const crowd = Array.from({ length: 256 }, (_, target) => ({
    target,
    position: [(target % 16) * 1.37, 1.05, (target >> 4) * 1.37],
    yaw: target,
    clip: 0,
    joints: [target / 4, 10],
  }));
  await host(server, crowd);
  const frame = await until("all are in a frame", async () => {
    const answer = await server.call("POST", "/viewer/frame", { room: "default", after: 0 });
    return answer.targets.filter(({ bones }) => bones).length === 256 && answer;
  });
  const bytes = JSON.stringify(frame).length;
  const start = Date.now();
  for (let count = 0; count < 20; count++)
    await server.call("POST", "/viewer/frame", { room: "default", after: 0 });
  context.diagnostic(`${bytes} bytes, answered in ${(Date.now() - start) / 20} ms`);
  assert.ok(bytes < 80_000, `${bytes} bytes`);
  const { roster } = await server.call("POST", "/viewer/frame", {
    room: "default",
    after: 0,
    rows: 9999,
  });
  context.diagnostic(`${JSON.stringify(roster).length} more bytes with the list of players`);
  assert.equal(roster.rows.length, 256);
});
