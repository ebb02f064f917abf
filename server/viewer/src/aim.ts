// The muzzle, and the server's arc from it to a spot, or with lead to a target.

import * as THREE from "three";
import { type Arc, ask, type Flight, type Point } from "./api";
import { COLOURS } from "./colours";
import { byId, notify } from "./page";
import { type Dot, Dots, marksOf, vector } from "./shapes";
import type { Stage } from "./stage";

const DOTS = 48;
const LEAD_DOTS = 6;

export type Aim = { room: string; weapon: string; from: Point } & (
  { at: Point } | { target: number }
);

/** Evenly along the line through the arc's points and events, which is the flight. */
function dotsAlong({ points, events }: Flight): Dot[] {
  const path = new THREE.CurvePath<THREE.Vector3>();
  // An instant shot's events all have age 0, so only their own order tells its path.
  const eventAges = new Set(events.map(({ age }) => age));
  const steps = events.filter(({ off_path }) => !off_path);
  const corners = [...points.filter(({ age }) => !eventAges.has(age)), ...steps]
    .sort((a, b) => a.age - b.age)
    .map(({ position }) => vector(position));
  corners.reduce((from, to) => {
    if (!from.equals(to)) path.add(new THREE.LineCurve3(from, to));
    return to;
  });
  if (path.curves.length === 0) return [];
  // Closer together near the muzzle, since a flight that goes far is mostly out of sight.
  const crowding = path.getLength() > 100 ? 2.5 : 1;
  return Array.from({ length: DOTS }, (_, i) => ({
    position: path.getPoint((i / DOTS) ** crowding),
    colour: COLOURS.arc,
  }));
}

/** From where a target is to where the shot meets it. */
function dotsOfLead({ target, meeting }: Arc): Dot[] {
  if (!target || !meeting) return [];
  return Array.from({ length: LEAD_DOTS + 1 }, (_, i) => ({
    position: vector(target.position).lerp(vector(meeting.position), i / LEAD_DOTS),
    colour: COLOURS.lead,
  }));
}

function leadOf({ target, meeting }: Arc): string {
  if (!target || !meeting) return "";
  const lead = vector(target.position).distanceTo(vector(meeting.position));
  const speed = vector(target.velocity).length();
  return `Lead ${lead.toFixed(2)} m: ${speed.toFixed(1)} m/s for ${meeting.age.toFixed(2)} s`;
}

function summaryOf({ events }: Flight): string {
  const last = events.at(-1);
  const layers = events.filter(({ event }) => event === "exit").length;
  const verbs: Record<string, string> = { stop: "Stops", detonate: "Detonates", expire: "Expires" };
  const met = last?.object ?? last?.part;
  const ending =
    last && verbs[last.event]
      ? `${verbs[last.event]}${met ? ` at ${met}` : ""} after ${last.age.toFixed(2)} s`
      : "Flies on";
  return `${ending}${layers > 0 ? `, through ${layers} layer${layers > 1 ? "s" : ""}` : ""}`;
}

function whyUnreachable(aim: Aim, { target }: Arc): string {
  if ("at" in aim) return `That spot is out of range for ${aim.weapon}`;
  return target ? `That target is out of range for ${aim.weapon}` : "That target is dead or away";
}

/** Solves this very aim and fires it, whatever arc is on show. Returns the shot's id. */
export async function fire(aim: Aim): Promise<number> {
  // A moving target would outrun a direction that the page sent back, so the server aims that shot.
  if ("target" in aim) return (await ask<{ shot: number }>("fire", aim)).shot;
  const arc = await ask<Arc>("arc", aim);
  if (!arc.reachable) throw new Error(`${whyUnreachable(aim, arc)}, so nothing was fired.`);
  const { room, weapon, from } = aim;
  return (await ask<{ shot: number }>("fire", { room, weapon, from, dir: arc.dir })).shot;
}

export class Aimer {
  private readonly dots = new Dots(7, true);
  private readonly marks = new Dots(12, true);
  private wanted?: Aim;
  private isAsking = false;

  constructor(
    private readonly stage: Stage,
    private muzzle: THREE.Vector3,
  ) {
    stage.scene.add(this.dots, this.marks);
    this.draw();
  }

  get from(): Point {
    return this.muzzle.toArray();
  }

  moveMuzzle(muzzle: THREE.Vector3): void {
    this.muzzle = muzzle;
    this.draw();
  }

  /** Shows the arc of an aim, or none. One question is out at a time, about the latest aim. */
  aim(aim?: Aim): void {
    if (aim?.weapon !== this.wanted?.weapon) this.draw();
    this.wanted = aim;
    if (!this.isAsking) void this.catchUp();
  }

  /** Asks again for the arc that is on show, since its target or something in its way has moved. */
  refresh(): void {
    if (this.wanted) this.aim({ ...this.wanted });
  }

  private async catchUp(): Promise<void> {
    this.isAsking = true;
    for (let aim: Aim | undefined; this.wanted && aim !== this.wanted;) {
      aim = this.wanted;
      const question = { ...aim, latest: true };
      const arc = await ask<Arc>("arc", question).catch((problem) => void notify(problem));
      if (aim.weapon !== this.wanted?.weapon) continue;
      this.draw(arc && (arc.reachable ? summaryOf(arc) : whyUnreachable(aim, arc)), arc);
    }
    this.isAsking = false;
  }

  private draw(summary = "", arc?: Arc): void {
    const marks = [{ position: this.muzzle, colour: COLOURS.arc }];
    if (arc?.reachable) marks.push(...marksOf(arc.events), ...dotsOfLead(arc).slice(-1));
    this.dots.show(arc?.reachable ? [...dotsAlong(arc), ...dotsOfLead(arc)] : []);
    this.marks.show(marks);
    byId("aim").textContent = summary;
    byId("lead").textContent = arc ? leadOf(arc) : "";
    this.stage.invalidate();
  }
}
