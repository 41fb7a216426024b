// Messages at the foot of the page.
import { byId } from "./dom.js";

let timer = 0;

export function dismiss() {
  byId("toast").hidden = true;
}

/** @param {string} text */
export function say(text, isError = false) {
  const toast = byId("toast");
  // The server's messages start in lower case, or with a file's name.
  toast.textContent = text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  toast.classList.toggle("error", isError);
  toast.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(dismiss, isError ? 12000 : 3500);
}

/** @param {unknown} error */
export function complain(error) {
  const text = error instanceof Error ? error.message : String(error);
  if (text === "interrupted") say("Cancelled");
  else say(text, true);
}
