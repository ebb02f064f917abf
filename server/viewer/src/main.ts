import { takeReload } from "./connection";
import { notify } from "./page";
import { foldPanelsToFit } from "./panels";
import { describeGame, loadGame } from "./room_game";
import { DEFAULT_ROOM } from "./rooms";
import { Viewer } from "./viewer";

async function start(): Promise<void> {
  foldPanelsToFit();
  const reload = takeReload();
  if (reload) notify(`${reload.cause}, so the page has loaded afresh.`, Infinity);
  const room = reload?.room ?? DEFAULT_ROOM;
  new Viewer(await loadGame(room, await describeGame(room))).run(room);
}

start().catch((problem) => notify(problem, Infinity));
