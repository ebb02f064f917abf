// Joins the page's parts to one another, and to the pointer.

import * as THREE from "three";
import { type Aim, Aimer, fire } from "./aim";
import { AimLock } from "./aim_lock";
import { ask, type Frame, type Game, type Point, type Status } from "./api";
import { Bench } from "./bench";
import { Charts } from "./charts";
import { isLive, reloadPage, untilAnswered } from "./connection";
import { Legend } from "./legend";
import type { Level } from "./level";
import { EYE_HEIGHT, placeMuzzle } from "./muzzle";
import { Overview } from "./overview";
import { byId, notify, repeat, setAlert } from "./page";
import { Players } from "./players";
import { followPointer } from "./pointer";
import { describeGame, loadGame, type RoomGame } from "./room_game";
import { RoomPicker } from "./rooms";
import { RosterPanel } from "./roster";
import { vector } from "./shapes";
import { ShotList } from "./shot_list";
import { MAX_OWN_SHOTS, ShotStories } from "./shot_stories";
import { Stage } from "./stage";
import { StoryView } from "./story";
import { readExportedShot } from "./story_file";
import { Tracers } from "./tracers";
import { WeaponPicker } from "./weapon_picker";

const LATEST_SHOTS = 6;
// Pointing at the sky aims at a spot this many metres from the camera.
const SKY_DISTANCE = 500;
const NOBODY = 0xffffffff;

export class Viewer {
  private readonly stage = new Stage(byId<HTMLCanvasElement>("view"));
  private readonly tracers = new Tracers(this.stage);
  private readonly story = new StoryView(this.stage, () => this.loaded);
  private readonly charts = new Charts();
  private readonly ownShots = new ShotList("own", MAX_OWN_SHOTS, (shot) => this.explain(shot));
  private readonly latestShots = new ShotList("latest", LATEST_SHOTS, (shot) => this.explain(shot));
  private readonly room = new RoomPicker(() => this.forgetRoom());
  private readonly weapon = new WeaponPicker("weapon", () => this.showAim());
  private readonly lock = new AimLock(() => this.showAim());
  private readonly bench = new Bench({
    room: () => this.room.name,
    aimedWeapon: () => this.weapon.name,
    onResize: (height) => this.stage.setCoveredHeight(height),
  });
  private readonly players: Players;
  private readonly aimer: Aimer;
  private readonly overview: Overview;
  private readonly legend = new Legend();
  private readonly roster = new RosterPanel();
  /** Replaced whenever the room is, so a late answer can tell that it is about an earlier room. */
  private stories = new ShotStories(this.room.name);
  private lastFrame?: Frame;
  private pointer?: THREE.Vector2;
  private isAimStale = false;

  constructor(private loaded: RoomGame) {
    const { game, level, bodies } = loaded;
    this.players = new Players(this.stage, bodies);
    this.aimer = new Aimer(
      this.stage,
      vector(game.spawns[game.spawns.length >> 1] ?? [0, EYE_HEIGHT, 0]),
    );
    this.overview = new Overview(this.stage, level, game.spawns);
    this.showGame();
    this.fillTools();
    followPointer(this.stage.canvas, {
      point: (pixel) => {
        this.pointer = pixel;
        this.isAimStale ||= !this.lock.goal;
      },
      click: (pixel, event) => this.click(pixel, event),
    });
  }

  run(room: string): void {
    this.room.enter(room);
    void repeat(50, () => this.pollFrame());
    void repeat(1000, () => this.pollStatusAndStories());
    let last = performance.now();
    this.stage.run(() => {
      const now = performance.now();
      this.players.animate((now - last) / 1000);
      last = now;
      if (this.isAimStale) this.showAim();
    });
  }

  private get game(): Game {
    return this.loaded.game;
  }

  private get level(): Level {
    return this.loaded.level;
  }

  private get isRoomOutdated(): boolean {
    return this.game.latest_serial !== this.game.game_serial;
  }

  private showGame(): void {
    const { game, level } = this;
    this.stage.scene.add(level.group);
    this.legend.showMaterials(game, level.usedMaterials);
    this.roster.setWeapons(game.weapons);
    this.weapon.list(game.latest_weapons);
    this.bench.setWeapons(game.latest_weapons);
    byId("outdated-room").hidden = !this.isRoomOutdated;
    this.isAimStale = true;
  }

  /** Takes another version of the game in place, so the camera, the muzzle and the choices stay. */
  private async followEdit(room: string): Promise<void> {
    const earlier = this.loaded;
    const described = await describeGame(room);
    if (described.name !== earlier.game.name)
      await reloadPage({ room, cause: "The room has another game" });
    const { game, level, bodies } = (this.loaded = await loadGame(room, described, earlier));
    if (level !== earlier.level) {
      earlier.level.dispose();
      this.players.setBodies(bodies);
    }
    this.overview.setLevel(level, game.spawns);
    this.showGame();
    if (game.latest_serial !== earlier.game.latest_serial) notify("The game was edited.", 2500);
  }

  private fillTools(): void {
    const { game } = this;
    byId("help").textContent = [
      game.can_fire ? "Point, and click to fire." : "Firing needs --allow-viewer-fire.",
      "Ctrl-click locks the aim. Shift-click moves the muzzle. Right-click a trail for its story.",
    ].join(" ");
    byId("own-shots").hidden = !game.can_fire;
    const input = byId<HTMLInputElement>("file");
    input.addEventListener("change", () => {
      const file = input.files?.[0];
      input.value = "";
      if (file)
        readExportedShot(file, this.game, this.room.name)
          .then((shot) => this.story.showExported(shot))
          .catch((problem) => notify(problem, Infinity));
    });
  }

