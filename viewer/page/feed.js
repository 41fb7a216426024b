// Keeps the page up to date with the server, by one request at a time.
import { call, Offline } from "./api.js";
import { follow, viewport } from "./camera.js";
import { byId } from "./dom.js";
import { applyFrame, sheet } from "./sheet.js";
import { on, rectOf, state, tell } from "./state.js";
import { complain, say } from "./toast.js";

const IDLE_POLL = 1000; // milliseconds; another tab may be editing
const SLACK = 48; // CSS pixels by which the camera may trail the pattern

let stale = true;
let wake = () => {};

/** Those who wait for a frame that has not been asked for yet. @type {(() => void)[]} */
let waiting = [];

/** Resolves once the page shows all that the server has done so far. @returns {Promise<void>} */
export function caughtUp() {
  tell("stale");
  return new Promise((resolve) => waiting.push(resolve));
}

async function readAbout() {
  const { rule, start, grid, dark, light, bytes } = await call("about");
  const [name, ...comments] = new TextDecoder().decode(bytes).split("\n");
  return {
    name,
    comments: comments.join("\n"),
    rule,
    start,
    grid: grid && rectOf(grid),
    palettes: { dark, light },
  };
}

async function fetchFrame() {
  const slack = SLACK * devicePixelRatio;
  const asked = viewport(state.following ? slack + 2 : 0);
  const frame = await call("frame", { ...asked, serial: sheet.serial, follow: state.following });
  const { status, bounds } = frame;
  const isNew = status.edition !== state.status.edition;
  if (isNew) state.about = await readAbout();
  if (status.troubles > state.status.troubles) say(status.trouble, true);
  const moved = frame.bytes.length > 0 || JSON.stringify(status) !== JSON.stringify(state.status);
  state.status = status;
  applyFrame(asked, frame);
  if (isNew) tell("about");
  if (bounds && state.following && follow(rectOf(bounds), slack)) tell("stale");
  if (moved) tell("change");
}

export async function feed() {
  on("stale", () => {
    stale = true;
    wake();
  });
  for (;;) {
    const answered = waiting;
    const painted = new Promise(requestAnimationFrame);
    let failed = false;
    waiting = [];
    stale = false;
    try {
      await fetchFrame();
      byId("offline").hidden = true;
    } catch (error) {
      failed = true;
      if (error instanceof Offline) byId("offline").hidden = false;
      else complain(error);
    }
    for (const resolve of answered) resolve();
    await painted;
    if (!stale && (failed || !(state.status.playing || state.status.goal)))
      await new Promise((resolve) => {
        wake = () => resolve(0);
        setTimeout(resolve, IDLE_POLL);
      });
  }
}
