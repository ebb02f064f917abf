// What the page does when the server, the room or the secret goes from under it.

import assert from "node:assert/strict";
import { readFileSync, renameSync } from "node:fs";
import { test } from "node:test";
import { URL } from "node:url";
import { ON_FLOOR, ON_WALL, pathOf, play, serve, truearc, visit, write, YARD } from "./harness.mjs";

/** Does something, and requires that the page names it within 3 s. */
async function assertNamedSoon(says, pattern, act) {
  await act();
  const start = Date.now();
  const { text, time } = await says(pattern);
  assert.ok(time - start <= 3000, `"${text}" took ${time - start} ms`);
}

const opacityOf = (page) =>
  page.locator("#view").evaluate((view) => Number(globalThis.getComputedStyle(view).opacity));

test("after a restart on another level, the page says so and loads afresh", async (context) => {
  const { server, page, says, fire, settle, picture } = await play(context);
  const wall = await picture([ON_WALL[0] + 30, ON_WALL[1]]);
  await (await fire("rifle", ON_WALL)).click();
  await page.locator("#story").waitFor();

  await server.stop();
  await says(/The server does not answer/);
  const beach = write(
    "beach.toml",
    `
[world]
spawns = [[0, 1.6, 0]]
box = [{ name = "beach", min = [-40, -1, -40], max = [40, 0, 40], material = "sand" }]
[material]
sand.preset = "sand"
[weapon]
pistol.preset = "9mm"
`,
  );
  await serve(context, beach, ["--allow-viewer-fire"], new URL(server.url).host);
  await says(/The server restarted/);
  await settle();

  assert.deepEqual(await page.locator("#weapon option").allTextContents(), ["None", "pistol"]);
  assert.deepEqual(await page.locator("#legend-materials li").allTextContents(), ["sand"]);
  assert.equal(await page.locator("#shots li").count(), 0);
  assert.ok(await page.locator("#story").isHidden());
  assert.notDeepEqual(await picture([ON_WALL[0] + 30, ON_WALL[1]]), wall);
  await (await fire("pistol", ON_FLOOR)).click();
  await page.locator("#story", { hasText: "beach (sand)" }).waitFor();
});

test("the page draws the game of the room that it watches", async (context) => {
  const beach = write(
    "beach.toml",
    `world.box = [{ name = "beach", min = [-40, -1, -40], max = [40, 0, 40] }]
weapon.pistol.preset = "9mm"`,
  );
  const { server, page, says, settle, fire } = await play(context, YARD, [beach]);
  await page.request.post(`${server.url}/v1/rooms`, { data: { room: "far", game: "beach" } });
  await page.selectOption("#room", "far");
  await says(/The room has another game/);
  await settle();

  assert.equal(await page.locator("#room").inputValue(), "far");
  assert.deepEqual(await page.locator("#weapon option").allTextContents(), ["None", "pistol"]);
  await (await fire("pistol", ON_FLOOR)).click();
  await page.locator("#story", { hasText: "beach" }).waitFor();
});

test("a paused server is named, and the page recovers when it wakes", async (context) => {
  const { server, page, says, sent, fire } = await play(context);
  await page.selectOption("#weapon", "grenade");
  await assertNamedSoon(says, /The server does not answer/, () => server.signal("SIGSTOP"));
  assert.ok((await opacityOf(page)) < 0.5);
  await page.mouse.click(...ON_WALL);
  await says(/not live, so nothing was fired/);

  server.signal("SIGCONT");
  await page.locator("#outage").waitFor({ state: "hidden" });
  assert.equal(await opacityOf(page), 1);
  await fire("rifle", ON_WALL);
  await page.locator("#latest", { hasText: "1 · rifle" }).waitFor();
  assert.deepEqual(
    sent("fire").map(({ weapon }) => weapon),
    ["rifle"],
  );
});

