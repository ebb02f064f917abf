// Trails and impacts, joined from the states and events that the server reports.

import * as THREE from "three";
import type { Frame, Projectile } from "./api";
import { COLOURS } from "./colours";
import { type Dot, Dots, marksOf, vector } from "./shapes";
import type { Stage } from "./stage";

const FADE_MILLISECONDS = 2500;
const PICK_PIXELS = 8;

interface Stretch {
  shot: number;
  from: THREE.Vector3;
  to: THREE.Vector3;
  seen: number;
}

export class Tracers {
  private stretches: Stretch[] = [];
  private impacts: (Dot & { seen: number })[] = [];
  private heads = new Map<string, THREE.Vector3>();
  private readonly lines = new THREE.LineSegments(
    undefined,
    new THREE.LineBasicMaterial({ vertexColors: true, transparent: true, depthWrite: false }),
  );
  private readonly dots = new Dots(7, false);

  constructor(private readonly stage: Stage) {
    stage.scene.add(this.lines, this.dots);
  }

  update({ events, projectiles }: Frame, now: number): void {
    const keyOf = ({ shot, pellet }: Projectile): string => `${shot}/${pellet}`;
    const steps = [...events.filter(({ off_path }) => !off_path), ...projectiles];
    const wasEmpty = this.stretches.length + this.impacts.length + this.heads.size === 0;
    for (const step of steps) {
      const from = this.heads.get(keyOf(step));
      const to = vector(step.position);
      if (from && !from.equals(to)) this.stretches.push({ shot: step.shot, from, to, seen: now });
      this.heads.set(keyOf(step), to);
    }
    this.heads = new Map(projectiles.map((state) => [keyOf(state), vector(state.position)]));
    this.impacts.push(...marksOf(events).map((mark) => ({ ...mark, seen: now })));
    this.stretches = this.stretches.filter(({ seen }) => now - seen < FADE_MILLISECONDS);
    this.impacts = this.impacts.filter(({ seen }) => now - seen < FADE_MILLISECONDS);
    if (!wasEmpty || steps.length > 0) this.draw(now);
  }

  clear(): void {
    this.stretches = [];
    this.impacts = [];
    this.heads.clear();
    this.draw(0);
  }

  /** The shot whose trail is nearest to a pixel, if any is near. */
  shotAt(pixel: THREE.Vector2): number | undefined {
    const flat = ({ x, y }: THREE.Vector2): THREE.Vector3 => new THREE.Vector3(x, y, 0);
    let best: { shot?: number; gap: number } = { gap: PICK_PIXELS };
    for (const { shot, from, to } of this.stretches) {
      const [start, end] = [this.stage.toPixel(from), this.stage.toPixel(to)];
      if (!start || !end) continue;
      const gap = new THREE.Line3(flat(start), flat(end))
        .closestPointToPoint(flat(pixel), true, new THREE.Vector3())
        .distanceTo(flat(pixel));
      if (gap < best.gap) best = { shot, gap };
    }
    return best.shot;
  }

  private draw(now: number): void {
    const trail = new THREE.Color(COLOURS.projectile).toArray();
    const colours = this.stretches.flatMap(({ seen }) => {
      const colour = [...trail, 0.8 * (1 - (now - seen) / FADE_MILLISECONDS) ** 3];
      return [...colour, ...colour];
    });
    this.lines.geometry.dispose();
    this.lines.geometry = new THREE.BufferGeometry()
      .setFromPoints(this.stretches.flatMap(({ from, to }) => [from, to]))
      .setAttribute("color", new THREE.Float32BufferAttribute(colours, 4));
    this.dots.show([
      ...this.impacts,
      ...[...this.heads.values()].map((position) => ({ position, colour: COLOURS.projectile })),
    ]);
    this.stage.invalidate();
  }
}
