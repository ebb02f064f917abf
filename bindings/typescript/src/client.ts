// A thin player or spectator. Times are nanoseconds. It emits:
//
// - "arc", "verdict", "correction", "loadout", "state", "weapon", "push" and "round", with the
//   schemas' Arc, Verdict, Correction, Loadout, PlayerState, WeaponState, Push and NewRound;
// - "event", with the schemas' Event and its time on the room's clock. A hit's `distance` is the
//   path flown to it;
// - "message", with a GameMessage;
// - "end", with a reason.

import { createSocket, type Socket } from "node:dgram";
import { EventEmitter } from "node:events";
import { isIPv6 } from "node:net";

import { ByteBuffer } from "flatbuffers";

import * as wire from "../generated/server_generated";
import { Channel } from "./channel";
import { Crowd, type Mover, type Target } from "./crowd";
import { GAME_MESSAGES, GameMessageSender, readBatch, TO_HOSTS } from "./game-messages";
import { encodeFire, encodeHello, encodeInput, encodeOrder, encodePullPin } from "./messages";
import { NOBODY, vectorOf } from "./messages";
import type { InputFields, Launch, Order, Vec3 } from "./messages";
import { Netcode, readToken } from "./netcode";
import { numbersOf, type Posture } from "./posture";
import { rotate } from "./rotation";
import { Weapons, type Weapon } from "./weapons";

export { launchOf, vectorOf, type Launch, type Order, type Vec3 } from "./messages";
export type { Mover, Target } from "./crowd";
export type { Animation, Posture } from "./posture";
export { rotate, type Quaternion } from "./rotation";
export { MAX_MESSAGE_BYTES, type GameMessage } from "./game-messages";
export type { Weapon } from "./weapons";
export { wire };

const INPUT_INTERVAL_MS = 1000 / 30;
const MAX_POSES = 8;
const MAX_COORDINATE = 1e6;
const CLOCK_MEMORY = 2e9;
/** An acknowledgement waits for the next snapshot, of which there are at least 10 a second. */
const LONGEST_ACK_DELAY = 1e8;

function now(): number {
  return Math.floor(performance.now() * 1e6);
}

/** A later server may give a reason that the schemas here do not name. */
export function describeGoodbye(goodbye: wire.Goodbye): string {
  const names: Partial<Record<number, string>> = wire.Dismissal;
  return `dismissed: ${names[goodbye.reason()] ?? "for an unknown reason"}`;
}

/** The names in a body. Their places in each list are their ids. */
export interface Body {
  name: string;
  parts: string[];
  bones: string[];
  joints: string[];
  /** Each has its length in seconds. */
  clips: { name: string; length: number }[];
  isObstacle: boolean;
  /** In its own frame, in the rest pose. */
  eye: Vec3;
}

function listOf<Item>(count: number, itemAt: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => itemAt(index));
}

/** Stands between the client and its socket, for a test to lose datagrams. */
export type Filter = (datagram: Buffer) => boolean;

export class Client extends EventEmitter {
  /**
   * Set these at any time. They go with the next input. While it is seated, `eye` follows that of its
   * body's rest pose, and `yaw` is in the seat's frame.
   */
  eye: Vec3 = [0, 0, 0];
  yaw = 0;
  aim?: Launch;

  /** Names, by id. */
  readonly weapons: string[] = [];
  readonly materials: string[] = [];
  readonly parts: string[] = [];
  readonly bodies: Body[] = [];
  /** The id of its own body. */
  body = 0;
  /** The target that a host has seated it in. */
  vehicle?: number;
  /** While it is frozen, leave `eye` alone. While it is dead or a spectator, `eye` is its camera. */
  state = wire.TargetState.Alive;
  team = 0;
  /** The fastest that it may move `eye`, level or upward, in m/s. A push comes on top. */
  maxSpeed = 0;
  /** How often a host has reset the room. */
  round = 0;
  welcome?: wire.Welcome;
  ending?: string;

  private readonly socket: Socket;
  private readonly netcode: Netcode;
  private readonly timer: NodeJS.Timeout;
  private readonly channel = new Channel();
  private readonly crowd = new Crowd();
  private readonly arsenal = new Weapons();
  private readonly messages = new GameMessageSender(this.channel);
  private readonly input: InputFields = {
    clock: 0,
    epoch: 0,
    lastPose: 0,
    poses: [],
    lastRequest: 0,
  };
  private clockSamples: { at: number; roundTrip: number; offset: number }[] = [];
  private arcTime = -1n;
  /** A shot that was dated before this would meet an earlier level, state or round. */
  private changedAt = 0;
  private postureNumbers: number[] = [];

