import { ask, fetchLevel, type Game } from "./api";
import { Bodies } from "./bodies";
import { takeReload, untilAnswered } from "./connection";
import { Level } from "./level";
import { notify } from "./page";
import { foldPanelsToFit } from "./panels";
import { DEFAULT_ROOM } from "./rooms";
import { Viewer } from "./viewer";

// A large level is slow to arrive even from a healthy server.
const LEVEL_SILENCE_MILLISECONDS = 60_000;

async function start(): Promise<void> {
  foldPanelsToFit();
  const reload = takeReload();
  if (reload) notify(`${reload.cause}, so the page has loaded afresh.`, Infinity);
  const room = reload?.room ?? DEFAULT_ROOM;
  const game = await untilAnswered(() => ask<Game>("game", { room }));
  const triangles = await untilAnswered(() => fetchLevel(room), LEVEL_SILENCE_MILLISECONDS);
  if (game.drawn_triangles < game.triangles)
    notify(
      `Only ${game.drawn_triangles} of the level's ${game.triangles} triangles are drawn.`,
      Infinity,
    );
  new Viewer(game, new Level(game, triangles), new Bodies(game, triangles)).run(room);
}

start().catch((problem) => notify(problem, Infinity));
