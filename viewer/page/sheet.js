// The page's copy of the server's sliding window: its bytes, and a canvas with their colours.
import { make, penOf } from "./dom.js";
import { palette } from "./state.js";

/** @import {Cell} from "./state.js" */

export const sheet = {
  canvas: make("canvas"),
  /** The first cell of the top left pixel. */
  x: 0n,
  y: 0n,
  shrink: 0,
  width: 0,
  height: 0,
  bytes: new Uint8Array(0),
  serial: 0,
};

const pen = penOf(sheet.canvas);
const colours = new Uint32Array(256);
let image = new ImageData(1, 1);

function chooseColours() {
  const listed = (sheet.shrink ? palette()?.shades : palette()?.states) ?? [];
  const channels = new DataView(colours.buffer);
  listed.forEach((colour, value) => channels.setUint32(4 * value, (colour << 8) | 255));
}

/** @param {number} left @param {number} top @param {number} width @param {number} height */
function colourIn(left, top, width, height) {
  if (image.width !== sheet.width || image.height !== sheet.height)
    image = new ImageData(sheet.width, sheet.height);
  const pixels = new Uint32Array(image.data.buffer);
  const { bytes } = sheet;
  for (let y = top; y < top + height; y++)
    for (let at = y * sheet.width + left, end = at + width; at < end; at++)
      pixels[at] = colours[bytes[at]];
  pen.putImageData(image, 0, 0, left, top, width, height);
}

export function recolour() {
  chooseColours();
  if (sheet.width) colourIn(0, 0, sheet.width, sheet.height);
}

/** Moves what is kept. Whatever wraps round is about to be replaced. @param {number} dx @param {number} dy */
function slide(dx, dy) {
  if ((!dx && !dy) || Math.abs(dx) >= sheet.width || Math.abs(dy) >= sheet.height) return;
  const offset = dy * sheet.width + dx;
  sheet.bytes.copyWithin(Math.max(-offset, 0), Math.max(offset, 0));
  pen.drawImage(sheet.canvas, -dx, -dy);
}

/** Reads the strips that the server's frames.h describes. @param {Uint8Array} data */
function addStrips(data) {
  const numbers = new DataView(data.buffer, data.byteOffset, data.length);
  let at = 0;
  const next = () => numbers.getUint32((at += 4) - 4, true);
  while (at < data.length) {
    const [left, top, width, height] = [next(), next(), next(), next()];
    const strip = new Uint8Array(width * height);
    for (let filled = 0; filled < strip.length;) {
      filled += next();
      const size = next();
      strip.set(data.subarray(at, (at += size)), filled);
      filled += size;
    }
    for (let y = 0; y < height; y++)
      sheet.bytes.set(strip.subarray(y * width, (y + 1) * width), (top + y) * sheet.width + left);
    colourIn(left, top, width, height);
  }
}

/**
 * @param {{shrink: number, width: number, height: number}} asked
 * @param {{x: string, y: string, serial: number, bytes: Uint8Array}} frame
 */
export function applyFrame({ shrink, width, height }, frame) {
  const bits = BigInt(shrink);
  const x = (BigInt(frame.x) >> bits) << bits;
  const y = (((BigInt(frame.y) - 1n) >> bits) << bits) + 1n;
  if (width !== sheet.width || height !== sheet.height) {
    Object.assign(sheet.canvas, { width, height });
    sheet.bytes = new Uint8Array(width * height);
  } else if (shrink === sheet.shrink) {
    slide(Number((x - sheet.x) >> bits), Number((y - sheet.y) >> bits));
  }
  Object.assign(sheet, { x, y, shrink, width, height, serial: frame.serial });
  chooseColours();
  addStrips(frame.bytes);
}

/** The cell's index in the bytes, or -1 if it is not shown by itself. @param {Cell} cell */
function indexOf(cell) {
  const x = Number(cell.x - sheet.x);
  const y = Number(cell.y - sheet.y);
  return !sheet.shrink && x >= 0 && y >= 0 && x < sheet.width && y < sheet.height
    ? y * sheet.width + x
    : -1;
}

/** @param {Cell} cell @returns {number | undefined} */
export const stateAt = (cell) => sheet.bytes[indexOf(cell)];
