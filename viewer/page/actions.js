// Everything that a button or a key can do. An action's name is also that of its icon.
import { call, command, inTurn } from "./api.js";
import { camera, crisp, glideTo, middleCell, targetZoom } from "./camera.js";
import { byId, showDialog } from "./dom.js";
import { caughtUp } from "./feed.js";
import { chooseFile, fitPattern, offerFormats, pasteClipboard, startBlank } from "./files.js";
import { hideFindings, identify, settle } from "./findings.js";
import { switchTheme } from "./memory.js";
import { panByHand } from "./pointer.js";
import * as selection from "./selection.js";
import { changeSpeed } from "./speed.js";
import { state } from "./state.js";
import { beginStroke, endStroke } from "./stroke.js";
import { dismiss } from "./toast.js";
import { showWelcome } from "./welcome.js";

/**
 * @typedef {object} Action
 * @property {string} label
 * @property {string} [key] as the list of keys shows it
 * @property {() => unknown} run
 * @property {() => boolean} [enabled]
 * @property {() => boolean} [pressed]
 */

const { FLIP_X, FLIP_Y, SWAP, rearrange } = selection;
const isRunning = () => state.status.playing || !!state.status.goal;
const hasPast = () => state.status.generation !== state.about.start;

const togglePlay = () =>
  inTurn(async () => {
    await call(isRunning() ? "pause" : "play");
    await caughtUp();
  });

/** @param {string} label @param {string} key @param {import("./state.js").Tool} name */
const tool = (label, key, name) => ({
  label,
  key,
  run: () => (state.tool = name),
  pressed: () => state.tool === name,
});

/** @param {string} name */
function travel(name) {
  selection.select();
  return command(name);
}

/** Ends the first of these that is there: a long task, the selection, the findings. */
function cancel() {
  dismiss();
  if (state.jobs.length || state.status.goal) return call("pause", { all: true }).then(caughtUp);
  return state.selection ? selection.select() : hideFindings();
}

/** Arrows pan. With Shift they move the selection, or else the cursor.
 * @param {number} dx @param {number} dy @param {boolean} shifted */
export function arrow(dx, dy, shifted) {
  const stride = Math.round(Math.min(camera.width, camera.height) / 12);
  if (!shifted) return panByHand(dx * stride, dy * stride);
  if (state.selection) return rearrange(0, BigInt(dx), BigInt(dy));
  const { x, y } = state.cursor ?? middleCell();
  state.cursor = { x: x + BigInt(dx), y: y + BigInt(dy) };
}

/** @type {import("./state.js").Cell | undefined} */
let corner;

/** Draws at the cursor or, with the selection tool, marks one corner and then the other. */
function useCursor() {
  const cell = (state.cursor ??= middleCell());
  if (state.tool !== "select") return endStroke(beginStroke(cell));
  if (corner) selection.selectBetween(corner, cell);
  corner = corner ? undefined : cell;
}

/** By their headings in the list of keys. @type {Record<string, Record<string, Action>>} */
export const GROUPS = {
  Time: {
    play: { label: "Play or pause", key: "Space", run: togglePlay },
    step: { label: "One generation on", key: "N", run: () => command("go", { by: 1 }) },
    back: {
      label: "One generation back",
      key: "B",
      run: () => command("go", { by: -1 }),
      enabled: hasPast,
    },
    leap: {
      label: "One step at this speed",
      key: "M",
      run: () => command("go", { by: `2^${state.status.exponent}` }),
    },
    reset: { label: "Back to the start", key: "R", run: () => command("go"), enabled: hasPast },
    go: { label: "Go to a generation", key: "G", run: () => byId("generation").focus() },
    slower: { label: "Slower", key: "[", run: () => changeSpeed(-1) },
    faster: { label: "Faster", key: "]", run: () => changeSpeed(1) },
    cancel: { label: "Cancel", key: "Escape", run: cancel },
  },
  View: {
    zoomIn: { label: "Zoom in", key: "+", run: () => glideTo(crisp(targetZoom() + 1)) },
    zoomOut: { label: "Zoom out", key: "-", run: () => glideTo(crisp(targetZoom() - 1)) },
    fit: { label: "Fit the pattern", key: "F", run: () => fitPattern() },
    follow: {
      label: "Follow the pattern",
      key: "L",
      run: () => (state.following = !state.following),
      pressed: () => state.following,
    },
    lines: { label: "Grid lines", key: "#", run: () => (state.lines = !state.lines) },
    theme: { label: "Light or dark", key: "T", run: switchTheme },
    help: { label: "Keys", key: "?", run: () => showDialog("help") },
  },
  Edit: {
    pan: tool("Pan", "H", "pan"),
    draw: tool("Draw", "D", "draw"),
    erase: tool("Erase", "E", "erase"),
    select: tool("Select", "S", "select"),
    mark: { label: "Use the tool at the cursor", key: "Enter", run: useCursor },
    undo: {
      label: "Undo",
      key: "Ctrl Z",
      run: () => travel("undo"),
      enabled: () => state.status.undo,
    },
    redo: {
      label: "Redo",
      key: "Ctrl Y",
      run: () => travel("redo"),
      enabled: () => state.status.redo,
    },
  },
  Pattern: {
    examples: { label: "Examples", key: "P", run: showWelcome },
    blank: { label: "Start with no cells", run: startBlank },
    open: { label: "Open a file", key: "Ctrl O", run: chooseFile },
    save: { label: "Save", key: "Ctrl S", run: offerFormats },
    rule: { label: "Change the rule", key: "U", run: () => byId("rule").focus() },
    identify: { label: "Identify", key: "I", run: identify },
    settle: { label: "Settle", key: "K", run: settle },
    notes: { label: "Show the comments", key: "C", run: () => showDialog("notes") },
  },
  Selection: {
    all: { label: "Select all", key: "Ctrl A", run: selection.selectAll },
    copy: { label: "Copy as RLE", key: "Ctrl C", run: selection.copy },
    cut: { label: "Cut", key: "Ctrl X", run: selection.cut },
    paste: { label: "Paste", run: pasteClipboard }, // the browser reports Ctrl+V itself
    turnLeft: { label: "Rotate anticlockwise", key: "<", run: () => rearrange(SWAP | FLIP_Y) },
    turnRight: { label: "Rotate clockwise", key: ">", run: () => rearrange(SWAP | FLIP_X) },
    flipX: { label: "Flip left to right", key: "X", run: () => rearrange(FLIP_X) },
    flipY: { label: "Flip top to bottom", key: "Y", run: () => rearrange(FLIP_Y) },
    fill: { label: "Fill at random", key: "%", run: selection.fill },
    remove: { label: "Clear", key: "Delete", run: () => selection.erase() },
    crop: { label: "Clear all around it", run: () => selection.erase(true) },
    close: { label: "Deselect", run: () => selection.select() },
  },
};

/** @type {Record<string, Action>} */
export const ACTIONS = Object.assign({}, ...Object.values(GROUPS));
