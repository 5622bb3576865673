// Keeps the visible panels up to date, and says when the program does not answer.

import { isStalled, messageOf } from "./api.js";
import { byId, setText } from "./dom.js";
import { letRowsMove } from "./keyed.js";
import { place } from "./place.js";

const restMilliseconds = 250;
const stalled =
  "The program has stopped answering. It may be at a breakpoint. The page shows what it last said, " +
  "and changes nothing until it runs again.";

/** @type {(() => void)[]} */
const wakers = [];
/**
 * Why a panel's last refresh failed.
 * @type {Map<unknown, string>}
 */
const troubles = new Map();

function showTrouble() {
  const message = isStalled() ? stalled : (troubles.values().next().value ?? "");
  setText(byId("trouble"), message);
  byId("trouble").hidden = message === "";
}
setInterval(showTrouble, restMilliseconds);

/**
 * Gives a panel a loop of its own, so that a long search holds up no other. The loop rests after
 * each reply, so a slow program is asked less often.
 * @param {() => unknown} refresh
 * @param {string[]} [views] The tabs that have the panel; by default all.
 */
export async function keepFresh(refresh, views) {
  let wake = () => {};
  wakers.push(() => wake());
  for (;;) {
    /** @type {Promise<void>} */
    const woken = new Promise((resolve) => {
      wake = resolve;
    });
    try {
      if (!document.hidden && (views?.includes(place.view) ?? true)) await refresh();
      troubles.delete(refresh);
    } catch (error) {
      troubles.set(refresh, messageOf(error));
    }
    await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, restMilliseconds))]);
  }
}

/** Ends the panels' rests. */
export function wakePanels() {
  for (const wake of wakers) wake();
}

/** Shows the result of what the user has done, also under the pointer. */
export function refreshNow() {
  letRowsMove();
  wakePanels();
}
