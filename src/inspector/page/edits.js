// Sends the user's changes, and undoes them.

import { order, post } from "./api.js";
import { askUser } from "./dialog.js";
import { attempt, byId, make, notify, onClick } from "./dom.js";
import { go, place } from "./place.js";
import { refreshNow } from "./refresh.js";
import { canEdit } from "./status.js";

/** @import { Outcome } from "./api.js" */

/**
 * Makes a change, after asking if it could not be undone, and selects any entity that it makes.
 * @param {string} action
 * @param {object} [request]
 * @returns {Promise<Outcome>}
 */
export async function change(action, request = {}) {
  /** @type {Outcome} */
  let outcome = await order(action, { ...request, frame: place.frame }).finally(refreshNow);
  if (outcome.confirm) {
    await askUser(outcome.confirm, "Go on", [], async () => {
      outcome = await change(action, { ...request, force: true });
    });
    return outcome;
  }
  notify(outcome.note ?? "");
  if (outcome.entity) go({ entity: outcome.entity });
  return outcome;
}

/** @param {"undo" | "redo"} action */
async function step(action) {
  const { label } = await change(action);
  notify(`${action === "undo" ? "Undone" : "Redone"}: ${label}`);
}
onClick(byId("undo"), () => step("undo"));
onClick(byId("redo"), () => step("redo"));

window.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== "z" && key !== "y")) return;
  // A box that is being typed in has an undo of its own.
  const typing = "dialog *, #query, #search, .draft";
  if (!canEdit() || (event.target instanceof Element && event.target.matches(typing))) return;
  event.preventDefault();
  attempt(() => step(key === "y" || event.shiftKey ? "redo" : "undo"));
});

/**
 * @param {string} name
 * @param {string} [entity] The root of the tree to write; by default the whole world.
 */
export async function download(name, entity) {
  notify("Writing the scene...");
  const scene = await (await post("scene", { entity, frame: place.frame })).blob();
  const link = make("a");
  link.href = URL.createObjectURL(scene);
  link.download = `${name}.json`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  notify(`Downloaded ${link.download}.`);
}

/** @param {string} [parent] */
export function askToSpawn(parent) {
  const title = parent ? "Spawn a child" : "Spawn an entity";
  return askUser(title, "Spawn", [{ label: "Name", hint: "optional" }], ([name]) =>
    change("spawn", { name, parent }),
  );
}
