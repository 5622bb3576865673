// Offers the names of types, entities and variables while a box is typed in.

import { look } from "./api.js";
import { make, unscoped } from "./dom.js";
import { spell } from "./links.js";
import { gather } from "./pager.js";

/** @import { Type } from "./api.js" */
/** @typedef {{label: string, note: string, text: string}} Offer */

const mostOffers = 12;
let lists = 0;
/** @type {{at: number, types: Promise<Type[]>} | undefined} */
let known;

function types() {
  if (!known || performance.now() - known.at > 2000) {
    known = { at: performance.now(), types: look("types").then((reply) => reply.types) };
  }
  return known.types;
}

/**
 * @param {string} word
 * @returns {Promise<Offer[]>}
 */
async function typeOffers(word) {
  const all = await types();
  const shortNames = Map.groupBy(all, (type) => unscoped(type.name));
  const part = word.toLowerCase();
  /** @param {Offer} offer */
  const rank = ({ text }) => (text.toLowerCase().startsWith(part) ? 0 : 1);
  return all
    .filter((type) => type.name.toLowerCase().includes(part) && type.kind !== "resource")
    .map(({ name, kind }) => {
      const text = shortNames.get(unscoped(name))?.length === 1 ? unscoped(name) : name;
      return { label: text, note: kind, text };
    })
    .sort((a, b) => rank(a) - rank(b) || a.text.localeCompare(b.text));
}

/**
 * An entity is written as its path if that is known to be its alone, and otherwise as its handle.
 * @param {string} word
 * @param {() => boolean} wanted
 * @returns {Promise<Offer[]>}
 */
async function entityOffers(word, wanted) {
  const text = word.slice(word.lastIndexOf("/") + 1);
  if (text === "" || text.length > 50) return [];
  const { rows, next } = await gather(
    (from, found) => look("search", { text, from, found }),
    0,
    wanted,
  );
  const paths = rows.map((row) => (row.place ? `${row.place}/${row.name}` : (row.name ?? "")));
  return rows.map((row, index) => {
    const path = paths[index] ?? "";
    const plain = row.name && !row.name.includes("/") && !path.includes("...");
    const unique = next === undefined && paths.indexOf(path) === paths.lastIndexOf(path);
    return {
      label: row.name ?? row.id,
      note: row.place ? `${row.id} in ${row.place}` : row.id,
      text: plain && unique ? path : row.id,
    };
  });
}

/**
 * The word that ends at the caret, and what could stand in its place.
 * @param {HTMLInputElement} box
 * @param {"query" | "type" | "entity"} kind
 * @param {() => boolean} wanted
 */
async function offersFor(box, kind, wanted) {
  const before = box.value.slice(0, box.selectionStart ?? 0);
  const word =
    kind === "query" ? (/\$?[\w:/.\-\P{ASCII}]*$/u.exec(before)?.[0] ?? "") : box.value.trim();
  if (kind === "query" && word.startsWith("$")) {
    const rest = before.slice(0, -word.length) + box.value.slice(before.length);
    const names = [...new Set(["$this", ...(rest.match(/\$\w+/g) ?? [])])];
    const fitting = names.filter((name) => name.startsWith(word));
    return { word, offers: fitting.map((text) => ({ label: text, note: "variable", text })) };
  }
  const inQuotes = before.replace(/\\./g, "").split('"').length % 2 === 0;
  if (kind === "query" && (word === "" || inQuotes)) return { word, offers: [] };
  const [ofTypes, ofEntities] = await Promise.all([typeOffers(word), entityOffers(word, wanted)]);
  const isTarget = kind === "entity" || /(\([^()]*,|\w\()\s*\S*$/.test(before);
  const offers = isTarget ? [...ofEntities, ...(word ? ofTypes : [])] : [...ofTypes, ...ofEntities];
  if (kind === "query") for (const offer of offers) offer.text = spell(offer.text);
  return { word, offers };
}

/**
 * The arrow keys choose an offer, and Enter takes it. Tab takes the first. Escape closes the list.
 * @param {HTMLInputElement} box It must be in its place, in an element of the class `completed`.
 * @param {"query" | "type" | "entity"} kind
 */
export function complete(box, kind) {
  const list = make("div", "offers");
  list.id = `offers-${++lists}`;
  list.role = "listbox";
  list.tabIndex = -1;
  box.after(list);
  box.role = "combobox";
  box.autocomplete = "off";
  box.setAttribute("aria-controls", list.id);
  let ticket = 0;
  let word = "";
  let chosen = -1;
  /** @type {Offer[]} */
  let offers = [];

  /** @param {number} index */
  const choose = (index) => {
    chosen = index;
    for (const [i, option] of [...list.children].entries()) {
      option.ariaSelected = String(i === index);
    }
    box.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
    list.children[index]?.scrollIntoView({ block: "nearest" });
  };
  /** @param {Offer[]} fresh */
  const show = (fresh) => {
    ticket++;
    offers = fresh;
    list.replaceChildren(...offers.map(optionFor));
    list.hidden = offers.length === 0;
    box.ariaExpanded = String(!list.hidden);
    choose(-1);
  };
  /** @param {Offer} offer */
  const take = ({ text }) => {
    const end = kind === "query" ? (box.selectionStart ?? 0) : box.value.length;
    box.setRangeText(text, kind === "query" ? end - word.length : 0, end, "end");
    box.dispatchEvent(new Event("input"));
    show([]);
  };
  /**
   * @param {Offer} offer
   * @param {number} index
   */
  const optionFor = (offer, index) => {
    const option = make("div", "", offer.label, make("span", "handle", offer.note));
    option.id = `${list.id}-${index}`;
    option.role = "option";
    option.addEventListener("click", () => take(offer));
    return option;
  };
  const offer = async () => {
    const mine = ++ticket;
    // The panels say why the program does not answer.
    const found = await offersFor(box, kind, () => mine === ticket).catch(() => undefined);
    if (!found || mine !== ticket || document.activeElement !== box) return;
    word = found.word;
    const isDone = found.offers.some(({ text }) => text === word);
    show(isDone ? [] : found.offers.slice(0, word ? mostOffers : 200));
  };

  show([]);
  list.addEventListener("mousedown", (event) => event.preventDefault());
  box.addEventListener("input", () => {
    show([]);
    offer();
  });
  box.addEventListener("click", () => (kind === "type" ? offer() : show([])));
  box.addEventListener("blur", () => show([]));
  box.addEventListener("keydown", (event) => {
    const { key } = event;
    const picked = offers[key === "Tab" && word && !event.shiftKey ? Math.max(chosen, 0) : chosen];
    if (key === "ArrowDown" && list.hidden) {
      offer();
    } else if ((key === "ArrowDown" || key === "ArrowUp") && !list.hidden) {
      choose(
        (key === "ArrowDown" ? chosen + 1 : Math.max(chosen, 0) - 1 + offers.length) %
          offers.length,
      );
    } else if ((key === "Enter" || key === "Tab") && picked) {
      take(picked);
    } else if (key === "Escape" && !list.hidden) {
      show([]);
    } else {
      if (["Enter", "ArrowLeft", "ArrowRight", "Home", "End"].includes(key)) show([]);
      return;
    }
    event.preventDefault();
    event.stopImmediatePropagation();
  });
}
