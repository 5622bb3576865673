// What the page is looking at. It is kept in the address, so Back, Forward and reload restore it.

/**
 * @typedef {object} Place
 * @property {string} view The tab.
 * @property {string} entity A handle, "resources", or nothing.
 * @property {string} query
 * @property {string} search
 * @property {number | undefined} frame A frame of the history; undefined for the present.
 */

const views = ["world", "graph", "changes", "systems", "memory"];

/** @returns {Place} */
function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const frame = given.get("frame") ?? "";
  return {
    view: views.find((view) => view === given.get("view")) ?? "world",
    entity: given.get("entity") ?? "",
    query: given.get("query") ?? "",
    search: given.get("search") ?? "",
    frame: /^\d{1,15}$/.test(frame) ? Number(frame) : undefined,
  };
}

export const place = readAddress();
/** @type {[key: keyof Place, listener: () => void][]} */
const listeners = [];
/** Set while the address lags behind. Browsers limit how often it may be replaced. */
let pending = 0;

/**
 * Calls the listener now, and after each change to that part of the place.
 * @param {keyof Place} key
 * @param {() => void} listener
 */
export function follow(key, listener) {
  listeners.push([key, listener]);
  listener();
}

function address() {
  const parts = new URLSearchParams();
  for (const [key, value] of Object.entries(place)) {
    if (value !== undefined && value !== "") parts.set(key, String(value));
  }
  return `#${parts}`;
}

/** @param {Partial<Place>} changes */
function moveTo(changes) {
  const before = { ...place };
  Object.assign(place, changes);
  for (const [key, listener] of listeners) {
    if (before[key] !== place[key]) listener();
  }
}

/**
 * Moves on in a way that Back undoes.
 * @param {Partial<Place>} changes
 */
export function go(changes) {
  const before = address();
  history.replaceState(null, "", before);
  moveTo(changes);
  if (address() !== before) history.pushState(null, "", address());
}

/**
 * Changes the place without a step for Back, as typing and scrubbing do.
 * @param {Partial<Place>} changes
 */
export function adjust(changes) {
  moveTo(changes);
  if (pending !== 0) return;
  history.replaceState(null, "", address());
  pending = window.setTimeout(() => {
    pending = 0;
    history.replaceState(null, "", address());
  }, 100);
}

window.addEventListener("popstate", () => moveTo(readAddress()));
