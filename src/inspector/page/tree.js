// The hierarchy, and the search that takes its place.

import { look, Refusal } from "./api.js";
import { attempt, button, byId, find, make, onClick, setText } from "./dom.js";
import { askToSpawn, change, download } from "./edits.js";
import { Keyed, oneTabStop } from "./keyed.js";
import { pickView } from "./links.js";
import { gather, Pager } from "./pager.js";
import { adjust, follow, go, place } from "./place.js";
import { canEdit } from "./status.js";

/** @import { Row, Rows } from "./api.js" */
/**
 * @typedef {{element: HTMLElement, pager: Pager<Rows>, clear(): void,
 *   reveal(chain: string[]): Promise<void>}} List
 */

const area = byId("tree");
const box = find("search", HTMLInputElement);
const dragType = "application/x-weft-entity";

/**
 * Makes an entity that is dropped on an element a child of `parent`; a root if that is empty.
 * @param {HTMLElement} element
 * @param {string} parent
 */
function acceptDrops(element, parent) {
  element.addEventListener("dragover", (event) => {
    if (!canEdit() || !event.dataTransfer?.types.includes(dragType)) return;
    event.preventDefault();
    element.classList.add("drop");
  });
  element.addEventListener("dragleave", () => element.classList.remove("drop"));
  element.addEventListener("drop", (event) => {
    event.preventDefault();
    element.classList.remove("drop");
    const entity = event.dataTransfer?.getData(dragType);
    if (entity !== parent) attempt(() => change("reparent", { entity, parent }));
  });
}

/**
 * @param {string} [parent] By default the roots, or what the search has found.
 * @returns {List}
 */
function listView(parent) {
  const list = make("div");
  const rows = new Keyed(list, (/** @type {Row} */ row) => row.id, nodeView, area);
  /** @type {Pager<Rows>} */
  const pager = new Pager(
    (from, wanted) => {
      const text = parent ? "" : place.search.trim();
      if (!text) return look("tree", { parent, from });
      return gather((next, found) => look("search", { text, from: next, found }), from, wanted);
    },
    async (reply) => {
      rows.show(reply.rows);
      // In turn, so that many open branches do not fill the program's queue.
      for (const node of [...rows.views.values()]) await node.refresh();
    },
    !parent,
  );
  return {
    element: make("div", parent ? "children" : "", pager.element, list),
    pager,
    clear: () => rows.clear(),
    async reveal([around, ...below]) {
      const reply = await look("tree", { parent, around });
      const shown = pager.jump(reply.from ?? 0, reply);
      const node = rows.views.get(around ?? "");
      if (!node) throw new Error("The tree does not have that entity where it was. Try again.");
      await Promise.all([node.reveal(below), shown]);
    },
  };
}

/** @param {Row} row */
function nodeView({ id }) {
  /** @type {List | undefined} */
  let children;
  const refresh = async () => {
    await children?.pager.refresh().catch((error) => {
      // A refusal means that the entity has just died. Its row goes at the next refresh.
      if (!(error instanceof Refusal)) throw error;
    });
  };
  /** @param {boolean} open */
  const setOpen = (open) => {
    if (children?.element.contains(document.activeElement)) pick.element.focus();
    children?.element.remove();
    children = open ? listView(id) : undefined;
    if (children) element.append(children.element);
    setText(toggle, open ? "▾" : "▸");
    toggle.ariaExpanded = String(open);
  };
  const toggle = button("toggle", "", () => {
    setOpen(!children);
    return refresh();
  });
  toggle.ariaLabel = `Children of ${id}`;
  toggle.tabIndex = -1;
  const pick = pickView(id);
  const line = make("div", "line", toggle, pick.element);
  const element = make("div", "node", line);
  setOpen(false);

  line.addEventListener("keydown", ({ key, altKey }) => {
    if (altKey || (key !== "ArrowRight" && key !== "ArrowLeft")) return;
    if (!toggle.disabled && (key === "ArrowRight") !== Boolean(children)) return toggle.click();
    const branch =
      key === "ArrowRight" ? children?.element : element.parentElement?.closest(".node");
    const next = branch?.querySelector(".pick");
    if (next instanceof HTMLElement) next.focus();
  });
  pick.element.draggable = true;
  line.addEventListener("dragstart", (event) => event.dataTransfer?.setData(dragType, id));
  acceptDrops(line, id);

  return {
    element,
    refresh,
    /** @param {string[]} below */
    async reveal(below) {
      if (below.length > 0 && !children) setOpen(true);
      // The focus also keeps the row in a list that is changing.
      pick.element.focus();
      if (below.length > 0) return children?.reveal(below);
      pick.element.scrollIntoView({ block: "center" });
    },
    /** @param {Row} row */
    update(row) {
      pick.update(row, place.search.trim() && row.place ? `in ${row.place}` : row.summary);
      toggle.disabled = !row.hasChildren;
      if (!row.hasChildren && children) setOpen(false);
    },
  };
}

const top = listView();
area.append(top.element);
oneTabStop(area, ".pick");
acceptDrops(byId("tree-title"), "");

/** Set while reveal() is turning pages, which a refresh would turn back. */
let revealing = false;

export const refreshTree = () => revealing || top.pager.refresh();

/**
 * Opens the tree down to an entity, and gives its row the focus.
 * @param {string[]} chain The entity's root, and so on down to itself.
 */
export async function reveal(chain) {
  revealing = true;
  go({ view: "world", search: "" });
  await top.reveal(chain).finally(() => {
    revealing = false;
  });
}

follow("search", () => {
  if (box.value !== place.search) box.value = place.search;
  top.pager.reset();
  top.clear();
});
box.addEventListener("input", () => adjust({ search: box.value }));
onClick(byId("spawn"), askToSpawn);
onClick(byId("prefabs"), () => go({ query: "weft::Prefab" }));
onClick(byId("resources"), () => go({ entity: "resources" }));
onClick(byId("download"), () => download("world"));
