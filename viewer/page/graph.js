// The population at the generations that the page has shown.
import { find, penOf, setText } from "./dom.js";
import { count } from "./format.js";
import { state } from "./state.js";

const MOST_SAMPLES = 600;
const canvas = find("graph", HTMLCanvasElement);

/** @type {{generation: bigint, population: bigint}[]} */
let samples = [];

export function clearGraph() {
  samples = [];
}

function takeSample() {
  const generation = BigInt(state.status.generation);
  while ((samples.at(-1)?.generation ?? generation - 1n) >= generation) samples.pop();
  samples.push({ generation, population: BigInt(state.status.population) });
  if (samples.length <= MOST_SAMPLES) return;
  const gap = (generation - samples[0].generation) / BigInt(MOST_SAMPLES / 2);
  let next = samples[0].generation;
  samples = samples.filter((sample) => {
    const kept = sample.generation >= next || sample.generation === generation;
    if (kept) next = sample.generation + gap + 1n;
    return kept;
  });
}

/** @param {bigint} part @param {bigint} whole */
const share = (part, whole) => (whole ? Number((part << 16n) / whole) / 65536 : 0);

export function showGraph() {
  if (state.status.counted) takeSample();
  const width = (canvas.width = canvas.clientWidth * devicePixelRatio);
  const height = (canvas.height = canvas.clientHeight * devicePixelRatio);
  if (!samples.length) return;
  const first = samples[0].generation;
  const span = samples[samples.length - 1].generation - first;
  const most = samples.reduce((top, { population }) => (population > top ? population : top), 0n);
  setText("graph-start", span ? `From ${count(first, 7)}` : "");
  setText("graph-peak", span ? `Peak ${count(most, 9)}` : "");
  const pen = penOf(canvas);
  pen.strokeStyle = pen.fillStyle = getComputedStyle(canvas).color;
  pen.lineWidth = 1.5 * devicePixelRatio;
  pen.lineJoin = "round";
  let y = 0;
  for (const { generation, population } of samples) {
    y = (height - pen.lineWidth) * (1 - (span ? 0.92 : 0.5) * share(population, most));
    pen.lineTo(width * share(generation - first, span), y);
  }
  pen.lineTo(width, y);
  pen.stroke();
  pen.lineTo(width, height);
  pen.lineTo(0, height);
  pen.globalAlpha = 0.13;
  pen.fill();
}
