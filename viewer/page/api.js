// Calls to the server. Its headers describe each command.
import { state, tell } from "./state.js";

/** @typedef {Record<string, string | number | bigint | boolean | undefined>} Arguments */

/** The server could not be reached. */
export class Offline extends Error {}

/**
 * Arguments that are false or undefined are left out.
 * @param {string} name
 * @param {Arguments} values
 * @param {BodyInit} [body]
 */
export async function call(name, values = {}, body) {
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(values))
    if (value !== undefined && value !== false) query.set(key, String(value));
  let response, bytes;
  try {
    response = await fetch(`${name}?${query}`, { method: "POST", body });
    bytes = new Uint8Array(await response.arrayBuffer());
  } catch {
    throw new Offline("vivace is not answering, so that was not done");
  }
  const decoder = new TextDecoder();
  if (!response.ok) throw new Error(decoder.decode(bytes));
  const end = bytes.indexOf(10);
  return { ...JSON.parse(decoder.decode(bytes.subarray(0, end))), bytes: bytes.subarray(end + 1) };
}

/** @type {Promise<unknown>} */
let last = Promise.resolve();

/**
 * Does a task that changes the pattern, after all earlier ones.
 * @template T
 * @param {() => Promise<T>} task
 */
export function inTurn(task) {
  const done = last.then(task).finally(() => tell("stale"));
  last = done.catch(() => {}); // whoever asked for the task reports its failure
  return done;
}

/** @type {typeof call} */
export const command = (name, values, body) => inTurn(() => call(name, values, body));

/**
 * Shows that something long is going on, with a way to cancel it.
 * @template T
 * @param {string} label
 * @param {() => Promise<T>} task
 */
export async function job(label, task) {
  state.jobs.push(label);
  tell("change");
  try {
    await last;
    return await task();
  } finally {
    state.jobs.splice(state.jobs.indexOf(label), 1);
    tell("change");
  }
}
