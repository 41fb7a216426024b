// Starts the page, and draws it again whenever something has changed.
import { animate } from "./camera.js";
import { setUpControls, showControls } from "./controls.js";
import { byId } from "./dom.js";
import { caughtUp, feed } from "./feed.js";
import { fitPattern, setUpFiles } from "./files.js";
import { showGraph } from "./graph.js";
import { recall } from "./memory.js";
import { setUpPanel, showPanel } from "./panel.js";
import { setUpPointer, showCursor } from "./pointer.js";
import { paintScene, setUpScene } from "./scene.js";
import { recolour } from "./sheet.js";
import { setUpSpeed, showSpeed } from "./speed.js";
import { on, state } from "./state.js";
import { strokes } from "./stroke.js";
import { complain } from "./toast.js";
import { showWelcome } from "./welcome.js";

let scheduled = false;
let drawnAt = 0;

/** @param {number} time */
function redraw(time) {
  scheduled = false;
  animate(Math.min(time - drawnAt, 40));
  drawnAt = time;
  for (const show of [paintScene, showGraph, showPanel, showSpeed, showControls, showCursor])
    show();
}

function schedule() {
  if (!scheduled) requestAnimationFrame(redraw);
  scheduled = true;
}

on("change", schedule);
on("stale", schedule);
on("about", recolour);
addEventListener("beforeunload", (event) => strokes.size > 0 && event.preventDefault());

const isReload = recall();
for (const setUp of [setUpScene, setUpPointer, setUpPanel, setUpSpeed, setUpFiles, setUpControls])
  setUp();
feed();
await caughtUp();
byId("world").focus();
if (!isReload) await fitPattern().catch(complain);
if (!isReload && state.status.population === "0" && !state.about.name) showWelcome();
