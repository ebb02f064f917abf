// The designer's bench: plots against range, lead on a moving player, and edits under --watch.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { host, joinAs, ON_FLOOR, ON_WALL, play, truearc, until, write, YARD } from "./harness.mjs";

const plotOf = (page, title) =>
  page.locator("#plots figure", { has: page.getByText(title, { exact: true }) });
const valuesIn = (page, title) => plotOf(page, title).locator("output").allTextContents();

async function readsAs(page, title, expected) {
  const isRead = async () => (await valuesIn(page, title)).join() === expected.join();
  await until(`${title} is read`, isRead).catch(async () =>
    assert.deepEqual(await valuesIn(page, title), expected),
  );
}

/** Points at a share of the way along a plot's range. */
async function pointAt(page, title, share) {
  const area = plotOf(page, title).locator(".u-over");
  const { width, height } = await area.boundingBox();
  await area.hover({ position: { x: width * share, y: height / 2 } });
}

async function type(page, field, text) {
  await page.fill(field, text);
  await page.press(field, "Enter");
}

async function clickWith(page, key, pixel) {
  await page.keyboard.down(key);
  await page.mouse.click(...pixel);
  await page.keyboard.up(key);
}

/** How many of a plot's pixels have the colour of the first weapon, and of the second. */
function inkIn(page, title) {
  return plotOf(page, title)
    .locator("canvas")
    .evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const counts = [0, 0];
      for (let at = 0; at < data.length; at += 4) {
        // A thin line is partly transparent, and the grid and the labels are nearly grey.
        const warmth = data[at] - data[at + 2];
        if (Math.abs(warmth) > 90 && data[at + 3] > 60) counts[warmth > 0 ? 0 : 1]++;
      }
      return counts;
    });
}

test("the plots show the range card's figures for two weapons", async (context) => {
  const range = "../../examples/range.toml";
  const { page, keepPicture } = await play(context, range, [], { width: 1280, height: 720 });
  await page.selectOption("#weapon", "762");
  await page.click("#open-bench");
  assert.equal(await page.inputValue("#first-weapon"), "762");
  await page.selectOption("#second-weapon", "556");
  await type(page, "#range", "800");
  await type(page, "#zero", "300");
  await until("800 m is plotted", async () => {
    await pointAt(page, "Speed", 0.75);
    return /Values at (59\d|60\d) m/.test(await page.innerText("#read-range"));
  });

  const at = /\d+/.exec(await page.innerText("#read-range"))[0];
  const flags = ["--zero=300", `--range=${at}`, `--step=${at}`, "--json"];
  const rows = ["762", "556"].map((weapon) =>
    JSON.parse(truearc("table", range, "--weapon", weapon, ...flags)).rows.at(-1),
  );
  const figure = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });
  for (const [title, unit] of Object.entries({ Drop: "m", Speed: "m/s", Energy: "J" })) {
    const expected = rows.map((row) => `${figure.format(row[title.toLowerCase()])} ${unit}`);
    await readsAs(page, title, expected);
  }
  for (const value of await valuesIn(page, "Depth in pine")) assert.match(value, /^[\d.]+ cm$/);
  for (const title of ["Drop", "Speed", "Energy", "Depth in pine"])
    assert.ok(Math.min(...(await inkIn(page, title))) > 10, title);
  await keepPicture("plots");

  await page.selectOption("#second-weapon", "");
  await until("one line is left", async () => (await inkIn(page, "Speed"))[1] === 0);
  await page.click("#close-bench");
  assert.ok(await page.locator("#bench").isHidden());
});

