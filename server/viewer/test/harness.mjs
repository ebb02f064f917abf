// The real server and a headless Chromium, on loopback. TRUEARC_BIN names the programs' folder, and
// CHROMIUM the browser if it is not on the PATH. VIEWER_PICTURES names a folder for screenshots.

import assert from "node:assert/strict";
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { chromium } from "playwright-core";

const WINDOW = { width: 1000, height: 600 };
const TIMEOUT_MILLISECONDS = 60_000;
const SERVER_LIFETIME_MILLISECONDS = 240_000;

const programs = process.env.TRUEARC_BIN ?? "../../build/bin";
const program = join(programs, "truearc");
const folder = mkdtempSync(join(tmpdir(), "truearc-viewer-"));
const browser = await chromium.launch({
  executablePath:
    process.env.CHROMIUM ??
    execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  args: ["--enable-unsafe-swiftshader", "--disable-quic"],
});
// Each test opens a tab in this one window, since a new window costs seconds. It has half the
// pixels each way, since the scene is drawn in software.
const tabs = await browser.newContext({ viewport: WINDOW, deviceScaleFactor: 0.5 });
await tabs.newPage();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const truearc = (...words) => execFileSync(program, words, { encoding: "utf8" });
export const pathOf = (name) => join(folder, name);

export function write(name, content) {
  writeFileSync(pathOf(name), content);
  return pathOf(name);
}

/** A floor, and a thick wall from x = 8 to 9 that the camera sees from the muzzle's side. */
export const YARD = write(
  "yard.toml",
  `
[world]
spawns = [[0, 1.6, 0]]
box = [
  { name = "floor", min = [-40, -1, -40], max = [40, 0, 40], material = "soil" },
  { name = "wall", min = [8, 0, -20], max = [9, 12, 20], material = "concrete" },
]
[material]
soil.preset = "soil"
concrete.preset = "concrete"
[weapon]
rifle = { preset = "762", lifetime = 0.5 }
pebble = { mass = 0.1, muzzle_speed = 3, on_hit = "stop" }
grenade = { preset = "grenade", fuse = 8 }
`,
);
/** Pixels of the yard in the first view of `WINDOW`. */
export const ON_WALL = [600, 220];
export const ON_FLOOR = [380, 400];

/** Resolves to the first truthy value of `check`. */
export async function until(what, check) {
  for (const end = Date.now() + TIMEOUT_MILLISECONDS; Date.now() < end; await sleep(25)) {
    const value = await check();
    if (value) return value;
  }
  assert.fail(`timed out waiting until ${what}`);
}

export async function serve(context, game, flags = [], http = "127.0.0.1:0") {
  const child = spawn(
    program,
    ["serve", game, "--bind=127.0.0.1:0", `--http=${http}`, "--json", ...flags],
    {
      stdio: ["ignore", "pipe", "ignore"],
      timeout: SERVER_LIFETIME_MILLISECONDS,
      killSignal: "SIGKILL",
    },
  );
  const exited = once(child, "exit");
  // SIGKILL also ends a server that a failed test has left paused.
  context.after(() => (child.kill("SIGKILL"), exited));
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
  assert.equal(typeof line, "string", `the server did not start on ${game}`);
  const url = JSON.parse(line).http;
  return {
    url,
    signal: (name) => child.kill(name),
    stop: () => (child.kill("SIGINT"), exited),
    /** Makes a request as some other client. */
    async call(method, path, body) {
      const response = await fetch(url + path, {
        method,
        headers: { "Content-Type": "application/json" },
        body: typeof body === "object" ? JSON.stringify(body) : body,
      });
      const text = await response.text();
      return { status: response.status, ...(text && JSON.parse(text)) };
    },
  };
}

/** Gives the default room commands as its host. tests/system/viewer_host.cpp lists them. */
export async function host(server, commands) {
  const { token } = await server.call("POST", "/v1/tokens", { player: "host", role: "host" });
  await promisify(execFile)(join(programs, "truearc-viewer-host"), [
    token,
    JSON.stringify(commands),
  ]);
}

