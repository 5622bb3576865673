// The selected entity, or the resources, with fields to edit.

import { look, Refusal } from "./api.js";
import { askUser } from "./dialog.js";
import { byId, make, notify, onClick, setText, symbolButton, unscoped } from "./dom.js";
import { askToSpawn, change, download } from "./edits.js";
import { fieldList } from "./fields.js";
import { Keyed } from "./keyed.js";
import { linkView } from "./links.js";
import { Pager } from "./pager.js";
import { follow, place } from "./place.js";
import { showRelated } from "./related.js";
import { reveal } from "./tree.js";

/** @import { Detail, Held, Link } from "./api.js" */

/** @type {Detail | undefined} */
let shown;

/** Undefined for the resources. */
const subject = () => (place.entity === "resources" ? undefined : place.entity);

/** @param {Held} held */
function heldView({ component, target, name: firstName, isEntity, ofPrefab }) {
  const owner = { entity: subject(), component, target };
  const [name, first, second] = [make("span"), linkView(), linkView()];
  const id = isEntity ? first.element : name;
  const title = make("h3", "", ...(target ? ["(", id, ", ", second.element, ")"] : [id]));
  const mark = make("span", "before");
  const remove = symbolButton("edits", "×", `Remove ${firstName}`, () => {
    byId("detail").focus({ preventScroll: true });
    return change("remove", owner);
  });
  remove.hidden = !owner.entity || Boolean(ofPrefab);
  const list = make("div");
  const note = make("div", "quiet");
  const fields = fieldList(list, owner, () =>
    owner.entity ? `${shown?.name}: ${unscoped(firstName)}` : unscoped(firstName),
  );
  return {
    element: make("div", "component", make("div", "title", title, mark, remove), list, note),
    /** @param {Held} held */
    update(held) {
      setText(name, held.name);
      first.update({ entity: component, name: held.name });
      if (target) second.update({ entity: target, name: held.targetName });
      setText(mark, held.change ?? "");
      fields.show(held.fields ?? []);
      const hidden = `${held.size} bytes. Describe it with WEFT_FIELDS to see them.`;
      setText(note, held.size > 0 && !held.fields && !ofPrefab ? hidden : "");
      for (const row of list.querySelectorAll(".field")) {
        row.classList.toggle("overridden", isOverridden(component, row.getAttribute("data-name")));
      }
    },
  };
}

/**
 * @param {string} component
 * @param {string | null} name
 */
function isOverridden(component, name) {
  return (shown?.instance?.overrides ?? []).some(
    ({ part, component: id, field }) =>
      part.entity === place.entity && id === component && name?.split("[")[0] === field,
  );
}

const ancestors = new Keyed(byId("ancestors"), (/** @type {Link} */ link) => link.entity, linkView);
const components = new Keyed(
  byId("components"),
  (/** @type {Held} */ held) => `${held.component} ${held.target}`,
  heldView,
  // A pair that came or went would push the buttons of the overrides about.
  byId("instance"),
);

/** @param {Detail} [detail] */
function show(detail) {
  shown = detail;
  if (!detail) components.clear();
  const isEntity = Boolean(detail && subject());
  byId("actions").hidden = !isEntity;
  for (const id of ["duplicate", "destroy", "save-tree", "reveal"]) {
    byId(id).hidden = Boolean(detail?.isType);
  }
  byId("prefab-actions").hidden = !detail?.isPrefab;
  byId("propagate").hidden = !detail?.hasInstances;
  ancestors.show((detail?.ancestors ?? []).map(({ id, name }) => ({ entity: id, name })).reverse());
  // The part about the prefab says the same in fewer words.
  components.show(detail?.rows.filter((held) => !(held.ofPrefab && detail.instance)) ?? []);
  showRelated(detail);
  const removed = detail?.removed ?? [];
  setText(
    byId("removed"),
    removed.length > 0 ? `Removed in this frame: ${removed.join(", ")}` : "",
  );
  if (!detail) return;
  setText(byId("detail-name"), detail.name);
  setText(byId("detail-note"), detail.rows.length === 0 ? "It holds nothing." : "");
}

/** @param {number} from */
const load = (from) => look("entity", { entity: subject(), from });
const pager = new Pager(load, (detail) => show(detail));
byId("components").before(pager.element);

export async function refreshDetail() {
  if (!place.entity) return;
  try {
    await pager.refresh();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    pager.element.hidden = true;
    if (byId("detail").contains(document.activeElement)) byId("detail").focus();
    show();
    setText(byId("detail-note"), error.message);
  }
}

follow("entity", () => {
  if (byId("detail").contains(document.activeElement)) byId("detail").focus();
  pager.reset();
  show();
  setText(byId("detail-name"), place.entity ? (subject() ?? "Resources") : "Nothing selected");
  setText(byId("detail-handle"), subject() ?? "");
  setText(byId("detail-note"), place.entity ? "" : "Pick an entity to see and edit it.");
});

/**
 * @param {string} id
 * @param {(entity: string, detail: Detail) => unknown} act
 */
const action = (id, act) => onClick(byId(id), () => shown && act(place.entity, shown));

action("add", (entity, { name }) =>
  askUser(
    `Add to ${name}`,
    "Add",
    [
      { label: "Component, tag or relation", offers: "type" },
      { label: "Target", hint: "only for a pair", offers: "entity" },
    ],
    ([component, target]) => change("add", { entity, component, target }),
  ),
);
action("rename", (entity, { rows }) => {
  const value = rows.find((held) => held.name === "weft::Name" && !held.target)?.fields?.[0]?.text;
  return askUser(`Rename ${entity}`, "Rename", [{ label: "Name", value, hint: "none" }], ([name]) =>
    change("rename", { entity, name }),
  );
});
action("move", (entity, { name }) =>
  askUser(
    `Move ${name}`,
    "Move",
    [{ label: "New parent", hint: "none, to make it a root", offers: "entity" }],
    ([parent]) => change("reparent", { entity, parent }),
  ),
);
action("add-child", askToSpawn);
action("duplicate", (entity) => change("duplicate", { entity }));
action("destroy", (entity) => change("destroy", { entity }));
action("instantiate", (entity) => change("instantiate", { entity }));
action("instantiate-linked", (entity) => change("instantiate", { entity, linked: true }));
action("propagate", async (entity) => {
  await change("propagate", { entity });
  notify("The linked instances are up to date.");
});
action("save-tree", (entity, { name }) => download(name, entity));
action("reveal", (entity, detail) => {
  if (detail.ancestors.length >= 64)
    throw new Error("It lies 64 levels down or more, which is too deep to reveal.");
  return reveal([...detail.ancestors.map(({ id }) => id).reverse(), entity]);
});