test("the plots say where a weapon falls short, and names stay text", async (context) => {
  const markup = "<img src=x onerror=alert(1)>";
  const game = write(
    "short.toml",
    `
material."${markup}".preset = "pine"
weapon."${markup}" = { mass = 0.1, muzzle_speed = 10, on_hit = "stop", lifetime = 2 }
weapon.dud = { mass = 0.1, muzzle_speed = 0.001, on_hit = "stop", lifetime = 0.01 }
`,
  );
  const { page, sent, keepPicture } = await play(context, game);
  await page.click("#open-bench");
  await page.selectOption("#first-weapon", markup);
  await page.selectOption("#second-weapon", "dud");
  await page.locator("#bench-notes", { hasText: /<img.*dud/ }).waitFor();
  assert.deepEqual(await page.locator("#bench-notes li").allTextContents(), [
    `${markup} cannot reach the zero, and is zeroed at 6.25 m. It ends before 20 m.`,
    "dud reaches no zero, so it has no figures.",
  ]);
  await readsAs(page, `Depth in ${markup}`, ["no entry", "out of reach"]);
  await pointAt(page, "Speed", 0.5);
  await readsAs(page, "Speed", ["out of reach", "out of reach"]);
  assert.equal(await page.locator("img").count(), 1);
  await keepPicture("short");

  const asked = sent("profile").length;
  await type(page, "#range", "0");
  await page.getByText("The range must be from 1 to 100,000 m.").waitFor();
  assert.equal(sent("profile").length, asked);

  // A request that fails is made again.
  await page.route("**/viewer/profile", (route) => route.abort());
  await type(page, "#range", "10");
  await page.locator("#bench-notes", { hasText: "does not answer" }).waitFor();
  await page.unroute("**/viewer/profile");
  await page.getByText("Values at 5 m").waitFor();
});

test("the aim leads a walking player, and a shot so aimed hits it", async (context) => {
  const field = write(
    "field.toml",
    `
[world]
spawns = [[0, 1.6, 0]]
box = [{ name = "floor", min = [-40, -1, -40], max = [40, 0, 40] }]
[weapon]
dart = { mass = 0.02, muzzle_speed = 25, on_hit = "stop", lifetime = 2 }
`,
  );
  const { server, page, fire, says, keepPicture } = await play(context, field);
  await clickWith(page, "Shift", [640, 200]);
  await page.selectOption("#weapon", "dart");

  const bob = await joinAs(context, server, { player: "bob" });
  const label = page.locator("#labels").getByText("bob");
  await label.waitFor();
  const { x, y, width, height } = await label.boundingBox();
  await clickWith(page, "Control", [x + width / 2, y + height + 8]);
  assert.equal(await page.inputValue("#goal"), String(bob));
  await page.locator("#lead", { hasText: "Lead 0.00 m: 0.0 m/s" }).waitFor();

  const ann = await joinAs(context, server, { player: "ann" }, "pace");
  await page.selectOption("#goal", { label: "ann" });
  const leads = new Set();
  await until("the lead follows the player", async () => {
    const text = await page.innerText("#lead");
    const [, lead, speed, time] = /Lead (.*) m: (.*) m\/s for (.*) s/.exec(text) ?? [];
    if (Math.abs(speed - 5) < 0.3 && lead > 2 && Math.abs(lead - speed * time) < 0.1)
      leads.add(lead);
    return leads.size >= 3;
  });
  await keepPicture("lead");

  // The player turns every 4 s, and a shot that is in the air by then misses.
  await until("a shot hits", async () => {
    const shot = parseInt(await (await fire("dart", ON_FLOOR)).textContent());
    const story = await until("the shot ends", async () => {
      const answer = await server.call("POST", "/viewer/story", { room: "default", shot });
      return answer.ended && answer;
    });
    return story.events.some(({ event, target }) => event === "hit" && target === ann);
  });

  await host(server, [{ id: ann, state: 2 }]);
  await page.locator("#aim", { hasText: "That target is dead or away" }).waitFor();
  await page.mouse.click(...ON_FLOOR);
  await says(/that target is not in the room/);
  await host(server, [{ id: ann, state: 0 }]);
  await page.locator("#lead", { hasText: "Lead" }).waitFor();
});

/** A page on a watched copy of the yard, and a function that saves an edit of that copy. */
async function watchYard(context, name) {
  let text = readFileSync(YARD, "utf8").replace("muzzle_speed = 3", "muzzle_speed = 30");
  const view = await play(context, write(name, text), ["--watch"]);
  await view.page.selectOption("#weapon", "pebble");
  await clickWith(view.page, "Control", ON_WALL);
  await view.page.click("#open-bench");
  await readsAs(view.page, "Speed", ["30 m/s", "833 m/s"]);
  return { ...view, edit: (from, to) => write(name, (text = text.replace(from, to))) };
}

