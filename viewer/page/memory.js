// What outlives a reload on the page's side: the view in this tab, and the theme.
import { camera } from "./camera.js";
import { rectOf, state, tell } from "./state.js";

const VIEW = `view${location.pathname}`;

/** @param {string} theme */
function useTheme(theme) {
  document.documentElement.dataset.theme = state.theme = theme;
}

export function switchTheme() {
  useTheme(state.theme === "dark" ? "light" : "dark");
  localStorage.setItem("theme", state.theme);
  tell("about");
}

function rememberView() {
  const { tool, ink, following, lines, selection } = state;
  const view = { camera, selection, choices: { tool, ink, following, lines } };
  sessionStorage.setItem(
    VIEW,
    JSON.stringify(view, (_, value) => (typeof value === "bigint" ? String(value) : value)),
  );
}

/** Returns whether there was a view to go back to. */
export function recall() {
  useTheme(
    localStorage.getItem("theme") ??
      (matchMedia("(prefers-color-scheme: light)").matches ? "light" : "dark"),
  );
  addEventListener("pagehide", rememberView);
  const view = JSON.parse(sessionStorage.getItem(VIEW) ?? "null");
  if (!view) return false;
  Object.assign(camera, {
    x: BigInt(view.camera.x),
    y: BigInt(view.camera.y),
    zoom: view.camera.zoom,
  });
  Object.assign(state, view.choices, { selection: view.selection && rectOf(view.selection) });
  return true;
}
