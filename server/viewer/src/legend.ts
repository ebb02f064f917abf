// What each colour in the scene means.

import * as THREE from "three";
import type { Game, Target } from "./api";
import { COLOURS, EVENT_MARKS, materialColour, teamColour } from "./colours";
import { byId, make } from "./page";

const NO_TEAM = 0;

function entry(
  shape: "dot" | "line" | "patch",
  colour: THREE.ColorRepresentation,
  meaning: string,
): HTMLElement {
  const swatch = make("i");
  swatch.className = shape;
  swatch.style.background = new THREE.Color(colour).getStyle();
  return make("li", swatch, meaning);
}

export class Legend {
  private teams?: string;

  constructor() {
    byId("legend-shots").append(
      entry("dot", COLOURS.arc, "muzzle and arc"),
      entry("dot", COLOURS.lead, "lead"),
      entry("dot", COLOURS.projectile, "projectile"),
      entry("line", COLOURS.projectile, "trail"),
      entry("line", COLOURS.storyPath, "story's path"),
      ...EVENT_MARKS.map(({ colour, meaning }) => entry("dot", colour, meaning)),
    );
    this.showTeams([]);
  }

  showMaterials({ materials }: Game, usedMaterials: Set<number>): void {
    byId("legend-materials").replaceChildren(
      ...[...usedMaterials].map((index) => {
        const name = materials[index] ?? "";
        return entry("patch", materialColour(name, index), name);
      }),
    );
  }

  showTeams(targets: Target[]): void {
    const teams = [...new Set(targets.map(({ team }) => team))].sort((a, b) => a - b);
    if (teams.join() === this.teams) return;
    this.teams = teams.join();
    byId("legend-players").replaceChildren(
      entry("patch", COLOURS.struckBody, "story's hit"),
      entry("patch", COLOURS.missedBody, "story's miss"),
      entry("patch", COLOURS.storyMover, "story's mover"),
      entry("patch", COLOURS.frozenBody, "frozen"),
      ...teams.map((team) =>
        entry("patch", teamColour(team), team === NO_TEAM ? "no team" : `team ${team}`),
      ),
    );
  }
}
