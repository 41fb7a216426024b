// The speed control: up to 60 generations a second, then ever longer steps, then full speed.
import { command } from "./api.js";
import { find, setText } from "./dom.js";
import { count, raised } from "./format.js";
import { state } from "./state.js";
import { complain } from "./toast.js";

const EXPONENTS = [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 32, 48];
const SPEEDS = [
  ...[1, 2, 4, 8, 15, 30, 60].map((rate) => ({ rate, exponent: 0 })),
  ...EXPONENTS.map((exponent) => ({ rate: 60, exponent })),
  { rate: 0, exponent: 0 },
];

const slider = find("speed", HTMLInputElement);
let unanswered = 0;

/** @param {{rate: number, exponent: number}} speed */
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

export function showSpeed() {
  const { rate, exponent } = state.status;
  const step = exponent > 12 ? `2${raised(exponent)}` : count(2 ** exponent);
  const text = rate === 0 ? "Full speed" : exponent ? `Steps of ${step}` : `${rate} gen/s`;
  setText("speed-text", text);
  slider.ariaValueText = text;
  if (!unanswered && !slider.matches(":active"))
    slider.valueAsNumber = SPEEDS.findIndex(
      (speed) => speed.rate === rate && speed.exponent === exponent,
    );
}

export function setUpSpeed() {
  slider.max = String(SPEEDS.length - 1);
  slider.addEventListener("input", () => changeSpeed(0).catch(complain));
}
