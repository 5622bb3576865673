// The header: whether the program runs, and the buttons that pause and step it.

import { ask, order } from "./api.js";
import { byId, count, enable, onClick, setText } from "./dom.js";
import { adjust, follow, place } from "./place.js";
import { refreshNow } from "./refresh.js";

/** @import { Status } from "./api.js" */

/** @type {Status} */
export const status = { entities: 0, clock: 0, editable: false, paused: false, frame: 0 };
/** Counts the commands, since a status that was asked for before one may arrive after it. */
let commands = 0;

export const canEdit = () => status.editable && place.frame === undefined;

function showStatus() {
  const frame = `${status.paused ? "paused after frame" : "frame"} ${count(status.frame)}`;
  setText(byId("status"), `${count(status.entities)} entities, ${frame}`);
  setText(byId("pause"), status.paused ? "Resume" : "Pause");
  for (const [id, verb, label] of [
    ["undo", "Undo", status.undo],
    ["redo", "Redo", status.redo],
  ]) {
    const element = byId(id ?? "");
    enable(element, label !== undefined && canEdit());
    element.title = label === undefined ? "" : `${verb}: ${label}`;
  }
  document.body.classList.toggle("looks-only", !status.editable);
  document.body.classList.toggle("past", place.frame !== undefined);
  document.body.classList.toggle("no-history", !status.history);
}

/** @param {Status} fresh */
function take(fresh) {
  Object.assign(status, { undo: undefined, redo: undefined }, fresh);
  const { count: held, last } = status.history ?? { count: 0, last: 0 };
  const { frame } = place;
  if (frame !== undefined && (!status.paused || frame > last || frame <= last - held)) {
    adjust({ frame: undefined });
  }
  showStatus();
}

export async function refreshStatus() {
  const before = commands;
  const fresh = await ask("status");
  if (before === commands) take(fresh);
}

/**
 * Sends a request whose reply is the status.
 * @param {"control" | "rewind"} action
 * @param {object} request
 */
export async function command(action, request) {
  /** @type {Status} */
  const fresh = await order(action, request);
  commands++;
  take(fresh);
  refreshNow();
}

/** @param {string} name */
function control(name) {
  adjust({ frame: undefined });
  return command("control", { command: name });
}
onClick(byId("pause"), () => control(status.paused ? "resume" : "pause"));
onClick(byId("step"), () => control("step"));
follow("frame", showStatus);