/** Joins the default room until the test ends, and resolves to the id of that player. */
export async function joinAs(context, server, identity, mode = "stand") {
  const { token } = await server.call("POST", "/v1/tokens", identity);
  const child = spawn(join(programs, "truearc-viewer-host"), [token, mode], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  context.after(() => (child.kill("SIGKILL"), exited));
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
  assert.equal(typeof line, "string", `${identity.player} did not join`);
  return Number(line);
}

/** Runs in the page, and reports each message as it comes into sight, since a notice fades. */
function reportMessages() {
  let before = [];
  new MutationObserver(() => {
    const visible = [...document.querySelectorAll("#messages :is(p, button), #lock-reason")]
      .filter((element) => element.checkVisibility())
      .map((element) => [element, element.innerText]);
    for (const [element, text] of visible) {
      if (!before.some((old) => old[0] === element && old[1] === text))
        globalThis.reportMessage({ text, time: Date.now() });
    }
    before = visible;
  }).observe(document, { subtree: true, childList: true, attributeFilter: ["hidden", "open"] });
}

/** Opens the viewer. The test fails if the page throws, or asks anything of another host. */
export async function visit(context, { url }, viewport = WINDOW) {
  const page = await tabs.newPage();
  if (viewport !== WINDOW) await page.setViewportSize(viewport);
  page.setDefaultTimeout(TIMEOUT_MILLISECONDS);
  const [requests, errors, messages] = [[], [], []];
  page.on("request", (request) => requests.push(request));
  page.on("pageerror", (error) => errors.push(error));
  await page.exposeFunction("reportMessage", (message) => void messages.push(message));
  await page.addInitScript(reportMessages);
  context.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
    const addresses = requests.map((request) => request.url());
    assert.deepEqual(
      addresses.filter((address) => !address.startsWith(`${url}/`)),
      [],
    );
  });
  await page.goto(url);

  const view = {
    page,
    requests,
    /** The bodies of the page's requests to a route so far. */
    sent: (route) =>
      requests
        .filter((request) => request.url() === `${url}/viewer/${route}`)
        .map((request) => request.postDataJSON()),
    /** Waits for a message, and forgets it and those before it. Resolves to its text and time. */
    async says(pattern) {
      const find = () => messages.find(({ text }) => pattern.test(text));
      const found = await until(`the page says ${pattern}`, find).catch((error) =>
        assert.fail(`${error.message}; it said ${JSON.stringify(messages)}`),
      );
      messages.splice(0, messages.indexOf(found) + 1);
      return found;
    },
    /** Waits until the page has taken two more frames from the server, and has drawn them. */
    async settle() {
      const count = view.sent("frame").length;
      await until("frames are asked for", () => view.sent("frame").length > count + 2);
      await page.evaluate(
        () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
      );
    },
    /** A picture of the square around a pixel. Two are equal if they show the same. */
    picture: ([x, y], size = 4) =>
      page.screenshot({ clip: { x: x - size / 2, y: y - size / 2, width: size, height: size } }),
    async keepPicture(name) {
      const pictures = process.env.VIEWER_PICTURES;
      if (pictures) await page.screenshot({ path: join(pictures, `${name}.png`) });
    },
    /** Clicks to fire, and resolves to the row of that shot. */
    async fire(weapon, pixel) {
      await page.selectOption("#weapon", weapon);
      const [answer] = await Promise.all([
        page.waitForResponse("**/viewer/fire"),
        page.mouse.click(...pixel),
      ]);
      const { shot } = await answer.json();
      const row = page.locator("#own").getByText(`${shot} · ${weapon}`, { exact: true });
      await row.waitFor({ state: "attached" });
      return row;
    },
  };
  return view;
}

/** A server that lets the viewer fire, and a page that is live on it. */
export async function play(context, game = YARD, flags = [], viewport = WINDOW) {
  const server = await serve(context, game, ["--allow-viewer-fire", ...flags]);
  const view = await visit(context, server, viewport);
  await view.settle();
  return { server, ...view };
}
