// Where the page looks. The centre is in fixed point, so it is exact at any distance and zoom.
// Screen positions are device pixels from the canvas's corner, and a cell is 2^zoom of them wide.
import { log2 } from "./format.js";
import { tell } from "./state.js";

/** @import {Cell, Rect} from "./state.js" */

const FRACTION = 16n;
const NEAREST = 7;
const FARTHEST = -15990;
const BAR = 80; // CSS pixels that the controls take along an edge
const FAR_OFF = 1e9; // stands for any greater distance on screen

export const camera = { x: 0n, y: 0n, zoom: 4, width: 1, height: 1 };

/** A zoom under way, about a point on screen. @type {{zoom: number, x: number, y: number} | undefined} */
let glide;

/** @param {number} pixels */
function toWorld(pixels) {
  const whole = Math.floor(camera.zoom);
  return (
    BigInt(Math.round(pixels * 2 ** (whole - camera.zoom + 20))) << (FRACTION - 20n - BigInt(whole))
  );
}

/** @param {bigint} distance */
function toPixels(distance) {
  const whole = Math.floor(camera.zoom);
  const pixels =
    Number(distance << (20n - FRACTION + BigInt(whole))) * 2 ** (camera.zoom - whole - 20);
  return Math.max(-FAR_OFF, Math.min(FAR_OFF, pixels));
}

/** @param {bigint} x */
export const screenX = (x) => toPixels((x << FRACTION) - camera.x) + camera.width / 2;

/** @param {bigint} y */
export const screenY = (y) => toPixels((y << FRACTION) - camera.y) + camera.height / 2;

/** @param {number} x @param {number} y @returns {Cell} */
export const cellAt = (x, y) => ({
  x: (camera.x + toWorld(x - camera.width / 2)) >> FRACTION,
  y: (camera.y + toWorld(y - camera.height / 2)) >> FRACTION,
});

export const middleCell = () => cellAt(camera.width / 2, camera.height / 2);

/** @param {number} dx @param {number} dy */
export function pan(dx, dy) {
  camera.x += toWorld(dx);
  camera.y += toWorld(dy);
  tell("stale");
}

/** @param {number} zoom */
const allowed = (zoom) => Math.max(FARTHEST, Math.min(NEAREST, zoom));

/** The nearest zoom at which cells are whole pixels. @param {number} zoom */
export const crisp = (zoom, round = Math.round) =>
  zoom < 0 ? round(zoom) : Math.log2(round(2 ** zoom + 1e-9));

/** Keeps the cell at (x, y) where it is. @param {number} zoom @param {number} x @param {number} y */
export function zoomAbout(zoom, x, y) {
  pan(x - camera.width / 2, y - camera.height / 2);
  camera.zoom = allowed(zoom);
  pan(camera.width / 2 - x, camera.height / 2 - y);
}

export const targetZoom = () => glide?.zoom ?? camera.zoom;

/** @param {number} zoom */
export function glideTo(zoom, x = camera.width / 2, y = camera.height / 2) {
  glide = { zoom: allowed(zoom), x, y };
  tell("change");
}

/** Moves a glide on by so many milliseconds. @param {number} elapsed */
export function animate(elapsed) {
  if (!glide) return;
  const { zoom, x, y } = glide;
  const left = Math.max(-4, Math.min(4, zoom - camera.zoom)) * Math.exp(-elapsed / 55);
  if (Math.abs(left) < 0.004 || matchMedia("(prefers-reduced-motion)").matches) glide = undefined;
  zoomAbout(glide ? zoom - left : zoom, x, y);
}

/** The zoom at which a rectangle just clears the bars. @param {Rect} rect */
function fittingZoom({ width, height }) {
  /** @param {number} side */
  const room = (side) => Math.log2(Math.max(side * 0.75, side - 2 * BAR * devicePixelRatio));
  return Math.min(room(camera.width) - log2(width), room(camera.height) - log2(height));
}

/** @param {Rect} rect @param {number} largest CSS pixels a cell */
export function fit(rect, largest = 16) {
  glide = undefined;
  camera.x = (2n * rect.x + rect.width) << (FRACTION - 1n);
  camera.y = (2n * rect.y + rect.height) << (FRACTION - 1n);
  const zoom = Math.min(fittingZoom(rect), Math.log2(largest * devicePixelRatio));
  camera.zoom = allowed(zoom < 1 ? zoom : crisp(zoom, Math.floor));
  tell("stale");
}

/**
 * Eases towards a cell, never staying more than `slack` pixels from it, so that the view does not
 * shake with the phases of a ship. Returns whether it has further to go.
 * @param {Cell} cell @param {number} slack
 */
function trail(cell, slack) {
  const x = screenX(cell.x) - camera.width / 2;
  const y = screenY(cell.y) - camera.height / 2;
  const kept = Math.min(0.93, slack / Math.max(Math.abs(x), Math.abs(y)));
  camera.x = (cell.x << FRACTION) - toWorld(x * kept);
  camera.y = (cell.y << FRACTION) - toWorld(y * kept);
  return Math.hypot(x, y) > 0.5;
}

/** The largest zoom at which all that was followed in the last frame would fit. */
let lastFit = -Infinity;

/**
 * Trails the middle of a pattern, and backs away if it outgrows a view that it fitted. Returns
 * whether there is further to go.
 * @param {Rect} bounds @param {number} slack
 */
export function follow(bounds, slack) {
  const fitting = fittingZoom(bounds);
  const outgrown = fitting < targetZoom() && targetZoom() <= lastFit;
  lastFit = fitting;
  if (outgrown) glideTo(crisp(fitting, Math.floor));
  return trail({ x: bounds.x + bounds.width / 2n, y: bounds.y + bounds.height / 2n }, slack);
}

/** The frame that covers the screen and so many pixels around it. @param {number} margin */
export function viewport(margin) {
  const finest = camera.width * camera.height > 5e6 ? 1 : 0; // which bounds a frame's size
  const shrink = Math.max(0, Math.ceil(finest - camera.zoom - 1e-9));
  const size = 2 ** (camera.zoom + shrink);
  const { x, y } = cellAt(-margin, -margin);
  const bits = BigInt(shrink);
  return {
    x: (x >> bits) << bits,
    y: (((y - 1n) >> bits) << bits) + 1n,
    shrink,
    width: Math.ceil((camera.width + 2 * margin) / size) + 2,
    height: Math.ceil((camera.height + 2 * margin) / size) + 2,
  };
}
