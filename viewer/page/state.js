// What the modules share. All but the tool, the cursor and the selection mirrors the server.

/**
 * @typedef {{x: bigint, y: bigint}} Cell
 * @typedef {Cell & {width: bigint, height: bigint}} Rect
 * @typedef {{states: number[], shades: number[], lines: number, outside: number}} Palette
 * @typedef {"pan" | "draw" | "erase" | "select"} Tool
 */

export const state = {
  status: {
    generation: "0",
    population: "0",
    counted: true,
    engine: "",
    playing: false,
    /** @type {string | undefined} */
    goal: undefined,
    rate: 30,
    exponent: 0,
    rising: false,
    undo: false,
    redo: false,
    edition: 0,
    trouble: "",
    troubles: 0,
  },
  about: {
    name: "",
    comments: "",
    rule: "",
    start: "0",
    /** A side of 0 is endless. @type {Rect | undefined} */
    grid: undefined,
    /** @type {Record<string, Palette>} */
    palettes: {},
  },
  theme: "dark",
  /** @type {Tool} */
  tool: "draw",
  ink: 1,
  following: false,
  lines: true,
  /** The cell under the pointer, or where the keys have moved it. @type {Cell | undefined} */
  cursor: undefined,
  /** @type {Rect | undefined} */
  selection: undefined,
  /** Where the selected cells still are, while the selection is dragged. @type {Rect | undefined} */
  draggedFrom: undefined,
  /** What the server is working on, besides advancing. @type {string[]} */
  jobs: [],
};

/** @returns {Palette | undefined} */
export const palette = () => state.about.palettes[state.theme];

/** @param {Record<string, string | number>} rect @returns {Rect} */
export const rectOf = ({ x, y, width, height }) => ({
  x: BigInt(x),
  y: BigInt(y),
  width: BigInt(width),
  height: BigInt(height),
});

/**
 * "change" asks for the page to be drawn again, "stale" also for a new frame, and "about" tells
 * that the rule, name or colours are new.
 * @typedef {"change" | "stale" | "about"} News
 */
const bus = new EventTarget();

/** @param {News} news */
export const tell = (news) => void bus.dispatchEvent(new Event(news));

/** @param {News} news @param {() => void} listener */
export const on = (news, listener) => bus.addEventListener(news, listener);
