// The speed control: up to 60 generations a second, then longer steps, then steps that keep
// doubling, then full speed.
import { command } from "./api.js";
import { find, setText } from "./dom.js";
import { count, raised } from "./format.js";
import { state } from "./state.js";
import { complain } from "./toast.js";

const EXPONENTS = [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 32, 48];
const SPEEDS = [
  ...[1, 2, 4, 8, 15, 30, 60].map((rate) => ({ rate, exponent: 0, rising: false })),
  ...EXPONENTS.map((exponent) => ({ rate: 60, exponent, rising: false })),
  { rate: 60, exponent: 0, rising: true },
  { rate: 0, exponent: 0, rising: false },
];

const slider = find("speed", HTMLInputElement);
let unanswered = 0;

/** @param {(typeof SPEEDS)[number]} speed */
export async function setSpeed(speed) {
  unanswered++;
  await command("speed", speed).finally(() => unanswered--);
  Object.assign(state.status, speed);
}

/** @param {number} by */
export function changeSpeed(by) {
  slider.valueAsNumber += by;
  return setSpeed(SPEEDS[slider.valueAsNumber]);
}

/** @param {(typeof SPEEDS)[number]} speed */
function describe({ rate, exponent, rising }) {
  if (rate === 0) return "Full speed";
  if (rising) return "Ever faster";
  if (exponent === 0) return `${rate} gen/s`;
  return `Steps of ${exponent > 12 ? `2${raised(exponent)}` : count(2 ** exponent)}`;
}

export function showSpeed() {
  const text = describe(state.status);
  setText("speed-text", text);
  slider.ariaValueText = text;
  if (!unanswered && !slider.matches(":active"))
    slider.valueAsNumber = SPEEDS.findIndex((speed) => describe(speed) === text);
}

export function setUpSpeed() {
  slider.max = String(SPEEDS.length - 1);
  slider.addEventListener("input", () => changeSpeed(0).catch(complain));
}
