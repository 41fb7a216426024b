// The first screen.
import { call, command } from "./api.js";
import { byId, make, showDialog } from "./dom.js";
import { EXAMPLES } from "./examples.js";
import { open } from "./files.js";
import { setSpeed } from "./speed.js";
import { state } from "./state.js";
import { complain } from "./toast.js";

const PREVIEW_SIDE = 112; // CSS pixels
let previewedTheme = "";

/** @param {string} rule @param {string} cells */
const rleOf = (rule, cells) => `#CXRLE Pos=0,0\nx = 0, y = 0, rule = ${rule}\n${cells}\n`;

/** @param {(typeof EXAMPLES)[number]} example */
async function start({ name, rule, cells, cell, rate, follow }) {
  await open(name, new Blob([rleOf(rule, cells)]), cell);
  state.following = follow ?? false;
  await setSpeed({ rate, exponent: 0, rising: false });
  await command("play");
}

/** @param {(typeof EXAMPLES)[number]} example */
function cardOf(example) {
  const picture = make("img");
  const density = Math.min(Math.ceil(devicePixelRatio), 4);
  const values = {
    size: PREVIEW_SIDE * density,
    generations: example.preview,
    light: state.theme === "light",
  };
  picture.alt = "";
  call("preview", values, rleOf(example.rule.split(":")[0], example.cells))
    .then(({ bytes }) => (picture.srcset = `${URL.createObjectURL(new Blob([bytes]))} ${density}x`))
    .catch(complain);
  const card = make("button", picture, make("strong", example.name), make("small", example.note));
  card.onclick = () => start(example).catch(complain);
  return card;
}

export function showWelcome() {
  if (previewedTheme !== state.theme) byId("examples").replaceChildren(...EXAMPLES.map(cardOf));
  previewedTheme = state.theme;
  showDialog("welcome");
}
