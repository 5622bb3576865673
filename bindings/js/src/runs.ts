// Query.runs(): views over WebAssembly's memory, which are kept for as long as their run lasts.

import type { Address } from "./abi.js";
import { check } from "./callbacks.js";
import { entityAt } from "./entity.js";
import { type Lease, LeasedColumn } from "./fields.js";
import { Span, type ValueTerm } from "./plan.js";
import { out, word } from "./scratch.js";
import { objectAt, type StoredField } from "./stored-type.js";
import { c, heap } from "./wasm.js";

type Visit = (...values: unknown[]) => void;

const unwritable = () => {};
const handles = { size: 8, read: entityAt, write: unwritable };
const objects = { size: 4, read: objectAt, write: unwritable };

class Run implements Lease {
  open = false;
  /** The last pass that had it. */
  pass = 0;
  /** The count, a value for each term, and the entities. */
  readonly arguments: unknown[];
  /** What its views show: the count, and then the addresses. */
  readonly layout: readonly number[];

  constructor(terms: readonly ValueTerm[], layout: readonly number[], entities: Address) {
    this.layout = layout;
    const count = layout[0];
    let next = 1;
    const values = terms.map(({ type, writes }) => {
      const first = next;
      next += Math.max(type.fields.length, 1);
      if (layout[first] === 0) return undefined;
      if (type.holdsObject) return new LeasedColumn(objects, layout[first], count, this, null);
      const views: Record<string, unknown> = {};
      for (const field of type.fields)
        views[field.name] = this.#view(field, layout[first + field.number], count, writes);
      return Object.freeze(views);
    });
    this.arguments = [count, ...values, new LeasedColumn(handles, entities, count, this, null)];
  }

  #view({ kind, label }: StoredField, first: Address, count: number, writes: boolean): unknown {
    const length = count * (kind.length ?? 1);
    return kind.typedArray !== undefined
      ? new kind.typedArray(heap.buffer, first, length)
      : new LeasedColumn(kind.element ?? kind, first, length, this, writes ? label : null);
  }
}

/** One cursor's passes by runs. */
export class RunWalker {
  readonly #terms: readonly ValueTerm[];
  /** Those of the weft_runs with this version. */
  readonly #current: Run[] = [];
  #version = 0;
  /** By the address of their first handle, over 8. It may have some that are gone. */
  readonly #known = new Map<number, Run>();
  #pass = 0;
  readonly #layout: number[] = [];

  constructor(terms: readonly ValueTerm[]) {
    this.#terms = terms;
  }

  walk(cursor: Address, visit: Visit): void {
    this.#pass = (this.#pass + 1) & 0x3fffffff;
    const pass = this.#pass;
    const runs = this.#current;
    let visited = 0;
    while (check(c.weft_cursor_next_runs(cursor, out))) {
      const table = word(out);
      if (word(table) !== this.#version) this.#update(table);
      for (let i = 0; i < runs.length; ++i) {
        const run = runs[i];
        run.pass = pass;
        run.open = true;
        try {
          visit(...run.arguments);
        } finally {
          run.open = false;
        }
      }
      visited += runs.length;
    }
    if (this.#known.size <= 2 * visited + 16) return;
    for (const [key, run] of this.#known) if (run.pass !== pass) this.#known.delete(key);
  }

  #update(table: Address): void {
    const count = word(table, 2);
    for (let i = 0; i < count; ++i) this.#current[i] = this.#runAt(word(table, 3) + i * Span.bytes);
    this.#current.length = count;
    this.#version = word(table);
  }

  #runAt(span: Address): Run {
    const layout = this.#layout;
    let n = 0;
    layout[n++] = word(span, Span.count);
    for (const { number, type } of this.#terms) {
      const whole = word(word(span, Span.values), number);
      const lanes = word(word(span, Span.fields), number);
      if (type.holdsObject) layout[n++] = whole;
      // Whole values have one field, or else come one to a run.
      for (const field of type.fields)
        layout[n++] = lanes !== 0 ? word(lanes, field.number) : whole && whole + field.offset;
    }
    const entities = word(span, Span.entities);
    const known = this.#known.get(entities >> 3);
    let same = known !== undefined;
    for (let i = 0; same && i < n; ++i) same = known?.layout[i] === layout[i];
    if (same) return known as Run;
    const run = new Run(this.#terms, [...layout], entities);
    this.#known.set(entities >> 3, run);
    return run;
  }
}
