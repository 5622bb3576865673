import { count, enable, make, setText, symbolButton } from "./dom.js";
import { letRowsMove } from "./keyed.js";

export const rowsPerPage = 50;

/**
 * Loads a list one page at a time, and shows the buttons that turn its pages.
 * @template {import("./api.js").Paging & {rows: unknown[]}} Reply
 */
export class Pager {
  #page = 0;
  /**
   * Where each page seen so far starts. Any other starts at its first row's number.
   * @type {Map<number, number>}
   */
  #starts = new Map();
  #lastPage = 0;
  #ticket = 0;
  #turned = false;
  #label = make("span");
  #first = this.#turn("«", "First page", () => 0);
  #previous = this.#turn("‹", "Previous page", () => Math.max(0, this.#page - 1));
  #next = this.#turn("›", "Next page", () => this.#page + 1);
  #last = this.#turn("»", "Last page", () => this.#lastPage);
  element = make("div", "pager", this.#label, this.#first, this.#previous, this.#next, this.#last);

  /**
   * @param {(from: number, wanted: () => boolean) => Promise<Reply>} load
   * @param {(reply: Reply) => unknown} show
   * @param {boolean} [always] Whether to stay visible when one page holds everything.
   */
  constructor(load, show, always = false) {
    this.load = load;
    this.show = show;
    this.always = always;
    this.element.hidden = true;
  }

  /** Goes back to the first page, and drops any reply that is on its way. */
  reset() {
    this.#page = 0;
    this.#starts.clear();
    this.#ticket++;
    this.element.hidden = true;
  }

  /**
   * Turns to a page that has been loaded in another way.
   * @param {number} from
   * @param {Reply} reply
   */
  jump(from, reply) {
    this.reset();
    this.#turned = true;
    this.#page = Math.floor(from / rowsPerPage);
    return this.#present(reply);
  }

  /** @returns {Promise<void>} */
  async refresh() {
    const ticket = ++this.#ticket;
    const wanted = () => ticket === this.#ticket;
    const from = this.#starts.get(this.#page) ?? this.#page * rowsPerPage;
    const reply = await this.load(from, wanted).catch((error) => {
      if (wanted()) throw error;
    });
    if (reply && wanted()) await this.#present(reply);
  }

  /** @param {Reply} reply */
  async #present(reply) {
    const { rows, total, next, gaveUp } = reply;
    const before = this.#page * rowsPerPage;
    this.#lastPage = Math.max(0, Math.ceil((total ?? 0) / rowsPerPage) - 1);
    if (rows.length === 0 && this.#page > 0) {
      // The list has shrunk.
      this.#page = Math.min(this.#page - 1, this.#lastPage);
      return this.refresh();
    }
    if (next !== undefined) this.#starts.set(this.#page + 1, next);
    enable(this.#first, this.#page > 0);
    enable(this.#previous, this.#page > 0);
    enable(this.#next, next !== undefined);
    enable(this.#last, next !== undefined && total !== undefined);
    this.element.hidden = !this.always && this.#page === 0 && next === undefined;
    const range = `${count(before + 1)}–${count(before + rows.length)}`;
    const whole = total === undefined ? "" : ` of ${gaveUp ? "at least " : ""}${count(total)}`;
    setText(this.#label, rows.length === 0 ? "None" : range + whole);
    if (this.#turned) letRowsMove();
    this.#turned = false;
    await this.show(reply);
  }

  /**
   * @param {string} symbol
   * @param {string} name
   * @param {() => number} destination
   */
  #turn(symbol, name, destination) {
    return symbolButton("", symbol, name, () => {
      this.#page = destination();
      // Where the page after that one starts is not known yet.
      enable(this.#next, false);
      this.#turned = true;
      return this.refresh();
    });
  }
}

/**
 * Fills a page from a list that the program goes through a part at a time.
 * @template Item
 * @param {(from: number, found: number) => Promise<{rows: Item[], next?: number}>} load
 * @param {number} from
 * @param {() => boolean} wanted
 */
export async function gather(load, from, wanted) {
  /** @type {{rows: Item[], next?: number}} */
  const found = { rows: [], next: from };
  while (found.next !== undefined && found.rows.length < rowsPerPage && wanted()) {
    const part = await load(found.next, found.rows.length);
    found.rows.push(...part.rows);
    found.next = part.next;
  }
  return found;
}
