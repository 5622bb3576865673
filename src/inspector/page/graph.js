// The relations around the selected entity. What points at it stands to its left, and what it points
// at to its right.

import { look, Refusal } from "./api.js";
import { button, byId, colour, count, setText, svg, unscoped } from "./dom.js";
import { isPointedAt, Keyed, oneTabStop } from "./keyed.js";
import { pickView, showAll } from "./links.js";
import { place } from "./place.js";

/** @import { Edge, Entity, Replies } from "./api.js" */
/**
 * @typedef {{key: string, column: number, x: number, y: number, entity?: Entity,
 *   edge?: Edge}} Box It stands for an entity, or for the links of an edge that are left out.
 */

const [boxWidth, boxHeight, leastGap, rowHeight] = [112, 40, 60, 50];
/** How far a curve between two boxes of one column stands out. */
const sideBend = 32;
const area = byId("graph-area");
/** @type {Map<string, string>} */
const colours = new Map();
let drawn = "";
let centre = "";

/** @param {Box} box */
function boxView({ entity, edge }) {
  const pick = entity && pickView(entity.id);
  const term = edge?.to
    ? `(${edge.relation}, ${edge.to})`
    : `${edge?.relation}(${edge?.from}, $to)`;
  const element = pick?.element ?? button("rest", "", () => showAll(term));
  element.classList.add("box");
  element.tabIndex = -1;
  return {
    element,
    /** @param {Box} box */
    update(box) {
      element.style.left = `${box.x}px`;
      element.style.top = `${box.y}px`;
      if (box.entity) return pick?.update(box.entity);
      setText(element, `${box.edge?.atLeast ? "over " : ""}${count(box.edge?.count ?? 0)} more`);
    },
  };
}
const boxes = new Keyed(byId("graph-boxes"), (/** @type {Box} */ box) => box.key, boxView);
oneTabStop(byId("graph-boxes"), ".box");

/**
 * Gives each box a place, near the one that it hangs on, and each edge both its ends.
 * @param {Replies["graph"]} graph
 */
function layOut({ nodes, edges }) {
  const entities = new Map(nodes.map((node) => [node.id, node]));
  /** @type {Map<string, Box>} */
  const all = new Map();
  /** @param {string} [id] */
  const add = (id) => {
    const entity = entities.get(id ?? "");
    if (!entity || all.has(entity.id)) return;
    all.set(entity.id, { key: entity.id, column: entity.column, x: 0, y: 0, entity });
  };
  add(nodes[0]?.id);
  const lines = edges.map((edge) => {
    add(edge.from);
    add(edge.to);
    const key = `${edge.from} ${edge.relation} ${edge.to}`;
    const column = (entities.get(edge.from ?? edge.to ?? "")?.column ?? 0) + (edge.to ? -1 : 1);
    if (edge.count !== undefined) all.set(key, { key, column, x: 0, y: 0, edge });
    return { ...edge, from: edge.from ?? key, to: edge.to ?? key };
  });

  const columns = [...Map.groupBy(all.values(), (box) => box.column)].sort(([a], [b]) => a - b);
  const room = (area.clientWidth - boxWidth - sideBend) / Math.max(1, columns.length - 1);
  const step = Math.min(Math.max(room, boxWidth + leastGap), 320);
  const width = step * (columns.length - 1) + boxWidth + sideBend;
  const height = Math.max(...columns.map(([, list]) => list.length), 4) * rowHeight;
  const left = Math.max(0, (area.clientWidth - width) / 2);
  for (const [index, [, list]] of columns.entries()) {
    for (const [row, box] of list.entries()) {
      box.x = left + index * step;
      box.y = ((row + 0.5) * height) / list.length - boxHeight / 2;
    }
  }
  return { all, lines, width: left + width, height };
}

/**
 * One curve for all the pairs between two boxes, labelled at the end that is further out.
 * @param {Box} left
 * @param {Box} right
 * @param {(Edge & {from: string})[]} pairs
 */
function curve(left, right, pairs) {
  const names = [...new Set(pairs.map((pair) => unscoped(pair.name)))];
  const first = names[0] ?? "";
  if (!colours.has(first)) colours.set(first, colour(colours.size));
  const beside = left.column === right.column;
  const [x1, y1] = [left.x + boxWidth, left.y + boxHeight / 2 - (left === right ? 8 : 0)];
  const [x2, y2] = [right.x + (beside ? boxWidth : 0), right.y + boxHeight / 2];
  const bend = beside ? x1 + sideBend : (x1 + x2) / 2;
  const path = svg("path", { d: `M${x1} ${y1}C${bend} ${y1} ${bend} ${y2} ${x2} ${y2}` });
  if (pairs.some((pair) => pair.from === left.key)) path.setAttribute("marker-end", "url(#arrow)");
  if (pairs.some((pair) => pair.from === right.key))
    path.setAttribute("marker-start", "url(#arrow)");
  const outward = right.column > 0 && !beside;
  const [x, y, anchor] = outward ? [x2 - 8, y2 - 6, "end"] : [x1 + 6, y1 - 6, "start"];
  const isMain = right.column - left.column === 1;
  return svg(
    "g",
    { color: colours.get(first) ?? "", opacity: isMain ? 1 : 0.45 },
    path,
    svg(isMain ? "text" : "title", { x, y, "text-anchor": anchor }, names.join(", ")),
  );
}

/** @param {Replies["graph"]} graph */
function draw(graph) {
  const { all, lines, width, height } = layOut(graph);
  boxes.show([...all.values()].sort((a, b) => a.x - b.x || a.y - b.y));
  const curves = [];
  for (const pairs of Map.groupBy(lines, ({ from, to }) => [from, to].sort().join()).values()) {
    const ends = [pairs[0]?.from, pairs[0]?.to].flatMap((key) => all.get(key ?? "") ?? []);
    const [left, right] = ends.sort((a, b) => a.x - b.x);
    if (left && right) curves.push(curve(left, right, pairs));
  }
  document.getElementById("graph-lines")?.replaceChildren(...curves);
  byId("graph-sheet").style.width = `${width}px`;
  byId("graph-sheet").style.height = `${height}px`;
}

export async function refreshGraph() {
  const { entity } = place;
  let note = "Pick an entity under Entities to see the relations around it.";
  const graph = /^\d/.test(entity)
    ? await look("graph", { entity }).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
        note = error.message;
      })
    : undefined;
  if (entity !== place.entity) return;
  byId("graph-sheet").hidden = !graph;
  setText(byId("graph-note"), !graph ? note : graph.edges.length === 0 ? "It has no links." : "");
  const fresh = JSON.stringify([graph, area.clientWidth]);
  if (!graph || fresh === drawn || (entity === centre && isPointedAt(byId("graph-sheet")))) return;
  drawn = fresh;
  centre = entity;
  draw(graph);
}
