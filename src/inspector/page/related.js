// The parts of an entity's panel that are about other entities: its prefab, and what points at it.

import { button, byId, count, make, onClick, setText, unscoped } from "./dom.js";
import { change } from "./edits.js";
import { Keyed, oneTabStop } from "./keyed.js";
import { linkView, showAll } from "./links.js";
import { place } from "./place.js";

/** @import { Detail, Incoming, Link, Override } from "./api.js" */

/** @param {Incoming} group */
function incomingView({ relation, children }) {
  const term = relation ? `(${relation.entity}, ${place.entity})` : place.entity;
  const title = make("h3");
  const list = make("div", "links");
  const all = button("link", "Show all", () =>
    showAll(children ? `(weft::ChildOf, ${place.entity})` : term),
  );
  const links = new Keyed(
    list,
    (/** @type {Link} */ link) => link.entity,
    () => {
      const view = linkView();
      view.element.tabIndex = -1;
      return view;
    },
    list,
  );
  oneTabStop(list, ".link");
  return {
    element: make("div", "component", make("div", "title", title, all), list),
    /** @param {Incoming} group */
    update(group) {
      const name = unscoped(relation?.name ?? relation?.entity ?? "");
      const what = children ? "Children" : relation ? `${name} from` : "A tag of";
      setText(title, `${what} (${count(group.count)}${group.atLeast ? " or more" : ""})`);
      all.hidden = group.count === group.links.length;
      links.show(group.links);
    },
  };
}

/** @param {Override} override */
function overrideView({ key, label, part }) {
  const text = make("span");
  const where = linkView();
  const [revert, apply] = ["Revert", "Apply"].map((verb) => {
    const element = button("edits", verb, () => {
      // A row that has the focus would stay.
      byId("instance").focus({ preventScroll: true });
      return change(verb.toLowerCase(), { entity: place.entity, key });
    });
    element.ariaLabel = `${verb} ${label}`;
    return element;
  });
  const words = make("div", "", where.element, make("strong", "", ` ${label} `), text);
  return {
    element: make("div", "override", words, revert ?? "", apply ?? ""),
    /** @param {Override} override */
    update({ kind, value, given }) {
      where.update(part.entity === place.entity ? undefined : part);
      setText(text, value || given ? `${value} (prefab: ${given})` : kind);
    },
  };
}

const incoming = new Keyed(
  byId("incoming"),
  (/** @type {Incoming} */ group) => group.relation?.entity ?? "",
  incomingView,
);
const overrides = new Keyed(
  byId("overrides"),
  (/** @type {Override} */ override) => override.key,
  overrideView,
  byId("overrides"),
);
const prefab = linkView();
const root = linkView();
byId("instance-of").append(" ", prefab.element);
byId("part-of").append("Part of ", root.element);
onClick(byId("revert-all"), () => change("revert", { entity: place.entity }));

/** @param {Detail} [detail] */
export function showRelated(detail) {
  const instance = detail?.instance;
  if (!detail) overrides.clear();
  const groups = detail?.incoming ?? [];
  incoming.show(groups.toSorted((a, b) => Number(b.children) - Number(a.children)));
  byId("instance").hidden = !instance;
  overrides.show(instance?.overrides ?? []);
  if (!instance) return;
  prefab.update(instance.prefab);
  root.update(instance.root);
  byId("part-of").hidden = instance.root.entity === place.entity;
  byId("revert-all").hidden = instance.count === 0;
  const more = instance.count - instance.overrides.length;
  const note = instance.count === 0 ? "No overrides." : more > 0 ? `And ${count(more)} more.` : "";
  setText(byId("overrides-note"), instance.problem || note);
}