  private click(pixel: THREE.Vector2, event: PointerEvent): void {
    const { shiftKey, ctrlKey, metaKey, button } = event;
    if (shiftKey) return this.moveMuzzle(pixel);
    if (ctrlKey || metaKey) return this.lockAim(pixel);
    const aim = button === 0 && this.game.can_fire ? this.aimAt(pixel) : undefined;
    if (aim) return void this.fire(aim).catch(notify);
    const shot = this.tracers.shotAt(pixel);
    if (shot !== undefined) this.explain(shot);
  }

  private moveMuzzle(pixel: THREE.Vector2): void {
    const clicked = this.level.pick(this.stage.rayThrough(pixel));
    if (!clicked) return notify("Shift-click on the level to move the muzzle there.");
    const muzzle = placeMuzzle(this.level, clicked);
    if (!muzzle) return notify("The gap there is too narrow for the muzzle.");
    this.aimer.moveMuzzle(muzzle);
    this.isAimStale = true;
  }

  private lockAim(pixel: THREE.Vector2): void {
    const target = this.players.targetAt(pixel);
    if (target === undefined) this.lock.pin(this.spotAt(pixel));
    else this.lock.follow(target);
  }

  private spotAt(pixel: THREE.Vector2): Point {
    const caster = this.stage.rayThrough(pixel);
    const spot = this.level.pick(caster)?.point ?? caster.ray.at(SKY_DISTANCE, new THREE.Vector3());
    return spot.toArray();
  }

  /** At what the aim is locked on, or else at the pixel. Nothing while no weapon is picked. */
  private aimAt(pixel?: THREE.Vector2): Aim | undefined {
    const weapon = this.weapon.name;
    if (!weapon) return undefined;
    const goal = this.lock.goal ?? (pixel && { at: this.spotAt(pixel) });
    return goal && { room: this.room.name, weapon, from: this.aimer.from, ...goal };
  }

  private showAim(): void {
    // During an outage there is no arc, and the aim waits to be shown afterwards.
    this.isAimStale = !isLive();
    this.aimer.aim(isLive() ? this.aimAt(this.pointer) : undefined);
  }

  private async fire(aim: Aim): Promise<void> {
    // A paused server would fire it on waking, long after the click.
    if (!isLive()) throw new Error("The page is not live, so nothing was fired.");
    if (!this.game.weapons.includes(aim.weapon))
      throw new Error(`This room's older game has no ${aim.weapon}, so nothing was fired.`);
    const { stories } = this;
    const shot = await fire(aim);
    if (this.isRoomOutdated) notify("This room fired the weapon as it was before the edit.");
    if (stories !== this.stories) return;
    stories.addOwn(shot);
    this.ownShots.add(shot, aim.weapon);
  }

  private explain(shot: number): void {
    void this.story.follow(this.stories, shot);
  }

  private forgetRoom(): void {
    this.stories = new ShotStories(this.room.name);
    this.lastFrame = undefined;
    this.ownShots.clear();
    this.latestShots.clear();
    this.tracers.clear();
    this.players.clear();
    this.roster.clear();
    this.lock.forgetTargets();
    this.isAimStale = true;
    if (this.level.move([])) this.stage.invalidate();
    this.story.closeLive();
  }

  private async pollFrame(): Promise<void> {
    const { stories } = this;
    const question = {
      room: this.room.name,
      after: this.lastFrame?.tick ?? 0,
      rows: this.roster.wantedRows,
    };
    const frame = await untilAnswered(() => ask<Frame>("frame", question));
    const { room } = question;
    if (frame.run_id !== this.game.run_id)
      await reloadPage({ room, cause: "The server restarted" });
    if (stories !== this.stories) return;
    setAlert("edit-error", frame.edit_error && `The edit was refused. ${frame.edit_error}`);
    const hasNewGame = frame.game_serial !== this.game.game_serial;
    const isSameRoom = this.room.update(frame, hasNewGame);
    if (hasNewGame || frame.latest_serial !== this.game.latest_serial)
      await this.followEdit(this.room.name);
    else if (isSameRoom) this.showFrame(frame);
  }

  private showFrame(frame: Frame): void {
    if (frame.unposed > 0 && !this.lastFrame?.unposed)
      notify(`The room has too many bones to draw, so ${frame.unposed} targets are shown at rest.`);
    this.lastFrame = frame;
    const hasObstacleMoved = this.players.update(frame.targets);
    this.lock.list(frame.targets);
    this.players.freeze(frame.roster.frozen);
    this.roster.update(frame.roster);
    const hasMoverMoved = this.level.move(frame.movers);
    if (hasMoverMoved) this.stage.invalidate();
    if (hasMoverMoved || hasObstacleMoved || this.lock.target !== undefined) this.aimer.refresh();
    this.legend.showTeams(frame.targets);
    this.tracers.update(frame, performance.now());
    if (this.level.hide(frame.absent)) {
      this.stage.relight();
      this.aimer.refresh();
    }
    const launches = frame.events.filter(({ event, pellet }) => event === "launch" && pellet === 0);
    for (const { shot, weapon, shooter } of launches.slice(-LATEST_SHOTS)) {
      const by = shooter === NOBODY ? undefined : this.players.nameOf(shooter);
      this.latestShots.add(shot, `${this.game.weapons[weapon]}${by ? ` · ${by}` : ""}`);
    }
  }

  private async pollStatusAndStories(): Promise<void> {
    if (!isLive()) return;
    // The poll for frames fails for the same cause, and names it.
    const status = await ask<Status>("status").catch(() => undefined);
    if (status) this.charts.update(status, performance.now());
    await this.stories.keepEnded(this.lastFrame?.projectiles ?? []);
  }
}
