// What differs between the frame that the timeline is at and the one before.

import { look, Refusal } from "./api.js";
import { byId, count, find, make, onClick, setText } from "./dom.js";
import { cells, Keyed, oneTabStop } from "./keyed.js";
import { linkView } from "./links.js";
import { gather, Pager } from "./pager.js";
import { follow, go, place } from "./place.js";
import { refreshNow } from "./refresh.js";
import { scrub } from "./timeline.js";

/** @import { Changed } from "./api.js" */

const filter = find("changes-of", HTMLSelectElement);
const body = byId("changed");
/** A frame stays as it is, so its list is loaded once. */
let loaded = false;

/** @param {Changed} row */
function changedView({ of }) {
  const link = linkView();
  const resources = make("button", "link", "Resources");
  onClick(resources, () => go({ entity: "resources" }));
  const subject = of ? link.element : resources;
  subject.tabIndex = -1;
  const cell = make("td", "difference");
  const lines = cells(cell, "div");
  return {
    element: make("tr", "", make("td", "", subject), cell),
    /** @param {Changed} row */
    update(row) {
      link.update(row.of);
      const texts = row.changes.map(({ name, before, after }) =>
        before === undefined ? `${name}: ${after}` : `${name}: ${before} → ${after}`,
      );
      lines.show(
        row.kind === "changed" ? [...texts, ...(row.cut ? ["and more"] : [])] : [row.kind],
      );
    },
  };
}

const rows = new Keyed(body, (/** @type {Changed} */ row) => row.of?.entity ?? "", changedView);
const pager = new Pager(
  (from, wanted) => {
    const component = filter.value || undefined;
    return gather((next, found) => look("changes", { component, from: next, found }), from, wanted);
  },
  (reply) => rows.show(reply.rows),
  true,
);
byId("changes-table").before(pager.element);
oneTabStop(body, ".link");

async function listTypes() {
  const { types } = await look("types");
  const chosen = filter.value;
  const options = types
    .toSorted((a, b) => a.name.localeCompare(b.name))
    .map(({ name, entity }) => new Option(name, entity, false, entity === chosen));
  if (options.length + 1 !== filter.length)
    filter.replaceChildren(new Option("All", ""), ...options);
}

export async function refreshChanges() {
  if (loaded || place.frame === undefined) return;
  loaded = true;
  try {
    await Promise.all([listTypes(), pager.refresh()]);
  } catch (error) {
    loaded = error instanceof Refusal;
    if (!(error instanceof Refusal)) throw error;
    rows.clear();
    setText(byId("changes-note"), error.message);
  }
}

function start() {
  const { frame } = place;
  loaded = false;
  pager.reset();
  if (frame === undefined) rows.clear();
  setText(
    byId("changes-title"),
    frame === undefined ? "Changes" : `Changes in frame ${count(frame)}`,
  );
  setText(byId("changes-note"), frame === undefined ? "Pick a frame on the timeline below." : "");
  byId("newest").hidden = frame !== undefined;
  byId("changes-filter").hidden = frame === undefined;
}
follow("frame", start);
filter.addEventListener("change", () => {
  start();
  refreshNow();
});
onClick(byId("newest"), () => scrub(0));
