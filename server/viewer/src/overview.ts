// The view that the page starts with, and that "Reset view" goes back to.

import * as THREE from "three";
import type { Point } from "./api";
import type { Level } from "./level";
import { byId } from "./page";
import { vector } from "./shapes";
import type { Stage } from "./stage";

/** Frames the spawns, and cuts away the roof over them. It also runs the slider and the button. */
export class Overview {
  private readonly cut = byId<HTMLInputElement>("cut");
  private firstCut = 0;

  constructor(
    private readonly stage: Stage,
    private level: Level,
    spawns: Point[],
  ) {
    this.cut.addEventListener("input", () => this.cutAbove(this.cut.valueAsNumber));
    byId("reset").addEventListener("click", () => this.reset());
    this.fit(spawns);
    this.reset();
  }

  /** Takes an edited level. The camera and the cut stay, and a level that was uncut stays so. */
  setLevel(level: Level, spawns: Point[]): void {
    // A slider's value may be rounded to just short of its end.
    const wasUncut = this.cut.valueAsNumber > Number(this.cut.max) - 1e-3;
    const height = this.cut.valueAsNumber;
    this.level = level;
    this.fit(spawns);
    this.cutAbove(wasUncut ? Number(this.cut.max) : height);
  }

  private fit(spawns: Point[]): void {
    const { level } = this;
    const spawnBounds = new THREE.Box3().setFromPoints(spawns.map(vector));
    const radius = Math.max(spawnBounds.getSize(new THREE.Vector3()).length() * 0.7, 30);
    const centre = spawnBounds.getCenter(new THREE.Vector3());
    // Spawns along a firing line face the rest of the level.
    if (!level.bounds.isEmpty())
      centre.add(
        level.bounds
          .getCenter(new THREE.Vector3())
          .sub(centre)
          .setY(0)
          .clampLength(0, radius / 4),
      );
    this.stage.frame(centre, radius);

    const { min, max } = level.bounds.clone().union(spawnBounds);
    const indoors = spawns
      .slice(0, 16)
      .map(vector)
      .filter((eye) => level.distanceAlong(eye, THREE.Object3D.DEFAULT_UP) < Infinity)
      .map(({ y }) => y)
      .sort((a, b) => a - b);
    this.firstCut =
      indoors.length > 2 ? (indoors[Math.floor(indoors.length * 0.8)] ?? 0) + 1 : max.y + 1;
    Object.assign(this.cut, { min: min.y, max: max.y + 1 });
  }

  private reset(): void {
    this.stage.resetCamera();
    this.cutAbove(this.firstCut);
  }

  private cutAbove(height: number): void {
    this.cut.valueAsNumber = height;
    this.level.cutAbove(height);
    this.stage.relight();
  }
}