test("the page follows each edit in place", async (context) => {
  const { page, edit, says, sent, settle, picture, requests } = await watchYard(context, "a.toml");
  await clickWith(page, "Shift", [380, 280]);
  await page.mouse.move(500, 100);
  await page.mouse.down();
  await page.mouse.move(470, 110);
  await page.mouse.up();
  await settle();
  // The wall's far end, which neither the arc nor a notice covers.
  const look = () => picture([560, 30], 50);
  const [view, aim, summary] = [await look(), sent("arc").at(-1), await page.innerText("#aim")];

  // The new weapon is listed first, so that the others' ids change.
  edit("rifle =", `axe = { preset = "9mm" }\nrifle =`);
  edit("muzzle_speed = 30", "muzzle_speed = 60");
  const saved = Date.now();
  const { time } = await says(/The game was edited/);
  context.diagnostic(`followed in ${time - saved} ms`);
  assert.ok(time - saved < 3000);
  await readsAs(page, "Speed", ["60 m/s", "833 m/s"]);
  await until("the arc is redrawn", async () => (await page.innerText("#aim")) !== summary);
  await settle();
  assert.deepEqual(sent("arc").at(-1), aim);
  assert.ok(view.equals(await look()));
  assert.equal(sent("level").length, 1);
  assert.ok(await page.locator("#outdated-room").isHidden());

  edit("muzzle_speed = 60", "muzzle_speed = -1");
  const refusal = page.locator("#edit-error");
  await refusal.waitFor();
  assert.match(await refusal.textContent(), /a\.toml:\d+:.*muzzle_speed/);
  await settle();
  assert.deepEqual(await valuesIn(page, "Speed"), ["60 m/s", "833 m/s"]);
  assert.equal(await page.inputValue("#weapon"), "pebble");

  edit("muzzle_speed = -1", "muzzle_speed = 45");
  edit("pebble =", "stone =");
  await says(/has no weapon “pebble”/);
  assert.ok(await refusal.isHidden());
  await readsAs(page, "Speed", ["", "833 m/s"]);
  edit("stone =", "pebble =");
  edit(/concrete/g, "brick");
  await readsAs(page, "Speed", ["45 m/s", "833 m/s"]);
  await page.locator("#aim", { hasText: "Stops at wall" }).waitFor();
  assert.deepEqual(await page.locator("#legend-materials li").allTextContents(), ["soil", "brick"]);
  assert.equal(await plotOf(page, "Depth in concrete").count(), 0);
  assert.equal(await plotOf(page, "Depth in brick").count(), 1);
  await settle();
  assert.ok(!view.equals(await look()));

  // The level is drawn anew, and from the same place.
  edit(/brick/g, "concrete");
  await until("the first view is back", async () => view.equals(await look()));
  assert.deepEqual(sent("arc").at(-1), aim);
  assert.equal(requests.filter((request) => request.isNavigationRequest()).length, 1);
});

test("a room with a player keeps its game, and the bench takes the edit", async (context) => {
  const { server, page, edit, says, keepPicture } = await watchYard(context, "b.toml");
  const ann = await joinAs(context, server, { player: "ann" });
  await page.locator("#aim", { hasText: "Stops at wall" }).waitFor();
  const summary = await page.innerText("#aim");
  edit("muzzle_speed = 30", "muzzle_speed = 60");
  await page.locator("#outdated-room").waitFor();
  await readsAs(page, "Speed", ["60 m/s", "833 m/s"]);
  await until("the arc is redrawn", async () => (await page.innerText("#aim")) !== summary);
  await keepPicture("outdated");
  await page.mouse.click(500, 60);
  await says(/fired the weapon as it was before the edit/);
  const { targets } = await server.call("POST", "/viewer/frame", { room: "default", after: 0 });
  assert.deepEqual(
    targets.map(({ id }) => id),
    [ann],
  );
});
