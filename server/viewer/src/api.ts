// The server's answers, and how to ask for them. The page works out no flight of its own.

export type Point = [number, number, number];

/** A quaternion, with `w` last. */
export type Rotation = [number, number, number, number];

export interface Capsule {
  from: Point;
  to: Point;
  radius: number;
}

/** From `min` to `max` in a frame of its own. */
export interface Box {
  min: Point;
  max: Point;
  position: Point;
  rotation: Rotation;
}

/** Its box is the one around its triangles. */
export interface MeshPart extends Box {
  part: string;
  /** The first and the end, among those of all bodies. Only `Game.bodies` has them. */
  triangles?: [number, number];
}

export interface Shapes {
  capsules: Capsule[];
  boxes?: Box[];
  meshes?: MeshPart[];
}

/** An offset from where the level has the mover, and a rotation about `pivot`. */
export interface MoverPose {
  mover: number;
  position: Point;
  rotation: Rotation;
  pivot: Point;
}

export interface Game {
  can_fire: boolean;
  /** New at each start of the server. */
  run_id: string;
  name: string;
  /** New for each game, and for each edit of one. */
  game_serial: number;
  /** That of the game's latest version. A room that was open before an edit has an older one. */
  latest_serial: number;
  /** The hash by which an exported shot names its level. */
  level: string;
  triangles: number;
  drawn_triangles: number;
  spawns: Point[];
  /** Those of the room's version, by which its shots are numbered. */
  weapons: string[];
  latest_weapons: string[];
  materials: string[];
  surfaces: { object: number; material: number; mover?: number }[];
  /** `bones` are the shapes that each bone carries, in the rest pose. */
  bodies: { name: string; obstacle: boolean; bones: Shapes[] }[];
  /** The hash of the triangles of the bodies' meshes. */
  body_triangles: string;
}

export interface Target {
  id: number;
  name: string;
  team: number;
  body: number;
  /** In the world, for a rider too. */
  position: Point;
  rotation: Rotation;
  /** For each of its body's `bones`, a position and a rotation in thousandths. None at rest. */
  bones?: number[];
}
export interface Projectile {
  shot: number;
  pellet: number;
  position: Point;
}
export interface Sighting extends Projectile {
  event: string;
  /** It is no step along its projectile's path, as a hit or what a blast breaks is not. */
  off_path?: true;
  shooter: number;
  weapon: number;
}

export type TargetState = "alive" | "frozen" | "dead" | "spectator";

export interface RosterRow {
  id: number;
  name: string;
  team: number;
  state: TargetState;
  /** For the weapons whose rounds a host counts. */
  ammo: { weapon: number; rounds: number; reloading: boolean }[];
  /** In m/s, what pushes or a former limit allow it above its speed limit. */
  extra_speed: number;
}

export interface Roster {
  /** How often the room has been reset. */
  round: number;
  round_seconds: number;
  counts: Record<TargetState, number>;
  frozen: number[];
  /** At most as many as were asked for. */
  rows: RosterRow[];
  /** The latest refused shots, oldest first. */
  refusals: { id: number; name: string; reason: string }[];
}

export interface Frame {
  run_id: string;
  game_serial: number;
  latest_serial: number;
  /** Why the server refused the game's last edit. It is empty if it did not. */
  edit_error: string;
  rooms: string[];
  /** 0 if the room is not open. A room that reopens under its name gets a new one. */
  room_serial: number;
  tick: number;
  targets: Target[];
  /** How many of the targets are animated, but were sent without their bones. */
  unposed: number;
  movers: MoverPose[];
  projectiles: Projectile[];
  events: Sighting[];
  absent: number[];
  roster: Roster;
}

export interface FlightEvent {
  event: string;
  off_path?: true;
  age: number;
  position: Point;
  object?: string;
  part?: string;
}

export interface Flight {
  dir: Point;
  points: { age: number; position: Point }[];
  events: FlightEvent[];
}

