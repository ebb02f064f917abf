// One shot's story: the server's words in a panel, and its path, targets and movers in the level.

import * as THREE from "three";
import { Line2 } from "three/addons/lines/Line2.js";
import { LineGeometry } from "three/addons/lines/LineGeometry.js";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import type { Story } from "./api";
import type { Bodies } from "./bodies";
import { COLOURS } from "./colours";
import type { Level } from "./level";
import { byId, make, notify, sleep } from "./page";
import { Dots, marksOf, vector } from "./shapes";
import { isForgotten, type ShotStories } from "./shot_stories";
import type { Stage } from "./stage";
import type { ExportedShot } from "./story_file";

// The server flies a shot again for each story, so one in the air is asked for no more often.
const REFRESH_MILLISECONDS = 250;

const ghost = (color: number): THREE.Material =>
  new THREE.MeshLambertMaterial({
    color,
    emissive: color,
    emissiveIntensity: 0.4,
    transparent: true,
    opacity: 0.7,
    side: THREE.DoubleSide,
    // It is drawn over a live body or mover that has the same pose.
    polygonOffset: true,
    polygonOffsetFactor: -1,
    polygonOffsetUnits: -1,
  });

export class StoryView {
  private readonly group = new THREE.Group();
  private readonly marks = new Dots(11, true);
  private readonly line = new LineMaterial({
    color: COLOURS.storyPath,
    linewidth: 2.5,
    depthTest: false,
    transparent: true,
  });
  private readonly struck = ghost(COLOURS.struckBody);
  private readonly missed = ghost(COLOURS.missedBody);
  private readonly mover = ghost(COLOURS.storyMover);
  /** The live shot that is on show or asked for. An answer about any other is dropped. */
  private followed?: { shot: number };

  constructor(
    private readonly stage: Stage,
    private readonly geometry: () => { level: Level; bodies: Bodies },
  ) {
    stage.scene.add(this.group, this.marks);
    byId("close").addEventListener("click", () => this.close());
    addEventListener("keydown", ({ key }) => key === "Escape" && this.close());
  }

  /** Shows a shot of the watched room, and keeps up with it until it ends. */
  async follow(stories: ShotStories, shot: number): Promise<void> {
    const followed = (this.followed = { shot });
    for (let isFirst = true; this.followed === followed; isFirst = false) {
      try {
        const story = await stories.get(shot);
        if (this.followed !== followed) return;
        if (isFirst) this.open(story);
        else this.write(story);
        this.draw(story, isFirst);
        if (story.ended) return;
      } catch (problem) {
        if (this.followed !== followed) return;
        if (isFirst) {
          this.close();
          return notify(problem);
        }
        if (isForgotten(problem))
          return this.warn("The server no longer follows this shot, so its story stops here.");
      }
      await sleep(REFRESH_MILLISECONDS);
    }
  }

  showExported({ story, caveat, isOfAnotherLevel }: ExportedShot): void {
    this.close();
    this.open(story);
    this.warn(caveat);
    if (!isOfAnotherLevel) this.draw(story, true);
  }

  /** Leaves an exported shot open, since it belongs to no room. */
  closeLive(): void {
    if (this.followed) this.close();
  }

  private open(story: Story): void {
    this.warn();
    this.write(story);
    byId("story").hidden = false;
    byId<HTMLDetailsElement>("story-fold").open = true;
  }

  private warn(caveat = ""): void {
    byId("story-caveat").textContent = caveat;
  }

  private write({ title, sections }: Story): void {
    byId("story-title").textContent = title;
    byId("story-text").replaceChildren(
      ...sections.flatMap(({ heading, lines }) => [
        make("h2", heading),
        make("ul", ...lines.map((line) => make("li", line))),
      ]),
    );
  }

  private draw({ paths, events, targets, movers = [] }: Story, movesCamera: boolean): void {
    const { level, bodies } = this.geometry();
    this.erase();
    for (const path of paths.filter(({ length }) => length > 1))
      this.group.add(new Line2(new LineGeometry().setPositions(path.flat()), this.line));
    for (const target of targets) {
      for (const geometry of bodies.geometriesOf(target, target.pose?.body))
        this.group.add(new THREE.Mesh(geometry, target.hit ? this.struck : this.missed));
    }
    for (const pose of movers) this.group.add(new THREE.Mesh(level.geometryOf(pose), this.mover));
    this.marks.show(marksOf(events));
    if (movesCamera && events[0]) this.stage.reveal(vector(events[0].position));
  }

  private erase(): void {
    for (const child of this.group.children) (child as THREE.Mesh).geometry.dispose();
    this.group.clear();
    this.marks.show([]);
    this.stage.invalidate();
  }

  private close(): void {
    this.followed = undefined;
    this.erase();
    byId("story").hidden = true;
  }
}
