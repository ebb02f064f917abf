// Every colour in the scene that has a meaning, for the drawing and the legend alike.

import * as THREE from "three";

export const COLOURS = {
  arc: 0xffc247,
  lead: 0xff4fd8,
  projectile: 0xffe9b8,
  storyPath: 0x62c6ff,
  struckBody: 0xff4560,
  missedBody: 0xffffff,
  storyMover: 0xff9de0,
  frozenBody: 0xc4ecff,
};

/** Of the first and the second weapon in the bench's plots. */
export const WEAPON_COLOURS = [0xffc247, 0x62c6ff];

/** The events that leave a dot. */
export const EVENT_MARKS: { events: string[]; meaning: string; colour: number }[] = [
  { events: ["enter", "exit"], meaning: "entry or exit", colour: 0x62c6ff },
  { events: ["deflect"], meaning: "deflection", colour: 0x8ef0a0 },
  { events: ["break"], meaning: "break", colour: 0xd59bff },
  { events: ["hit"], meaning: "hit", colour: 0xff4560 },
  { events: ["detonate"], meaning: "detonation", colour: 0xff7a2e },
  { events: ["stop"], meaning: "stop", colour: 0xffffff },
];

const TEAM_COLOURS = [0x4fe3d2, 0xff6b6b, 0x62a8ff, 0xffd84d, 0xd59bff];

const FAMILIAR_MATERIALS: [RegExp, number][] = [
  [/soil|dirt|earth|grass|ground/, 0x56634a],
  [/sand/, 0xcdb27c],
  [/concrete|stone|rock/, 0x9199a1],
  [/brick/, 0xb5654d],
  [/pine|wood|oak/, 0xc7924f],
  [/glass/, 0x8fd6e8],
  [/steel|iron|metal/, 0x56708f],
  [/drywall|plaster/, 0xe4e0d6],
  [/water/, 0x3f7fd0],
  [/^unmatched$/, 0xa9adb5],
];

/** Nothing for an event that leaves no mark. */
export function eventColour(event: string): number | undefined {
  return EVENT_MARKS.find(({ events }) => events.includes(event))?.colour;
}

export function teamColour(team: number): number {
  return TEAM_COLOURS[team % TEAM_COLOURS.length] ?? 0;
}

export function materialColour(name: string, index: number): THREE.Color {
  const familiar = FAMILIAR_MATERIALS.find(([pattern]) => pattern.test(name.toLowerCase()));
  // Golden-ratio steps keep neighbours' hues apart, however many there are.
  return familiar
    ? new THREE.Color(familiar[1])
    : new THREE.Color().setHSL((0.5 + index * 0.618) % 1, 0.35, 0.55, THREE.SRGBColorSpace);
}
