// Lists that are refreshed while people point at them and move through them with the keyboard.

import { make, setText } from "./dom.js";

/**
 * @template Item
 * @typedef {{element: HTMLElement, update(item: Item): void}} View
 */

let freeUntil = 0;

/** Briefly lets even the rows under the pointer change, to show what the user has done. */
export function letRowsMove() {
  freeUntil = performance.now() + 1000;
}

/**
 * Whether the pointer is on something, which should then stand still.
 * @param {Element} [area]
 */
export const isPointedAt = (area) =>
  performance.now() > freeUntil && Boolean(area?.matches(":hover"));

/**
 * Keeps an element for each item of a changing list. Those that stay are updated in place, so focus,
 * typing and clicks survive a refresh.
 * @template Item
 * @template {View<Item>} [Shown=View<Item>]
 */
export class Keyed {
  /** @type {Map<string, Shown>} */
  views = new Map();

  /**
   * @param {HTMLElement} parent
   * @param {(item: Item, index: number) => string} keyOf
   * @param {(item: Item) => Shown} create
   * @param {HTMLElement} [area] If given, no row comes, goes or moves while the pointer is in it,
   *   and the row with the focus stays. Those that have left the list meanwhile are dimmed.
   */
  constructor(parent, keyOf, create, area) {
    this.parent = parent;
    this.keyOf = keyOf;
    this.create = create;
    this.area = area;
    this.fixed = parent.children.length;
  }

  /** @param {Item[]} items */
  show(items) {
    const wanted = new Map(items.map((item, index) => [this.keyOf(item, index), item]));
    const still = this.views.size > 0 && isPointedAt(this.area);
    /** @type {Element | undefined} */
    let kept;
    for (const [key, { element }] of this.views) {
      if (this.area) element.classList.toggle("gone", !wanted.has(key));
      if (wanted.has(key) || still) continue;
      if (this.area && element.contains(document.activeElement)) {
        kept = element;
      } else {
        this.#drop(key, element);
      }
    }
    let position = this.fixed;
    for (const [key, item] of wanted) {
      if (still) {
        this.views.get(key)?.update(item);
        continue;
      }
      const view = this.views.get(key) ?? this.create(item);
      this.views.set(key, view);
      view.update(item);
      if (kept && this.parent.children[position] === kept) position++;
      this.#put(view.element, position++);
    }
  }

  clear() {
    for (const [key, { element }] of this.views) this.#drop(key, element);
  }

  /**
   * @param {string} key
   * @param {HTMLElement} element
   */
  #drop(key, element) {
    if (element.contains(document.activeElement)) {
      this.parent.closest("section")?.focus({ preventScroll: true });
    }
    element.remove();
    this.views.delete(key);
  }

  /**
   * An element that is moved loses the focus, so the others are moved past that one.
   * @param {HTMLElement} element
   * @param {number} position
   */
  #put(element, position) {
    const { children } = this.parent;
    if (children[position] === element) return;
    if (element.contains(document.activeElement)) {
      element.after(...[...children].slice(position, [...children].indexOf(element)));
    } else {
      this.parent.insertBefore(element, children[position] ?? null);
    }
  }
}

/**
 * A row of cells, or any other element with a child for each text.
 * @param {HTMLElement} parent
 * @param {"td" | "th" | "div"} tag
 * @param {string} [className]
 * @returns {Keyed<string>}
 */
export function cells(parent, tag, className) {
  return new Keyed(
    parent,
    (_, index) => String(index),
    () => {
      const element = make(tag, className);
      /** @param {string} text */
      const update = (text) => {
        setText(element, text);
        element.title = text;
      };
      return { element, update };
    },
  );
}

/**
 * Makes a list one stop for Tab. The arrow keys, Home and End move among its items.
 * @param {HTMLElement} list
 * @param {string} selector Of the items, which must start with a tabIndex of -1.
 */
export function oneTabStop(list, selector) {
  const items = () => [...list.querySelectorAll(selector)].filter((e) => e instanceof HTMLElement);
  /** @type {HTMLElement | undefined} */
  let stop;
  /** @param {HTMLElement} [item] */
  const moveStop = (item) => {
    if (stop) stop.tabIndex = -1;
    stop = item;
    if (stop) stop.tabIndex = 0;
  };
  new MutationObserver(() => stop?.isConnected || moveStop(items()[0])).observe(list, {
    childList: true,
    subtree: true,
  });
  list.addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLElement && target.matches(selector)) moveStop(target);
  });
  list.addEventListener("keydown", (event) => {
    const all = items();
    const at = stop ? all.indexOf(stop) : -1;
    const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: all.length - 1 }[event.key];
    if (to === undefined || event.altKey) return;
    event.preventDefault();
    all[to]?.focus();
  });
}
