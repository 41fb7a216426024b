// The figures and fields around the world.
import { command } from "./api.js";
import { camera } from "./camera.js";
import { byId, find, make, setText } from "./dom.js";
import { count, css, raised } from "./format.js";
import { stateAt } from "./sheet.js";
import { on, palette, state, tell } from "./state.js";
import { complain, dismiss } from "./toast.js";

const generationField = find("generation", HTMLInputElement);
const ruleField = find("rule", HTMLInputElement);

/** Where the current measure of the rate began. */
let mark = { time: 0, generation: 0n };

function showRate() {
  const now = { time: performance.now(), generation: BigInt(state.status.generation) };
  const running = state.status.playing || state.status.goal;
  if (!running || !mark.time || now.generation < mark.generation) {
    setText("rate", running ? "" : "Paused");
    mark = { ...now, time: running ? now.time : 0 };
  } else if (now.time > mark.time + 700 && now.generation > mark.generation) {
    const elapsed = BigInt(Math.round(now.time - mark.time));
    setText(
      "rate",
      `${count(((now.generation - mark.generation) * 1000n + elapsed / 2n) / elapsed, 9)} gen/s`,
    );
    mark = now;
  }
}

function scaleText() {
  const zoom = camera.zoom - Math.log2(devicePixelRatio);
  const ratio = 2 ** Math.abs(zoom);
  const rounded = ratio < 10 ? Number(ratio.toFixed(1)) : Math.round(ratio);
  return zoom >= 0
    ? `${rounded}:1`
    : zoom > -13
      ? `1:${rounded}`
      : `1:2${raised(Math.round(-zoom))}`;
}

function placeText() {
  const { cursor } = state;
  if (!cursor) return "";
  const value = palette()?.states.length === 2 ? 0 : stateAt(cursor);
  return `x ${count(cursor.x)} · y ${count(cursor.y)}${value ? ` · state ${value}` : ""}`;
}

export function showPanel() {
  const { status, selection } = state;
  if (document.activeElement !== generationField) generationField.value = count(status.generation);
  if (document.activeElement !== ruleField) ruleField.value = state.about.rule;
  setText("population", count(status.population));
  byId("population").title = status.population;
  setText("engine", `Engine: ${status.engine}`);
  showRate();
  setText("scale", scaleText());
  setText("place", placeText());
  byId("selection").hidden = !selection;
  if (selection)
    setText("selection-size", `${count(selection.width, 9)} by ${count(selection.height, 9)}`);
  const busy = state.jobs[0] ?? (status.goal && `Going to ${count(status.goal, 9)}`);
  byId("busy").hidden = !busy;
  setText("busy-text", busy ?? "");
  for (const [index, button] of [...byId("states").children].entries())
    button.ariaPressed = String(index + 1 === state.ink);
}

/** @param {number} ink */
export function chooseInk(ink) {
  if (ink >= (palette()?.states.length ?? 2)) return;
  state.ink = ink;
  state.tool = "draw";
  tell("change");
}

function showAbout() {
  const { name, comments } = state.about;
  const title = name || "Untitled";
  setText("name", title);
  document.title = `${title} – vivace`;
  setText("notes-title", title);
  setText("notes-text", comments.replace(/^#[A-Za-z] ?/gm, "") || "This pattern has no comments.");
  const colours = palette()?.states ?? [];
  if (state.ink >= colours.length) state.ink = 1;
  byId("states").hidden = colours.length <= 2;
  byId("states").replaceChildren(
    ...colours.slice(1).map((colour, index) => {
      const button = make("button", String(index + 1));
      const brightness = 3 * (colour >> 16) + 6 * ((colour >> 8) & 255) + (colour & 255);
      Object.assign(button.style, {
        background: css(colour),
        color: brightness > 1300 ? "#000" : "#fff",
      });
      button.title = `Draw state ${index + 1}`;
      button.onclick = () => chooseInk(index + 1);
      return button;
    }),
  );
}

/**
 * Enter submits a field. What was typed comes back if it is refused.
 * @param {HTMLInputElement} field
 * @param {(text: string) => Promise<unknown>} submit
 */
function watchField(field, submit) {
  const leave = () => byId("world").focus();
  field.addEventListener("blur", () => tell("change"));
  field.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") leave();
    const text = field.value.trim();
    if (key !== "Enter" || !text) return;
    leave();
    submit(text).then(dismiss, (error) => {
      field.focus();
      field.value = text;
      complain(error);
    });
  });
}

export function setUpPanel() {
  on("about", showAbout);
  watchField(ruleField, (rule) => command("rule", { rule }));
  watchField(generationField, (to) => command("go", { to }));
  generationField.addEventListener("focus", () => {
    generationField.value = state.status.generation;
    generationField.select();
  });
}
