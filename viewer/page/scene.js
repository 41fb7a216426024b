// Paints the world: the sheet, and the lines and marks over it.
import { camera, cellAt, screenX, screenY } from "./camera.js";
import { find, penOf } from "./dom.js";
import { css } from "./format.js";
import { sheet } from "./sheet.js";
import { palette, state, tell } from "./state.js";
import { strokes } from "./stroke.js";

/** @import {Cell, Palette, Rect} from "./state.js" */

const canvas = find("world", HTMLCanvasElement);
const pen = penOf(canvas);
const MARK = "#4c9bff";

/**
 * Left, top, width and height in whole pixels, cut off a little beyond the screen.
 * @param {Rect} rect
 * @returns {[number, number, number, number]}
 */
function onScreen({ x, y, width, height }) {
  /** @param {number} at @param {number} side */
  const near = (at, side) => Math.round(Math.max(-20, Math.min(side + 20, at)));
  const left = near(width ? screenX(x) : -Infinity, camera.width);
  const top = near(height ? screenY(y) : -Infinity, camera.height);
  const right = near(width ? screenX(x + width) : Infinity, camera.width);
  const bottom = near(height ? screenY(y + height) : Infinity, camera.height);
  return [left, top, Math.max(right - left, 1), Math.max(bottom - top, 1)];
}

/** @param {Cell} cell */
const cellOnScreen = (cell) => onScreen({ ...cell, width: 1n, height: 1n });

/** Draws the sheet as if moved by so many cells. */
function paintSheet(dx = 0n, dy = 0n) {
  const size = 2 ** (camera.zoom + sheet.shrink);
  if (!sheet.width || size > 1e4) return;
  const whole = Math.abs(size - Math.round(size)) < 1e-6;
  /** @param {number} at */
  const place = (at) => (whole ? Math.round(at) : at);
  pen.imageSmoothingEnabled = !whole && size < 3;
  pen.drawImage(
    sheet.canvas,
    place(screenX(sheet.x + dx)),
    place(screenY(sheet.y + dy)),
    sheet.width * size,
    sheet.height * size,
  );
}

/** Lines fade in with the zoom, and every tenth is stronger. @param {Palette} colours */
function paintLines(colours) {
  const size = 2 ** camera.zoom;
  const strength = Math.min(1, (size / devicePixelRatio - 4) / 6);
  if (strength <= 0 || !state.lines) return;
  const first = cellAt(0, 0);
  pen.fillStyle = css(colours.lines);
  for (const tenths of [false, true]) {
    pen.globalAlpha = strength * (tenths ? 1 : 0.75);
    if (tenths) pen.fillStyle = css(colours.outside);
    for (let x = first.x; screenX(x) < camera.width; x++)
      if ((x % 10n === 0n) === tenths) pen.fillRect(Math.round(screenX(x)), 0, 1, camera.height);
    for (let y = first.y; screenY(y) < camera.height; y++)
      if ((y % 10n === 0n) === tenths) pen.fillRect(0, Math.round(screenY(y)), camera.width, 1);
  }
  pen.globalAlpha = 1;
}

/** @param {Palette} colours @param {Rect} from @param {Rect} to */
function paintDragged(colours, from, to) {
  pen.fillStyle = css(colours.states[0]);
  pen.fillRect(...onScreen(from));
  pen.save();
  pen.beginPath();
  pen.rect(...onScreen(to));
  pen.clip();
  pen.globalAlpha = 0.85;
  paintSheet(to.x - from.x, to.y - from.y);
  pen.restore();
}

/** @param {Rect} grid @param {Palette} colours */
function paintOutside(grid, colours) {
  pen.fillStyle = css(colours.outside);
  pen.beginPath();
  pen.rect(0, 0, camera.width, camera.height);
  pen.rect(...onScreen(grid));
  pen.fill("evenodd");
}

function paintMarks() {
  pen.strokeStyle = MARK;
  pen.lineWidth = Math.round(2 * devicePixelRatio);
  if (state.selection) {
    const [left, top, width, height] = onScreen(state.selection);
    const rim = pen.lineWidth; // which lies outside, so that it hides no cell
    pen.fillStyle = `${MARK}1c`;
    pen.fillRect(left, top, width, height);
    pen.strokeRect(left - rim / 2, top - rim / 2, width + rim, height + rim);
  }
  if (state.cursor && state.tool !== "pan" && 2 ** camera.zoom >= 4 * devicePixelRatio)
    pen.strokeRect(...cellOnScreen(state.cursor));
}

export function paintScene() {
  const colours = palette();
  if (!colours) return;
  if (canvas.width !== camera.width || canvas.height !== camera.height)
    Object.assign(canvas, { width: camera.width, height: camera.height });
  pen.fillStyle = css(colours.states[0]);
  pen.fillRect(0, 0, camera.width, camera.height);
  paintSheet();
  if (state.draggedFrom && state.selection)
    paintDragged(colours, state.draggedFrom, state.selection);
  for (const { ink, cells } of strokes) {
    pen.fillStyle = css(colours.states[ink] ?? 0);
    for (const cell of cells) pen.fillRect(...cellOnScreen(cell));
  }
  paintLines(colours);
  if (state.about.grid) paintOutside(state.about.grid, colours);
  paintMarks();
}

function measure() {
  const { width, height } = canvas.getBoundingClientRect();
  camera.width = Math.max(1, Math.round(width * devicePixelRatio));
  camera.height = Math.max(1, Math.round(height * devicePixelRatio));
  tell("stale");
}

export function setUpScene() {
  measure();
  new ResizeObserver(measure).observe(canvas);
  addEventListener("resize", measure); // as when the window moves to another screen
}
