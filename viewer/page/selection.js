// The selection, and what can be done to the cells in it.
import { call, command, inTurn, job } from "./api.js";
import { cellAt, camera, fit, middleCell, screenX, screenY } from "./camera.js";
import { find } from "./dom.js";
import { caughtUp } from "./feed.js";
import { rectOf, state, tell } from "./state.js";
import { say } from "./toast.js";

/** @import {Cell, Rect} from "./state.js" */

/** The bits of a vivace_turn. */
export const [FLIP_X, FLIP_Y, SWAP] = [1, 2, 4];

/** Whether the selection is cells that were put down, which can move on and leave the rest. */
let lifted = false;

/** @param {Rect} [rect] */
export function select(rect, isPiece = false) {
  state.selection = rect;
  lifted = isPiece;
  tell("change");
}

/** @param {Cell} a @param {Cell} b */
export function selectBetween(a, b) {
  const [x, right] = a.x < b.x ? [a.x, b.x] : [b.x, a.x];
  const [y, bottom] = a.y < b.y ? [a.y, b.y] : [b.y, a.y];
  select({ x, y, width: right - x + 1n, height: bottom - y + 1n });
}

/** @param {Cell} cell */
export function isSelected({ x, y }) {
  const rect = state.selection;
  return (
    !!rect && x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height
  );
}

export async function selectAll() {
  const { bounds } = await command("bounds");
  state.tool = "select";
  select(bounds ? rectOf(bounds) : undefined);
}

/** Turns the cells about their middle, and moves them. @param {number} turn */
export const rearrange = (turn, dx = 0n, dy = 0n) =>
  inTurn(async () => {
    const from = state.draggedFrom ?? state.selection;
    if (!from) return;
    const swapped =
      turn & SWAP ? { x: from.y, y: from.x, width: from.height, height: from.width } : from;
    const { width, height } = swapped;
    const x = from.x + dx + (from.width - width) / 2n;
    const y = from.y + dy + (from.height - height) / 2n;
    const left = turn & FLIP_X ? 1n - swapped.x - width : swapped.x;
    const top = turn & FLIP_Y ? 1n - swapped.y - height : swapped.y;
    try {
      await call("turn", { ...from, turn, dx: x - left, dy: y - top, lifted });
      await caughtUp();
      select({ x, y, width, height }, true);
    } catch (error) {
      state.selection = from;
      throw error;
    } finally {
      state.draggedFrom = undefined;
    }
  });

export async function erase(outside = false) {
  if (!state.selection) return;
  await command("erase", { ...state.selection, outside, lifted });
  lifted = false;
}

/** Without a selection, fills the grid or the middle of the view. */
export function fill() {
  const { grid } = state.about;
  if (!state.selection && grid?.width && grid.height) select(grid);
  if (!state.selection)
    selectBetween(
      cellAt(camera.width / 4, camera.height / 4),
      cellAt(camera.width * 0.75, camera.height * 0.75),
    );
  const percent = find("density", HTMLInputElement).value;
  return command("fill", {
    ...state.selection,
    percent,
    seed: Math.floor(Math.random() * 2 ** 53),
  });
}

/** Copies the selection, or else everything. */
export async function copy() {
  const values = { ...state.selection, format: "rle", bare: !!state.selection };
  const saved = job("Copying", () => call("save", values));
  const text = saved.then(({ bytes }) => new Blob([bytes], { type: "text/plain" }));
  await Promise.all([text, navigator.clipboard.write([new ClipboardItem({ "text/plain": text })])]);
  say(`Copied the ${values.bare ? "selection" : "pattern"} as RLE`);
}

export async function cut() {
  await copy();
  await erase();
}

/** Puts the cells under the cursor, selected so that they can be moved. @param {string} text */
export async function paste(text) {
  const place = state.cursor ?? middleCell();
  const { bounds, rule } = await job("Pasting", () => command("paste", place, text));
  const rect = rectOf(bounds);
  state.tool = "select";
  select(rect, true);
  if (
    screenX(rect.x + rect.width) - screenX(rect.x) > camera.width ||
    screenY(rect.y + rect.height) - screenY(rect.y) > camera.height
  )
    fit(rect);
  if (rule !== state.about.rule && /rule\s*=/.test(text))
    say(`Pasted a pattern for ${rule}; the rule stays ${state.about.rule}`);
}
