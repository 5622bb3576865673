import { look } from "./api.js";
import { complete } from "./complete.js";
import { attempt, byId, count, find, make, setText } from "./dom.js";
import { cells, Keyed, oneTabStop } from "./keyed.js";
import { linkView, pickView } from "./links.js";
import { Pager } from "./pager.js";
import { adjust, follow, place } from "./place.js";

/** @import { Found, Mistake, Row } from "./api.js" */

const box = find("query", HTMLInputElement);
const head = make("tr");
const body = make("tbody");
const table = make("table", "", make("thead", "", head), body);
const columns = cells(head, "th");
const note = make("p", "quiet");

/** What a wildcard or a variable stood for. */
function foundView() {
  const list = make("span");
  const rest = make("span", "quiet");
  const element = make("td", "value", list, rest);
  const links = new Keyed(
    list,
    (/** @type {Found["links"][number]} */ _, index) => String(index),
    () => {
      const [relation, link, value] = [make("span"), linkView(), make("span")];
      link.element.tabIndex = -1;
      return {
        element: make("span", "found", relation, link.element, value),
        /** @param {Found["links"][number]} found */
        update(found) {
          setText(relation, found.relation ? `${found.relation}: ` : "");
          link.update(found.to);
          setText(value, found.value ? ` {${found.value}}` : "");
        },
      };
    },
  );
  return {
    element,
    /** @param {Found} found */
    update(found) {
      links.show(found.links);
      const more = found.count - found.links.length;
      setText(rest, more > 0 ? ` and ${count(more)} more` : "");
      element.title = [...list.children, rest].map((part) => part.textContent).join("\n");
    },
  };
}

/** @param {Row} row */
function matchView({ id, values, found = [] }) {
  const pick = pickView(id);
  const texts = values.map(() => make("td", "value"));
  const links = found.map(foundView);
  const element = make("tr", "", make("td", "", pick.element));
  element.append(...links.map((link) => link.element), ...texts);
  element.addEventListener("keydown", ({ key, altKey }) => {
    const stops = [...element.querySelectorAll("button")];
    const at = stops.findIndex((stop) => stop.matches(":focus"));
    if (!altKey) stops[{ ArrowLeft: at - 1, ArrowRight: at + 1 }[key] ?? -1]?.focus();
  });
  return {
    element,
    /** @param {Row} row */
    update(row) {
      const where = row.place ? `in ${row.place}` : "";
      pick.update(row, texts.length + links.length === 0 ? `${where} ${row.summary}` : where);
      for (const [i, cell] of texts.entries()) {
        setText(cell, row.values[i] ?? "");
        cell.title = row.values[i] ?? "";
      }
      for (const [i, one] of (row.found ?? []).entries()) links[i]?.update(one);
    },
  };
}

/** In a join, an entity has a row for each solution that it is in. */
let isJoin = false;
const rows = new Keyed(
  body,
  (/** @type {Row} */ row) => {
    const others = isJoin ? row.found?.map((found) => found.links[0]?.to.entity) : [];
    return `${row.id} ${others}`;
  },
  matchView,
  body,
);

/** @param {Mistake} [mistake] */
function showMistake(mistake) {
  byId("mistake").hidden = !mistake;
  box.ariaInvalid = String(Boolean(mistake));
  if (!mistake) return;
  const characters = [...box.value];
  const start = mistake.column - 1;
  const end = start + mistake.length;
  byId("mistake-place").replaceChildren(
    characters.slice(0, start).join(""),
    make("mark", "", characters.slice(start, end).join("") || " "),
    characters.slice(end).join(""),
  );
  setText(byId("mistake-message"), mistake.message);
}

const pager = new Pager(
  (from) => look("query", { text: place.query, from }),
  (reply) => {
    showMistake(reply.mistake);
    byId("matches").hidden = Boolean(reply.mistake);
    isJoin = reply.gaveUp !== undefined;
    columns.show([
      reply.subject ?? "Entity",
      ...(reply.linkColumns ?? []),
      ...(reply.columns ?? []),
    ]);
    table.style.minWidth = `${columns.views.size * 115}px`;
    rows.show(reply.rows);
    table.hidden = rows.views.size === 0;
    const stopped = "The search stopped early, to spare the game. Add a term that narrows it.";
    const holds = isJoin && !reply.subject && reply.total ? "It holds." : "";
    setText(note, reply.gaveUp ? stopped : holds);
  },
  true,
);
byId("matches").append(pager.element, note, table);
oneTabStop(body, ".pick");
complete(box, "query");

// Finding the nearest name is costly, so a mistake is sent again only when it is edited or entered.
export async function refreshQuery() {
  if (byId("mistake").hidden && place.query.trim()) await pager.refresh();
}

follow("query", () => {
  if (box.value !== place.query) box.value = place.query;
  pager.reset();
  rows.clear();
  showMistake();
  setText(note, "");
  table.hidden = true;
  byId("query-help").hidden = place.query.trim() !== "";
});
box.addEventListener("input", () => adjust({ query: box.value }));
box.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && place.query.trim()) attempt(() => pager.refresh());
});
