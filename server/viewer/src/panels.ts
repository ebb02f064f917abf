// Which panels are unfolded before the user has chosen.

import { byId } from "./page";

// The same size as in viewer.css, below which the panels would cover most of the scene.
const SMALL_WINDOW = "(max-width: 999px), (max-height: 599px)";

/** Folds the shots, players and charts whenever the window becomes small, and unfolds them again. */
export function foldPanelsToFit(): void {
  const small = matchMedia(SMALL_WINDOW);
  const fit = (): void => {
    for (const id of ["shots", "roster", "charts"])
      byId<HTMLDetailsElement>(id).open = !small.matches;
  };
  small.addEventListener("change", fit);
  fit();
}
