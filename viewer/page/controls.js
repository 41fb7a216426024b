// Binds the actions to buttons and keys, and lists the keys.
import { ACTIONS, arrow, GROUPS } from "./actions.js";
import { byId, closeDialogs, icon, isTyping, make } from "./dom.js";
import { hideFindings } from "./findings.js";
import { chooseInk } from "./panel.js";
import { state, tell } from "./state.js";
import { complain } from "./toast.js";

/** @type {Record<string, string>} */
const SYNONYMS = { " ": "Space", "=": "+", Backspace: "Delete", "Ctrl Shift Z": "Ctrl Y" };

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Keys that are no action of their own. @type {Record<string, {label: string, key: string}[]>} */
const OTHER_KEYS = {
  View: [{ label: "Pan", key: "Arrows" }],
  Edit: [
    { label: "Move the cursor", key: "Shift Arrows" },
    { label: "Choose a state", key: "1–9" },
  ],
  Selection: [
    { label: "Paste", key: "Ctrl V" },
    { label: "Move", key: "Shift Arrows" },
  ],
};

const buttons = [...document.querySelectorAll("button")].flatMap((button) =>
  button.dataset.action ? [{ button, name: button.dataset.action }] : [],
);

/** @param {() => unknown} task */
async function perform(task) {
  try {
    await task();
  } catch (error) {
    complain(error);
  }
  tell("stale");
}

/** @param {KeyboardEvent} event */
function nameOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const plain = key.length === 1 ? key.toUpperCase() : key;
  // AltGr, which some layouts need for brackets, can show as both Ctrl and Alt.
  const name = (ctrlKey || metaKey) && !altKey ? `Ctrl ${shiftKey ? "Shift " : ""}${plain}` : plain;
  return SYNONYMS[name] ?? name;
}

/** Whether the browser should have the key. @param {KeyboardEvent} event @param {string} name */
function isForBrowser(event, name) {
  if (isTyping(event) || (event.altKey && /^(\w|Arrow\w+)$/.test(event.key))) return true;
  if (document.querySelector("dialog[open]")) return !["?", "Ctrl O"].includes(name);
  if (name === "Ctrl C") return !getSelection()?.isCollapsed;
  if (event.target instanceof HTMLInputElement) return name in ARROWS;
  return event.target instanceof HTMLButtonElement && ["Space", "Enter"].includes(name);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const name = nameOf(event);
  if (isForBrowser(event, name)) return;
  const action = Object.values(ACTIONS).find(({ key }) => key === name);
  if (action) perform(action.run);
  else if (name in ARROWS) perform(() => arrow(...ARROWS[name], event.shiftKey));
  else if (/^[1-9]$/.test(name)) chooseInk(Number(name));
  else return;
  event.preventDefault();
}

function listKeys() {
  for (const [heading, actions] of Object.entries(GROUPS)) {
    const rows = [...Object.values(actions), ...(OTHER_KEYS[heading] ?? [])].flatMap(
      ({ label, key }) =>
        key
          ? [make("p", label, make("span", ...key.split(" ").map((part) => make("kbd", part))))]
          : [],
    );
    byId("keys").append(make("section", make("h3", heading), ...rows));
  }
}

export function showControls() {
  for (const { button, name } of buttons) {
    const { enabled, pressed } = ACTIONS[name];
    button.disabled = enabled?.() === false;
    if (pressed) button.ariaPressed = String(pressed());
    const picture = `icons.svg#${state.status.playing || state.status.goal ? "pause" : "play"}`;
    const use = name === "play" ? button.querySelector("use") : null;
    if (use && use.getAttribute("href") !== picture) use.setAttribute("href", picture);
  }
}

export function setUpControls() {
  for (const { button, name } of buttons) {
    const { label, key, run } = ACTIONS[name];
    if (!button.textContent) button.ariaLabel = label;
    if (!button.textContent || button.firstElementChild) button.prepend(icon(name));
    button.title = key ? `${label} (${key.replace(" ", "+")})` : label;
    button.addEventListener("click", ({ detail }) => {
      if (detail > 0) byId("world").focus(); // after a click, Space should play and not click again
      perform(run);
    });
  }
  for (const dialog of document.querySelectorAll("dialog"))
    dialog.addEventListener("click", ({ target, offsetX: x, offsetY: y }) => {
      const beside =
        target === dialog && (x < 0 || y < 0 || x > dialog.offsetWidth || y > dialog.offsetHeight);
      if (beside || (target instanceof Element && target.matches("[data-closes]"))) closeDialogs();
    });
  byId("findings-close").addEventListener("click", hideFindings);
  addEventListener("keydown", onKey);
  listKeys();
}
