// The muzzle, and the server's arc from it to whatever is under the mouse.

import * as THREE from "three";
import { type Arc, ask, type Point } from "./api";
import { COLOURS } from "./colours";
import { byId, notify } from "./page";
import { type Dot, Dots, marksOf, vector } from "./shapes";
import type { Stage } from "./stage";

const DOTS = 48;

export interface Aim {
  room: string;
  weapon: string;
  from: Point;
  at: Point;
}

/** Evenly along the line through the arc's points and events, which is the flight. */
function dotsAlong({ points, events }: Arc): Dot[] {
  const path = new THREE.CurvePath<THREE.Vector3>();
  const corners = [...points, ...events]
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

function summaryOf({ events }: Arc): string {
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

function outOfRange({ weapon }: Aim): string {
  return `That spot is out of range for ${weapon}`;
}

/** Solves this very aim and fires it, whatever arc is on show. Returns the shot's id. */
export async function fire(aim: Aim): Promise<number> {
  const { reachable, dir } = await ask<Arc>("arc", aim);
  if (!reachable) throw new Error(`${outOfRange(aim)}, so nothing was fired.`);
  const { room, weapon, from } = aim;
  return (await ask<{ shot: number }>("fire", { room, weapon, from, dir })).shot;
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

  /** Asks again for the arc that is on show, since something in its way may have moved. */
  refresh(): void {
    if (this.wanted) this.aim({ ...this.wanted });
  }

  private async catchUp(): Promise<void> {
    this.isAsking = true;
    for (let aim: Aim | undefined; this.wanted && aim !== this.wanted;) {
      aim = this.wanted;
      const arc = await ask<Arc>("arc", aim).catch((problem) => void notify(problem));
      if (aim.weapon !== this.wanted?.weapon) continue;
      if (arc?.reachable) this.draw(summaryOf(arc), arc);
      else this.draw(arc && outOfRange(aim));
    }
    this.isAsking = false;
  }

  private draw(summary = "", arc?: Arc): void {
    this.dots.show(arc ? dotsAlong(arc) : []);
    this.marks.show([
      { position: this.muzzle, colour: COLOURS.arc },
      ...marksOf(arc?.events ?? []),
    ]);
    byId("aim").textContent = summary;
    this.stage.invalidate();
  }
}
