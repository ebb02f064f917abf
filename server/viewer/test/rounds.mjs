// States, counted rounds, pushes, refusals and resets, as a real host rules them for real players.

import assert from "node:assert/strict";
import { test } from "node:test";
import { host, joinAs, ON_FLOOR, play, until, write } from "./harness.mjs";

const ARENA = write(
  "arena.toml",
  `
[world]
spawns = [[0, 1.6, 0]]
box = [{ name = "floor", min = [-40, -1, -40], max = [40, 0, 40], material = "soil" }]
[material]
soil.preset = "soil"
[weapon]
rifle = { preset = "762", lifetime = 0.05 }
grenade = { preset = "grenade", fuse = 600, lifetime = 600 }
`,
);
const [ALIVE, FROZEN, DEAD] = [0, 1, 2];
const FIRST_HOST_TARGET = 2 ** 31;
const MARKUP = "<img src=x onerror=alert(1)>";

test("the page lists each player's state and rounds, and the refused shots", async (context) => {
  const { server, page, keepPicture } = await play(context, ARENA);
  assert.ok(await page.locator("#roster").isHidden());
  const ann = await joinAs(context, server, { player: "ann", team: 1 });
  const bob = await joinAs(context, server, { player: "bob", team: 2 });
  const eve = await joinAs(context, server, { player: MARKUP, team: 2 }, "fire");
  await joinAs(context, server, { player: "sam", role: "spectator" });
  await page.locator("#latest", { hasText: MARKUP }).waitFor();
  await host(server, [
    { id: ann, position: [-10, 1.6, 10] },
    { id: bob, position: [-6, 1.6, 14] },
    { id: ann, weapon: 0, rounds: 30 },
    { id: ann, weapon: 1, rounds: 2, reload: 600 },
    { id: ann, push: [0, 20, 0], seconds: 60 },
    { id: bob, state: FROZEN },
    { id: eve, state: DEAD },
  ]);

  const shows = async (selector, expected) => {
    const texts = () =>
      page
        .locator(selector)
        .evaluateAll((items) => items.map((item) => item.innerText.replaceAll("\n", "|")));
    await until(selector, async () => (await texts()).join() === expected.join()).catch(async () =>
      assert.deepEqual(await texts(), expected),
    );
  };
  await shows("#roster-rows li", [
    "ann|alive|rifle: 30 · grenade: 2, reloading · allowed +20\u00a0m/s",
    "bob|frozen",
    `${MARKUP}|dead`,
    "sam|spectating",
  ]);
  await shows("#states", ["1 alive · 1 frozen · 1 dead · 1 spectating"]);
  await shows("#refusals li:first-child", [`${MARKUP}|dead`]);
  await shows("#labels span", ["ann", "bob"]);
  await shows("#labels .frozen", ["bob"]);
  assert.equal(await page.locator("#roster img, #labels img, #latest img").count(), 0);
  for (const row of await page.locator("#latest li").allInnerTexts())
    assert.ok(row.endsWith(MARKUP), row);
  await keepPicture("roster");

  await host(server, [
    { id: bob, state: ALIVE },
    { id: eve, state: ALIVE },
  ]);
  await shows("#states", ["3 alive · 1 spectating"]);
  await shows("#labels .frozen", []);
  await page.locator("#labels").getByText(MARKUP).waitFor({ state: "attached" });
});

test("a frozen body changes its colour, and a dead one vanishes", async (context) => {
  const { server, picture } = await play(context, ARENA);
  // It floats close to the camera, in the middle of the view.
  const look = () => picture([500, 310], 2);
  const empty = await look();
  await host(server, [{ target: 0, position: [-15.5, 19.6, 27.5] }]);
  const alive = await until("it is drawn", async () => {
    const now = await look();
    return !now.equals(empty) && now;
  });
  await host(server, [{ id: FIRST_HOST_TARGET, state: FROZEN }]);
  await until("it looks frozen", async () => {
    const now = await look();
    return !now.equals(alive) && !now.equals(empty);
  });
  await host(server, [{ id: FIRST_HOST_TARGET, state: DEAD }]);
  await until("it has gone", async () => empty.equals(await look()));
});

test("a reset is announced, and the report of a grenade says that it ended it", async (context) => {
  const { server, page, fire, says, keepPicture } = await play(context, ARENA);
  await (await fire("grenade", ON_FLOOR)).click();
  await page.locator("#story-text").getByText("It had not ended yet").waitFor();
  await host(server, [{ reset: true }]);
  await says(/round 1 began/);
  await page.locator("#round", { hasText: /^Round 1 · \d:\d\d$/ }).waitFor();
  await page.locator("#story-text").getByText("Ended by a new round").waitFor();
  assert.doesNotMatch(await page.locator("#story-text").innerText(), /Restaged/);
  await keepPicture("reset");
});
