// The game of the watched room, with the geometry that draws it.

import { ask, fetchLevel, type Game } from "./api";
import { Bodies } from "./bodies";
import { untilAnswered } from "./connection";
import { Level } from "./level";
import { notify } from "./page";

// A large level is slow to arrive even from a healthy server.
const LEVEL_SILENCE_MILLISECONDS = 60_000;

export interface RoomGame {
  game: Game;
  level: Level;
  bodies: Bodies;
}

/** Two games with equal keys are drawn alike. */
function geometryKey({ level, surfaces, materials, bodies, body_triangles }: Game): string {
  return JSON.stringify([level, surfaces, materials, bodies, body_triangles]);
}

export function describeGame(room: string): Promise<Game> {
  return untilAnswered(() => ask<Game>("game", { room }));
}

/** Fetches the geometry for a room's game, unless an `earlier` version has the same. */
export async function loadGame(room: string, game: Game, earlier?: RoomGame): Promise<RoomGame> {
  if (earlier && geometryKey(earlier.game) === geometryKey(game)) return { ...earlier, game };
  const triangles = await untilAnswered(() => fetchLevel(room), LEVEL_SILENCE_MILLISECONDS);
  // If the room has changed its game meanwhile, the triangles may be either version's.
  const present = await describeGame(room);
  if (present.game_serial !== game.game_serial) return loadGame(room, present, earlier);
  if (game.drawn_triangles < game.triangles)
    notify(
      `Only ${game.drawn_triangles} of the level's ${game.triangles} triangles are drawn.`,
      Infinity,
    );
  return { game, level: new Level(game, triangles), bodies: new Bodies(game, triangles) };
}
