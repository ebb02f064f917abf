// What is drawn, and the panels over it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ON_FLOOR, ON_WALL, play, until, write, YARD } from "./harness.mjs";

/** The share of the window in which the pointer reaches the scene. */
function uncoveredShare(page) {
  return page.evaluate(() => {
    const { innerWidth, innerHeight } = globalThis;
    const points = Array.from({ length: 1600 }, (_, i) =>
      document.elementFromPoint(
        (((i % 40) + 0.5) / 40) * innerWidth,
        ((Math.floor(i / 40) + 0.5) / 40) * innerHeight,
      ),
    );
    return points.filter(({ id }) => id === "view").length / points.length;
  });
}

test("panels fold, and start folded in a small window", async (context) => {
  const { page, fire } = await play(context, YARD, [], { width: 800, height: 600 });
  assert.ok((await uncoveredShare(page)) > 0.8);
  const row = await fire("rifle", [500, 220]);
  assert.ok(await row.isHidden());
  for (const id of ["shots", "legend", "charts"]) await page.click(`#${id} summary`);
  await row.click();
  await page.locator("#story-text").getByText("Stopped").waitFor();
  assert.match(await page.locator("#tick-caption").innerText(), /p99 \d/);

  const boxes = await page
    .locator(".column .panel:visible")
    .evaluateAll((panels) => panels.map((panel) => panel.getBoundingClientRect().toJSON()));
  assert.equal(boxes.length, 7);
  for (const a of boxes) {
    assert.ok(a.left >= 0 && a.top >= 0 && a.right <= 800 && a.bottom <= 600, JSON.stringify(a));
    const overlaps = (b) =>
      a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    assert.deepEqual(boxes.filter(overlaps), [a]);
  }

  for (const id of ["tools", "shots", "story", "legend", "charts"])
    await page.click(`#${id} summary`);
  assert.ok(await page.locator("#story-text").isHidden());
  assert.ok((await uncoveredShare(page)) > 0.88);

  await page.setViewportSize({ width: 1280, height: 720 });
  await row.waitFor();
});

test("“Reset view” brings back the first view", async (context) => {
  const { page, picture, settle } = await play(context);
  const middle = [[470, 300], 360];
  const first = await picture(...middle);

  for (const button of ["left", "right"]) {
    await page.mouse.move(...ON_FLOOR);
    await page.mouse.down({ button });
    await page.mouse.move(...ON_WALL);
    await page.mouse.up({ button });
  }
  await page.mouse.wheel(0, 2000);
  await page.locator("#cut").press("Home");
  await settle();
  assert.ok(!first.equals(await picture(...middle)));

  await page.getByRole("button", { name: "Reset view" }).click();
  await settle();
  assert.ok(first.equals(await picture(...middle)));
});

test("the legend names each colour", async (context) => {
  const { page } = await play(context);
  await page.click("#legend summary");
  const colourOf = (meaning) =>
    page
      .locator("#legend")
      .getByText(meaning, { exact: true })
      .locator("i")
      .evaluate((swatch) => swatch.checkVisibility() && swatch.style.backgroundColor);
  const dots = [
    "muzzle and arc",
    "projectile",
    "entry or exit",
    "deflection",
    "break",
    "hit",
    "detonation",
    "stop",
  ];
  const colours = await Promise.all([...dots, "soil", "concrete"].map(colourOf));
  for (const colour of colours) assert.match(colour, /^rgb/);
  assert.equal(new Set(colours).size, colours.length);
  assert.equal(await colourOf("stop"), "rgb(255, 255, 255)");

  // A team is listed while one of its players is in the room.
  await page.route("**/viewer/frame", async (route) => {
    const frame = await (await route.fetch()).json();
    frame.targets = [
      { id: 0, name: "ann", team: 2, body: 0, position: [0, 1.6, 3], rotation: [0, 0, 0, 1] },
    ];
    await route.fulfill({ json: frame });
  });
  assert.match(await colourOf("team 2"), /^rgb/);
  await page.unrouteAll({ behavior: "wait" });
});

test("a broken piece vanishes, and the rest of its object stays", async (context) => {
  // One object of two panes that do not touch, with only the sky behind them.
  write(
    "panes.obj",
    `o panes
usemtl glass
v 8 -8 -20\nv 8 -8 -0.5\nv 8 12 -0.5\nv 8 12 -20\nf 1 2 3 4
v 8 -8 0.5\nv 8 -8 20\nv 8 12 20\nv 8 12 0.5\nf 5 6 7 8
`,
  );
  const game = write(
    "panes.toml",
    `
[world]
mesh = "panes.obj"
spawns = [[0, 1.6, 0]]
[material.glass]
density = 2500
strength = 1e7
thickness = 0.004
breaks_at = 1
[weapon]
rifle = { preset = "762", lifetime = 0.05 }
`,
  );
  const { picture, fire } = await play(context, game);
  const [broken, whole, sky] = [
    [600, 220],
    [450, 220],
    [320, 520],
  ];
  const before = await picture(whole);
  const skyColour = await picture(sky);
  assert.ok(!skyColour.equals(before) && !skyColour.equals(await picture(broken)));

  await fire("rifle", [600, 330]);
  await until("the sky shows through", async () => skyColour.equals(await picture(broken)));
  assert.ok(before.equals(await picture(whole)));
});