test("a closed room is named, and the page goes on to another", async (context) => {
  const server = await serve(context, YARD);
  const { page, says, settle } = await visit(context, server);
  await says(/No room is open/);
  const open = (room) => server.call("POST", "/v1/rooms", { room, idle_seconds: 240 });
  const close = (room) => () => server.call("DELETE", `/v1/rooms/${room}`);
  await open("final");
  await page.locator("#no-room").waitFor({ state: "hidden" });
  await open("warm-up");
  await settle();
  assert.equal(await page.locator("#room").inputValue(), "final");

  await assertNamedSoon(says, /The room “final” closed. Now watching “warm-up”/, close("final"));
  await settle();
  assert.equal(await page.locator("#room").inputValue(), "warm-up");
  await assertNamedSoon(says, /The room “warm-up” closed/, close("warm-up"));
  await page.locator("#no-room").waitFor();
});

test("a room that reopens at once is named too, and keeps no old shot", async (context) => {
  const { server, page, says, fire, settle } = await play(context);
  await (await fire("rifle", ON_WALL)).click();
  await page.locator("#story").waitFor();
  await assertNamedSoon(says, /The room “default” closed. A new one has opened/, () =>
    server.call("DELETE", "/v1/rooms/default"),
  );
  assert.equal(await page.locator("#shots li").count(), 0);
  assert.ok(await page.locator("#story").isHidden());

  await settle();
  await fire("grenade", ON_WALL);
  await page.locator("#latest", { hasText: "1 · grenade" }).waitFor();
});

test("the page asks for the secret, and again when that changes", async (context) => {
  const newSecret = (name) => {
    truearc("token", "--new-key", pathOf(name));
    return readFileSync(pathOf(name), "utf8").trim();
  };
  const [, first, second] = ["key", "secret", "next-secret"].map(newSecret);
  const server = await serve(context, YARD, [
    `--key-file=${pathOf("key")}`,
    `--viewer-secret-file=${pathOf("secret")}`,
    "--key-overlap=0",
  ]);
  const { page, says, sent, settle, requests } = await visit(context, server);
  const type = async (secret) => {
    await page.fill("#secret", secret);
    await page.keyboard.press("Enter");
  };
  await type("not the right ключ");
  await says(/not the viewer's secret/);
  await type(first);
  await settle();

  await assertNamedSoon(says, /The viewer's secret has changed/, () => {
    renameSync(pathOf("next-secret"), pathOf("secret"));
    server.signal("SIGHUP");
  });
  assert.ok((await opacityOf(page)) < 0.5);
  await type(first);
  await says(/not the viewer's secret/);
  await type(second);
  await page.locator("#outage").waitFor({ state: "hidden" });

  // Without --allow-viewer-fire, it aims and does not fire.
  await page.selectOption("#weapon", "rifle");
  await page.mouse.click(...ON_WALL);
  await page.locator("#aim", { hasText: "Stops at wall" }).waitFor();
  await settle();
  assert.match(await page.locator("#help").innerText(), /--allow-viewer-fire/);
  assert.deepEqual(sent("fire"), []);
  const addresses = decodeURIComponent(requests.map((request) => request.url()).join());
  assert.ok(!addresses.includes(first) && !addresses.includes(second));
});

test("a bad request or answer gets a sentence that names the cause", async (context) => {
  const { page, says } = await play(context);
  await page.selectOption("#weapon", "rifle");
  let spoil;
  await page.route("**/viewer/fire", (route) => spoil(route));
  const send = (change) => (route) =>
    route.continue({ postData: change(route.request().postData()) });
  const answer = (status) => (route) =>
    route.fulfill({ status, contentType: "text/html", body: "<h1>nginx</h1>" });

  for (const [how, sentence] of [
    [
      send((body) => body.slice(0, -1)),
      /^The server refused the request: the request is not valid JSON\.$/,
    ],
    [
      send((body) => body.replace("rifle", "rfile")),
      /^The server refused the request: .*weapon 'rfile'/,
    ],
    [
      send((body) => body.replace('"default"', "7")),
      /^The server refused the request: 'room' must be a string\.$/,
    ],
    [answer(502), /^A proxy cannot reach the server\.$/],
    [answer(200), /^The answer is not JSON, so it is not from a TrueArc server\.$/],
  ]) {
    spoil = how;
    await page.mouse.click(...ON_WALL);
    await says(sentence);
  }
  assert.equal(await page.locator("#own li").count(), 0);
});
