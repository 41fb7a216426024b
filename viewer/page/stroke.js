// Drawing. Cells show at once, and stay on this list until a frame has them.
import { call, command, inTurn, Offline } from "./api.js";
import { caughtUp } from "./feed.js";
import { stateAt } from "./sheet.js";
import { state, tell } from "./state.js";
import { complain } from "./toast.js";

/** @import {Cell} from "./state.js" */
/** @typedef {{ink: number, cells: Cell[], resumes: boolean}} Stroke */

/** @type {Set<Stroke>} */
export const strokes = new Set();

/** Drawing twice does no harm, so this tries until the server answers. @param {Stroke} stroke */
async function send(stroke) {
  const [first] = stroke.cells;
  const offsets = Int32Array.from(
    stroke.cells.flatMap(({ x, y }) => [Number(x - first.x), Number(y - first.y)]),
  );
  for (;;) {
    try {
      return await call("draw", { ...first, state: stroke.ink }, offsets);
    } catch (error) {
      if (!(error instanceof Offline)) throw error;
      await new Promise((resolve) => setTimeout(resolve, 500));
    }
  }
}

/** Time stands still during a stroke. One that starts on its own state erases. @param {Cell} cell */
export function beginStroke(cell) {
  const erases = state.tool === "erase" || stateAt(cell) === state.ink;
  const stroke = { ink: erases ? 0 : state.ink, cells: [cell], resumes: state.status.playing };
  if (stroke.resumes) command("pause").catch(complain);
  strokes.add(stroke);
  tell("change");
  return stroke;
}

/** Draws a straight line on to the cell. @param {Stroke} stroke @param {Cell} cell */
export function extendStroke(stroke, cell) {
  const from = stroke.cells[stroke.cells.length - 1];
  const [dx, dy] = [Number(cell.x - from.x), Number(cell.y - from.y)];
  const steps = Math.max(Math.abs(dx), Math.abs(dy));
  if (steps > 1e5) return; // the view has jumped
  for (let i = 1; i <= steps; i++)
    stroke.cells.push({
      x: from.x + BigInt(Math.round((dx * i) / steps)),
      y: from.y + BigInt(Math.round((dy * i) / steps)),
    });
  tell("change");
}

/** @param {Stroke} stroke */
export async function endStroke(stroke, kept = true) {
  try {
    if (kept) await inTurn(() => send(stroke));
    if (stroke.resumes) await command("play");
    await caughtUp();
  } finally {
    strokes.delete(stroke);
    tell("change");
  }
}
