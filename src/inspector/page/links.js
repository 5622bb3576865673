// The buttons that lead to entities. Each shows the handle, as names need not be unique.

import { button, make, setText } from "./dom.js";
import { follow, go, place } from "./place.js";

/** @import { Entity, Link } from "./api.js" */

follow("entity", () => {
  for (const pick of document.querySelectorAll(".pick")) {
    pick.ariaCurrent = String(pick.getAttribute("data-id") === place.entity);
  }
});

/**
 * The button that stands for an entity in a list.
 * @param {string} id
 */
export function pickView(id) {
  const name = make("span", "name");
  const summary = make("span", "summary");
  const element = button("pick", "", () => go({ entity: id }));
  element.dataset.id = id;
  element.tabIndex = -1;
  element.ariaCurrent = String(place.entity === id);
  element.append(name, make("span", "handle", id), summary);
  return {
    element,
    /**
     * @param {Entity} row
     * @param {string} [note]
     */
    update(row, note = row.summary) {
      setText(name, row.name ?? "");
      setText(summary, note);
      element.title = [row.name, id, row.place && `in ${row.place}`, row.summary]
        .filter(Boolean)
        .join("\n");
    },
  };
}

/** An entity in running text. Without one it is hidden. */
export function linkView() {
  let entity = "";
  const name = make("span");
  const handle = make("span", "handle");
  const element = button("link", "", () => go({ entity }));
  element.append(name, handle);
  return {
    element,
    /** @param {Link} [link] */
    update(link) {
      element.hidden = !link;
      entity = link?.entity ?? "";
      setText(name, link?.name && link.name !== entity ? `${link.name} ` : "");
      setText(handle, entity);
    },
  };
}

/**
 * Shows all that have a pair or a tag, hidden ones too, as a query.
 * @param {string} term
 */
export function showAll(term) {
  go({ view: "world", query: `${term}, ?weft::Disabled, ?weft::Prefab` });
}

/**
 * A name as the text of a query must have it.
 * @param {string} name
 */
export function spell(name) {
  return /^[\w:/.\-\P{ASCII}]+$/u.test(name) ? name : `"${name.replace(/["\\]/g, "\\$&")}"`;
}