  constructor(base64Token: string, passes: Filter = () => true) {
    super();
    const token = readToken(base64Token);
    this.socket = createSocket(isIPv6(token.address) ? "udp6" : "udp4");
    const transmit = (datagram: Buffer) => {
      if (passes(datagram)) this.socket.send(datagram, token.port, token.address);
    };
    this.netcode = new Netcode(token, transmit, now());
    this.socket.on("message", (datagram) => passes(datagram) && this.receive(datagram));
    this.socket.on("error", (error) => this.close(error.message));
    this.timer = setInterval(() => this.update(), INPUT_INTERVAL_MS);
  }

  /** Whether it has its clock and its first poses, and so is in the room. */
  get isPlaying(): boolean {
    return !this.ending && this.clockSamples.length > 0 && this.crowd.key !== undefined;
  }

  /** As of the newest key, its own body among them. A game would draw between keys. */
  get targets(): Target[] {
    return this.crowd.targets;
  }

  /** Those that have been moved, as of the newest key. */
  get movers(): Mover[] {
    return this.crowd.movers;
  }

  /** The room's time of the newest key, which is what it has on show. */
  get viewTime(): number | undefined {
    const { key } = this.crowd;
    if (key === undefined || !this.welcome) return undefined;
    return Math.floor((key * 1e9) / this.welcome.keyRate());
  }

  /** Its estimate of the present on the room's clock. */
  get roomTime(): number | undefined {
    if (this.clockSamples.length === 0) return undefined;
    const quickest = this.clockSamples.reduce((a, b) => (b.roundTrip < a.roundTrip ? b : a));
    return Math.floor(now() + quickest.offset);
  }

  /** A weapon as this player now has it. Throws a RangeError for an id that the game lacks. */
  weapon(id: number): Weapon {
    const weapon = this.arsenal.get(id);
    if (!weapon) throw new RangeError(`the game has no weapon ${id}`);
    return weapon;
  }

  /**
   * Says how its body is tilted and animated, until it says otherwise. Lower `eye` to match. Throws
   * a RangeError for a number that is out of range, or a clip or joint that its body lacks.
   */
  setPosture(posture: Posture): void {
    if (!this.welcome) throw new Error("the client has no body yet");
    this.postureNumbers = numbersOf(posture, this.bodies[this.body]);
  }

  /** Why the server would refuse any shot of this weapon now, or None if it can be fired. */
  checkFire(weapon: number): wire.Refusal {
    return this.refusalAt(weapon, this.playingTimes().roomTime);
  }

  /**
   * Fires at the targets as they now are, and returns the request that a verdict will name. If
   * `checkFire` gives a refusal, it sends nothing and returns undefined.
   */
  fire(launch: Launch): number | undefined {
    const { roomTime, viewTime } = this.playingTimes();
    if (this.refusalAt(launch.weapon, roomTime) !== wire.Refusal.None) return undefined;
    const time = Math.max(
      roomTime,
      viewTime,
      this.changedAt,
      this.arsenal.grantedAt(launch.weapon),
    );
    this.updateInput();
    const request = ++this.input.lastRequest;
    this.channel.queue(encodeFire(this.input, launch, { time, viewTime, round: this.round }));
    this.arsenal.noteShot(launch.weapon, request, time);
    this.sendInput();
    return request;
  }

  /** Starts a cookable weapon's fuse. Give its next launch the seconds since then as its `cook`. */
  pullPin(weapon: number): number {
    if (!this.isPlaying) throw new Error("the client is not playing");
    this.channel.queue(encodePullPin(++this.input.lastRequest, weapon));
    this.updateInput();
    this.sendInput();
    return this.input.lastRequest;
  }

  /**
   * Orders one of its own shots as of `viewTime`, and returns the request that a verdict will name.
   * Throws a RangeError for a point that is not within 1,000 km of the origin.
   */
  order(order: Order): number {
    const { viewTime } = this.playingTimes();
    if (order.kind === "steer" && !order.at.every((part) => Math.abs(part) <= MAX_COORDINATE))
      throw new RangeError("the point to steer to is out of range");
    this.channel.queue(encodeOrder(++this.input.lastRequest, order, viewTime));
    this.updateInput();
    this.sendInput();
    return this.input.lastRequest;
  }

