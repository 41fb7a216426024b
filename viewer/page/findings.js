// The answers to Identify and Settle.
import { call, command, job } from "./api.js";
import { byId, make, setText } from "./dom.js";
import { count } from "./format.js";
import { state } from "./state.js";
import { complain } from "./toast.js";

export function hideFindings() {
  byId("findings").hidden = true;
}

/**
 * Rows without a value are left out.
 * @param {string} title @param {string} note @param {[string, string | 0 | undefined][]} rows
 */
function show(title, note, rows) {
  setText("findings-title", title);
  setText("findings-note", note);
  byId("findings-list").replaceChildren(
    ...rows
      .filter(([, value]) => value)
      .map(([term, value]) => make("div", make("dt", term), make("dd", String(value)))),
  );
  byId("findings-go").hidden = true;
  byId("findings").hidden = false;
}

/** @param {string} name @param {string} label */
async function ask(name, label) {
  hideFindings();
  const subject = state.selection ? "The selection" : "The pattern";
  const answer = await job(label, () => call(name, { ...state.selection }));
  return { ...answer, subject: `${subject} at generation ${count(answer.from)}` };
}

export async function identify() {
  const { identity: it, subject } = await ask("identify", "Identifying");
  const population =
    it.least === it.most ? count(it.most) : `${count(it.least)} to ${count(it.most)}`;
  show(it.name ?? it.kind, it.reason ?? subject, [
    ["Kind", it.name && it.kind],
    ["After", it.onset && `${count(it.onset)} generations`],
    ["Period", it.period && count(it.period)],
    ["Speed", it.speed],
    ["Growth", it.growth && `${count(it.growth)} cells a period`],
    ["Cells", it.most && population],
    ["Heat", it.heat && it.heat.toFixed(1)],
    ["apgcode", it.apgcode],
    ["Rules", it.minRule && `${it.minRule} to ${it.maxRule}`],
  ]);
}

export async function settle() {
  const { settlement: end, subject, from } = await ask("settle", "Settling");
  /** @type {{name?: string, apgcode: string, count: number}[]} */
  const objects = end.objects;
  const to = BigInt(from) + BigInt(end.lifespan);
  show(end.settled ? `Settles at ${count(to)}` : "Not settled", end.reason ?? subject, [
    ["Generations needed", end.settled ? count(end.lifespan) : undefined],
    [end.settled ? "Final population" : "Population by then", count(end.population)],
    ...objects.map(
      (each) =>
        /** @type {[string, string]} */ ([each.name ?? each.apgcode, `× ${count(each.count)}`]),
    ),
  ]);
  byId("findings-go").hidden = !end.settled || !end.lifespan;
  byId("findings-go").onclick = () => command("go", { to }).catch(complain);
}
