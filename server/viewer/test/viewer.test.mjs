// Every test runs from this one file, so that they share a browser, which is slow to start.

import "./firing.mjs";
import "./connection.mjs";
import "./files.mjs";
import "./scene.mjs";
import "./bodies.mjs";
import "./rounds.mjs";
import "./bench.mjs";