  /**
   * Queues a copy of up to 1,024 bytes for the room's hosts, which leave at up to 32 kB a second.
   * Returns false while too many wait, so try again later. Throws a RangeError for more bytes.
   */
  send(bytes: Uint8Array, { isReliable = true } = {}): boolean {
    if (!this.isPlaying) throw new Error("the client is not playing");
    return this.messages.add(TO_HOSTS, bytes, isReliable);
  }

  close(reason = "the client disconnected"): void {
    if (this.ending) return;
    this.ending = reason;
    clearInterval(this.timer);
    if (this.netcode.isConnected) this.sendGameMessages();
    this.netcode.disconnect();
    setImmediate(() => this.socket.close()); // Once the farewells have gone.
    this.emit("end", reason);
  }

  private update(): void {
    this.netcode.update(now());
    if (this.netcode.ending) return this.close(this.netcode.ending);
    if (!this.netcode.isConnected) return;
    this.updateInput();
    this.sendInput();
    this.sendGameMessages();
  }

  private sendGameMessages(): void {
    const resendDelay = 1.25 * (this.clockSamples.at(-1)?.roundTrip ?? 0) + LONGEST_ACK_DELAY;
    for (const payload of this.messages.poll(now(), resendDelay)) this.netcode.send(payload);
  }

  private playingTimes(): { roomTime: number; viewTime: number } {
    const { roomTime, viewTime } = this;
    if (this.ending || roomTime === undefined || viewTime === undefined) {
      throw new Error("the client is not playing");
    }
    return { roomTime, viewTime };
  }

  private refusalAt(weapon: number, time: number): wire.Refusal {
    if (this.state === wire.TargetState.Alive) return this.arsenal.check(weapon, time);
    return this.state === wire.TargetState.Frozen ? wire.Refusal.Frozen : wire.Refusal.Dead;
  }

  private updateInput(): void {
    const { input } = this;
    input.clock = Math.max(now(), input.clock + 1);
    input.aim = this.aim;
    input.viewTime = this.viewTime;
    if (this.welcome) {
      const eye: Vec3 = [...this.eye];
      const pose = { eye, yaw: this.yaw, posture: this.postureNumbers, clock: input.clock };
      input.poses = [...input.poses, pose].slice(-MAX_POSES);
      ++input.lastPose;
    }
  }

  private sendInput(): void {
    this.netcode.send(this.channel.write(encodeInput(this.input)));
  }

  private receive(datagram: Buffer): void {
    const payload = this.netcode.receive(datagram, now());
    for (const message of payload ? this.channel.read(payload) : []) this.hear(message);
    if (!this.ending && this.channel.unacknowledged >= 16) this.netcode.send(this.channel.write());
  }

  private hear(message: Buffer): void {
    if (message[0] % 2 === 0) return this.handle(new ByteBuffer(message));
    if (message[0] === GAME_MESSAGES)
      return readBatch(message).forEach((each) => this.emit("message", each));
    this.crowd.read(message);
    if (this.vehicle === undefined) return;
    const self = this.targets.find(({ id }) => id === this.welcome?.player());
    // The keys may be behind the correction that seated it.
    if (self?.vehicle !== this.vehicle) return;
    const [x, y, z] = rotate(self.rotation, this.bodies[self.body]?.eye ?? [0, 0, 0]);
    this.eye = [self.eye[0] + x, self.eye[1] + y, self.eye[2] + z];
  }

  private handle(bytes: ByteBuffer): void {
    const message = wire.ServerMessage.getRootAsServerMessage(bytes);
    const body = wire.unionToServerBody(message.bodyType(), (table) => message.body(table));
    if (body instanceof wire.WeaponInfo) this.addWeapon(body);
    else if (body instanceof wire.WeaponUserData) this.arsenal.hearUserData(body);
    else if (body instanceof wire.MaterialInfo) this.materials.push(body.name() ?? "");
    else if (body instanceof wire.PartInfo) this.parts.push(body.name() ?? "");
    else if (body instanceof wire.BodyInfo) this.learn(body);
    else if (body instanceof wire.Welcome) this.enter(body);
    else if (body instanceof wire.Loadout) this.equip(body);
    else if (body instanceof wire.PlayerState) this.setState(body);
    else if (body instanceof wire.WeaponState) this.setWeapon(body);
    else if (body instanceof wire.NewRound) this.beginRound(body);
    else if (body instanceof wire.Push) this.emit("push", body);
    else if (body instanceof wire.WorldChange) this.noteChange(body.time());
    else if (body instanceof wire.Snapshot) this.setClock(body);
    else if (body instanceof wire.Correction) this.correct(body);
    else if (body instanceof wire.Arc) this.showArc(body);
    else if (body instanceof wire.Verdict) this.takeVerdict(body);
    else if (body instanceof wire.Events) this.showEvents(body);
    else if (body instanceof wire.Goodbye) this.close(describeGoodbye(body));
  }