export type Arc = ({ reachable: false } | ({ reachable: true } & Flight)) & {
  /** The middle of the target that is aimed at, if the room has it. */
  target?: { position: Point; velocity: Point };
  /** Where and when the shot meets that target, if it keeps its velocity and nothing intervenes. */
  meeting?: { position: Point; age: number };
};

/** A weapon's figures in SI units, at each `range` that its shot reaches. */
export interface Profile {
  /** Of the version of the game that the figures are from. */
  serial: number;
  /** Into how many equal steps the range that was asked for is split. */
  steps: number;
  /** Shorter than was asked for, if the weapon cannot reach that. Null if it reaches none. */
  zero: number | null;
  range: number[];
  drop: number[];
  speed: number[];
  energy: number[];
  materials: { name: string; depth: (number | "blocked" | "ignores" | "breaks")[] }[];
}

export interface Story {
  title: string;
  ended: boolean;
  sections: { heading: string; lines: string[] }[];
  paths: Point[][];
  events: FlightEvent[];
  targets: (Shapes & { hit: boolean; pose?: { body?: string } })[];
  movers?: MoverPose[];
}

export interface Status {
  players: number;
  projectiles: number;
  rooms: number;
  tick_p50_ms: number;
  tick_p99_ms: number;
  bytes_sent: number;
  bytes_received: number;
}

// A request that a lost connection leaves hanging is given up after this, and can be made again.
const ANSWER_MILLISECONDS = 15_000;
// The largest level is 80 MB.
const LEVEL_MILLISECONDS = 600_000;

export const NO_ANSWER = "The server does not answer.";

/** An answer with an error status. `reason` is the server's own, which a proxy's error lacks. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly reason?: string,
  ) {
    super(describeRefusal(status, reason));
  }
}

function describeRefusal(status: number, reason?: string): string {
  if (status === 503 && reason) return `The server is stalled or busy: ${reason}.`;
  if (reason) return `The server refused the request: ${reason}.`;
  if (status === 404) return "The server at this address does not have the viewer's routes.";
  if (status === 413) return "The request is larger than the server, or a proxy before it, takes.";
  if (status >= 502 && status <= 504) return "A proxy cannot reach the server.";
  return `The server failed to handle the request, and gave only the status ${status}.`;
}

// It lives in this page's memory alone, and travels only in a header.
let secret = "";

export function useSecret(text: string): void {
  // A header holds bytes, so each byte of the secret's UTF-8 goes as one character.
  secret = Array.from(new TextEncoder().encode(text.trim()), (byte) =>
    String.fromCharCode(byte),
  ).join("");
}

function parseAnswer(bytes: ArrayBuffer): object | undefined {
  try {
    return Object(JSON.parse(new TextDecoder().decode(bytes))) as object;
  } catch {
    return undefined;
  }
}

async function request(route: string, milliseconds: number, body?: string): Promise<ArrayBuffer> {
  let response: Response;
  let bytes: ArrayBuffer;
  try {
    response = await fetch(`viewer/${route}`, {
      method: body === undefined ? "GET" : "POST",
      headers: {
        "Content-Type": "application/json",
        ...(secret ? { Authorization: `Bearer ${secret}` } : {}),
      },
      body,
      signal: AbortSignal.timeout(milliseconds),
    });
    bytes = await response.arrayBuffer();
  } catch {
    throw new Error(NO_ANSWER);
  }
  if (response.ok) return bytes;
  const { error } = (parseAnswer(bytes) ?? {}) as { error?: unknown };
  throw new Refusal(response.status, typeof error === "string" ? error : undefined);
}

/** Every error's message is a sentence for the user. */
export async function ask<Answer>(route: string, question?: object): Promise<Answer> {
  const body = question && JSON.stringify(question);
  const answer = parseAnswer(await request(route, ANSWER_MILLISECONDS, body));
  if (!answer) throw new Error("The answer is not JSON, so it is not from a TrueArc server.");
  return answer as Answer;
}

export function fetchLevel(room: string): Promise<ArrayBuffer> {
  return request("level", LEVEL_MILLISECONDS, JSON.stringify({ room }));
}
