// The mouse, the trackpad and fingers on the world.
import { camera, cellAt, crisp, glideTo, pan, targetZoom, zoomAbout } from "./camera.js";
import { byId } from "./dom.js";
import { isSelected, rearrange, select, selectBetween } from "./selection.js";
import { sheet } from "./sheet.js";
import { state, tell } from "./state.js";
import { beginStroke, endStroke, extendStroke } from "./stroke.js";
import { complain } from "./toast.js";

/**
 * @import {Cell, Rect} from "./state.js"
 * @typedef {{x: number, y: number}} Point
 * @typedef {{move(to: Point, from: Point): void, end?(kept: boolean): Promise<unknown> | void}} Drag
 */

const canvas = byId("world");

/** The pointers that are down. @type {Map<number, Point>} */
const pointers = new Map();

/** @type {Drag | undefined} */
let drag;
let settling = 0;

/** @param {MouseEvent} event @returns {Point} */
function pointOf(event) {
  const { left, top } = canvas.getBoundingClientRect();
  return {
    x: (event.clientX - left) * devicePixelRatio,
    y: (event.clientY - top) * devicePixelRatio,
  };
}

/** @param {Point} point */
const cellOf = ({ x, y }) => cellAt(x, y);

/** @param {number} dx @param {number} dy */
export function panByHand(dx, dy) {
  state.following = false;
  pan(dx, dy);
}

/** @type {Drag} */
const panning = { move: (to, from) => panByHand(from.x - to.x, from.y - to.y) };

/** @param {Cell} start @returns {Drag} */
function drawing(start) {
  const stroke = beginStroke(start);
  return { move: (to) => extendStroke(stroke, cellOf(to)), end: (kept) => endStroke(stroke, kept) };
}

/** @param {Cell} start @returns {Drag} */
function selecting(start) {
  select();
  return { move: (to) => selectBetween(start, cellOf(to)) };
}

/** @param {Cell} start @param {Rect} from @returns {Drag} */
function moving(start, from) {
  let [dx, dy] = [0n, 0n];
  state.draggedFrom = from;
  return {
    move(to) {
      [dx, dy] = [cellOf(to).x - start.x, cellOf(to).y - start.y];
      state.selection = { ...from, x: from.x + dx, y: from.y + dy };
    },
    end(kept) {
      if (kept && (dx || dy)) return rearrange(0, dx, dy);
      state.selection = from;
      state.draggedFrom = undefined;
    },
  };
}

/** Cells too small to aim at cannot be drawn, so a pencil pans there. */
export const pansNow = () =>
  state.tool === "pan" || (state.tool !== "select" && (sheet.shrink > 0 || camera.zoom < 1));

/** @param {PointerEvent} event @returns {Drag} */
function chooseDrag(event) {
  const cell = cellOf(pointOf(event));
  if (event.button !== 0 || (pansNow() && !event.shiftKey)) return panning;
  if (state.tool !== "select" && !event.shiftKey) return drawing(cell);
  return state.selection && isSelected(cell) && !event.shiftKey
    ? moving(cell, state.selection)
    : selecting(cell);
}

/** @param {boolean} kept */
function endDrag(kept) {
  drag?.end?.(kept)?.catch(complain);
  drag = undefined;
  tell("change");
}

/** Soon after a zoom, makes cells a whole number of pixels wide. @param {Point} point */
function settleZoom({ x, y }) {
  clearTimeout(settling);
  settling = setTimeout(() => targetZoom() > 1 && glideTo(crisp(targetZoom()), x, y), 180);
}

/** One finger of two has moved. @param {Point} to @param {Point} from @param {Point} other */
function pinch(to, from, other) {
  /** @param {Point} point */
  const reach = ({ x, y }) => Math.max(Math.hypot(x - other.x, y - other.y), 1);
  const middle = { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 };
  panByHand((from.x - to.x) / 2, (from.y - to.y) / 2);
  zoomAbout(camera.zoom + Math.log2(reach(to) / reach(from)), middle.x, middle.y);
  settleZoom(middle);
}

/** @param {PointerEvent} event */
function onDown(event) {
  canvas.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, pointOf(event));
  endDrag(false); // a second finger means that the first was the start of a pinch
  if (pointers.size === 1) drag = chooseDrag(event);
}

/** @param {PointerEvent} event */
function onMove(event) {
  const to = pointOf(event);
  const from = pointers.get(event.pointerId);
  if (from) {
    const other = [...pointers.values()].find((point) => point !== from);
    pointers.set(event.pointerId, to);
    if (other) pinch(to, from, other);
    else drag?.move(to, from);
  }
  state.cursor = event.pointerType === "touch" ? undefined : cellOf(to);
  tell("change");
}

/** @param {PointerEvent} event */
function onUp(event) {
  pointers.delete(event.pointerId);
  endDrag(event.type === "pointerup");
}

let scrolledAt = -Infinity;

/** A wheel zooms, as does a pinch, which comes with Ctrl. Two fingers on a trackpad pan: they show
 * by moving sideways or by small amounts. @param {WheelEvent} event */
function onWheel(event) {
  event.preventDefault();
  const inPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
  const gentle =
    inPixels &&
    (event.deltaX !== 0 || (Math.abs(event.deltaY) < 40 && Number.isInteger(event.deltaY)));
  if (!event.ctrlKey && (gentle || event.timeStamp - scrolledAt < 200)) {
    scrolledAt = event.timeStamp;
    return panByHand(event.deltaX * devicePixelRatio, event.deltaY * devicePixelRatio);
  }
  const point = state.following ? { x: camera.width / 2, y: camera.height / 2 } : pointOf(event);
  const amount = event.ctrlKey && inPixels ? event.deltaY / 60 : Math.sign(event.deltaY);
  glideTo(targetZoom() - Math.max(-0.5, Math.min(0.5, amount)), point.x, point.y);
  settleZoom(point);
}

export function showCursor() {
  const overSelection = state.tool === "select" && state.cursor && isSelected(state.cursor);
  canvas.style.cursor =
    drag === panning ? "grabbing" : pansNow() ? "grab" : overSelection ? "move" : "crosshair";
}

export function setUpPointer() {
  canvas.addEventListener("pointerdown", onDown);
  canvas.addEventListener("pointermove", onMove);
  canvas.addEventListener("pointerup", onUp);
  canvas.addEventListener("pointercancel", onUp);
  canvas.addEventListener("wheel", onWheel, { passive: false });
  // Those buttons pan, so they must not open a menu or, as on Linux, paste.
  for (const type of ["contextmenu", "mouseup"])
    canvas.addEventListener(type, (event) => event.preventDefault());
  canvas.addEventListener("pointerleave", () => {
    state.cursor = undefined;
    tell("change");
  });
}