  private addWeapon(info: wire.WeaponInfo): void {
    this.weapons.push(info.name() ?? "");
    this.arsenal.add(info);
  }

  private learn(info: wire.BodyInfo): void {
    const body = (this.bodies[info.body()] ??= {
      name: info.name() ?? "",
      parts: [],
      bones: [],
      joints: [],
      clips: [],
      isObstacle: info.obstacle(),
      eye: vectorOf(info.eye()),
    });
    const clipAt = (index: number) => ({
      name: info.clips(index),
      length: info.clipLengths(index) ?? 0,
    });
    body.parts.push(...listOf(info.partsLength(), (index) => info.parts(index)));
    body.bones.push(...listOf(info.bonesLength(), (index) => info.bones(index)));
    body.joints.push(...listOf(info.jointsLength(), (index) => info.joints(index)));
    body.clips.push(...listOf(info.clipsLength(), clipAt));
  }

  /** The ids in its posture mean nothing in another body. */
  private takeBody(body: number): void {
    if (body !== this.body) this.postureNumbers = [];
    this.body = body;
  }

  private enter(welcome: wire.Welcome): void {
    this.welcome = welcome;
    this.takeBody(welcome.body());
    this.state = welcome.state();
    this.team = welcome.team();
    this.maxSpeed = welcome.maxSpeed();
    this.round = welcome.round();
    this.noteChange(welcome.roundBegan());
    this.eye = vectorOf(welcome.spawn());
    this.channel.queue(encodeHello());
  }

  private equip(loadout: wire.Loadout): void {
    this.takeBody(loadout.body());
    this.team = loadout.team();
    this.maxSpeed = loadout.maxSpeed();
    this.arsenal.hearLoadout(loadout);
    this.emit("loadout", loadout);
  }

  private setState(told: wire.PlayerState): void {
    this.state = told.state();
    this.noteChange(told.time());
    this.emit("state", told);
  }

  private setWeapon(told: wire.WeaponState): void {
    this.arsenal.hearState(told);
    this.emit("weapon", told);
  }

  private beginRound(told: wire.NewRound): void {
    this.round = told.round();
    this.noteChange(told.time());
    this.emit("round", told);
  }

  private noteChange(time: bigint): void {
    this.changedAt = Math.max(this.changedAt, Number(time));
  }

  private takeVerdict(verdict: wire.Verdict): void {
    this.arsenal.hearVerdict(verdict);
    this.emit("verdict", verdict);
  }

  private setClock(snapshot: wire.Snapshot): void {
    if (snapshot.echoAge() < 0n) return;
    const at = now();
    const roundTrip = at - Number(snapshot.echo() + snapshot.echoAge());
    this.clockSamples = this.clockSamples.filter((sample) => at - sample.at < CLOCK_MEMORY);
    this.clockSamples.push({ at, roundTrip, offset: Number(snapshot.time()) + roundTrip / 2 - at });
  }

  private correct(correction: wire.Correction): void {
    this.eye = vectorOf(correction.eye());
    this.vehicle = correction.vehicle() === NOBODY ? undefined : correction.vehicle();
    this.input.epoch = correction.epoch();
    this.input.poses = [];
    this.emit("correction", correction);
  }

  private showArc(arc: wire.Arc): void {
    if (arc.time() <= this.arcTime) return;
    this.arcTime = arc.time();
    this.emit("arc", arc);
  }

  private showEvents(events: wire.Events): void {
    for (let index = 0; index < events.eventsLength(); ++index) {
      const event = events.events(index);
      if (!event) continue;
      this.emit("event", event, Number(event.launchTime()) + Math.round(event.age() * 1e9));
    }
  }
}
