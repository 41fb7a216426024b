// Opening and saving, by dialog, by dropping and through the clipboard.
import { call, command, job } from "./api.js";
import { fit } from "./camera.js";
import { byId, closeDialogs, find, isTyping, make, setText, showDialog } from "./dom.js";
import { caughtUp } from "./feed.js";
import { hideFindings } from "./findings.js";
import { clearGraph } from "./graph.js";
import { paste, select } from "./selection.js";
import { rectOf, state } from "./state.js";
import { complain, dismiss, say } from "./toast.js";

const LARGEST_UPLOAD = 64 << 20;
const FORMATS = [
  ["rle", "RLE", "The usual choice"],
  ["mc", "Macrocell", "For huge patterns"],
  ["cells", "Plaintext", "A picture in text"],
  ["lif", "Life 1.06", "A list of cells"],
  ["png", "PNG", "A picture"],
  ["gif", "GIF", "An animation"],
];

const chooser = find("chooser", HTMLInputElement);

/** Shows the whole of a small grid, and otherwise the pattern. @param {number} [largest] */
export async function fitPattern(largest) {
  const { bounds } = await command("bounds");
  const { grid } = state.about;
  if (grid?.width && grid.height && grid.width + grid.height <= 4096n) fit(grid, largest);
  else fit(rectOf(bounds ?? { x: 0, y: 0, width: 1, height: 1 }), largest);
}

/** @param {string} name @param {Blob} content @param {number} [largest] */
export async function open(name, content, largest) {
  closeDialogs();
  if (content.size > LARGEST_UPLOAD)
    throw new Error("The viewer takes at most 64 MiB. Open a larger file with: vivace view FILE");
  const { unsaved } = await job("Opening", () => command("open", { name }, content));
  if (unsaved) say("The last pattern had unsaved edits. Undo brings it back.");
  else dismiss();
  select();
  hideFindings();
  state.following = false;
  await caughtUp();
  clearGraph();
  await fitPattern(largest);
}

export const chooseFile = () => chooser.click();

/** Starts afresh under the same rule. */
export async function startBlank() {
  closeDialogs();
  state.tool = "draw";
  if (state.status.population !== "0")
    await open("", new Blob([`x = 0, y = 0, rule = ${state.about.rule}\n!`]));
}

/** @param {string} extension */
async function save(extension) {
  const isPicture = ["png", "gif"].includes(extension);
  const gzip = find("gzip", HTMLInputElement).checked && !isPicture;
  const format = gzip ? `${extension}.gz` : extension;
  closeDialogs();
  const values = { ...state.selection, format, light: state.theme === "light" };
  const { bytes, edits } = await job("Saving", () => call("save", values));
  const link = make("a");
  link.download = `${state.about.name.replace(/(\.\w{1,5})?(\.gz)?$/, "") || "pattern"}.${format}`;
  link.href = URL.createObjectURL(new Blob([bytes]));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  if (!isPicture && !values.width) await call("saved", { edits });
}

export function offerFormats() {
  setText(
    "saving-what",
    state.selection ? "Only the selection is saved." : "The whole pattern, as it is now.",
  );
  showDialog("saving");
}

/** In an empty universe, a paste brings its rule and comments too. @param {string} text */
function pasteText(text) {
  const replaces = state.status.population === "0" && /rule\s*=|^\[M2]/m.test(text);
  return replaces ? open("clipboard", new Blob([text])) : paste(text);
}

export async function pasteClipboard() {
  await pasteText(await navigator.clipboard.readText());
}

/** @param {ClipboardEvent} event */
function onPaste(event) {
  const [file] = event.clipboardData?.files ?? [];
  const text = event.clipboardData?.getData("text/plain");
  if (isTyping(event) || !(text || file)) return;
  closeDialogs();
  (text ? pasteText(text) : open(file.name, file)).catch(complain);
}

function watchDrops() {
  addEventListener("dragover", (event) => {
    event.preventDefault();
    byId("drop").hidden = false;
  });
  addEventListener("dragleave", () => (byId("drop").hidden = true));
  addEventListener("drop", (event) => {
    event.preventDefault();
    byId("drop").hidden = true;
    const [file] = event.dataTransfer?.files ?? [];
    open(
      file?.name ?? "dropped",
      file ?? new Blob([event.dataTransfer?.getData("text/plain") ?? ""]),
    ).catch(complain);
  });
}

export function setUpFiles() {
  for (const [extension, name, use] of FORMATS) {
    const button = make("button", make("strong", name), make("small", `${use} · .${extension}`));
    button.onclick = () => save(extension).catch(complain);
    byId("formats").append(button);
  }
  chooser.addEventListener("change", () => {
    const [file] = chooser.files ?? [];
    if (file) open(file.name, file).catch(complain);
    chooser.value = "";
  });
  addEventListener("paste", onPaste);
  watchDrops();
}
