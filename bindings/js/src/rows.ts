// Query.each(): for each term one object, whose properties lead to the visited entity's fields.

import type { Address } from "./abi.js";
import { check } from "./callbacks.js";
import type { Core } from "./core.js";
import { type Entity, entityAt } from "./entity.js";
import { WeftError } from "./errors.js";
import { Span, type ValueTerm } from "./plan.js";
import { alloc, enter, leave, out, word } from "./scratch.js";
import { objectAt, type StoredField } from "./stored-type.js";
import { c } from "./wasm.js";

type Visit = (...values: unknown[]) => void;

class Row {
  /** The world's when the addresses were taken; -1 outside a visit. */
  epoch = -1;
  whole: Address = 0;
  lanes: Address = 0;
  span: Address = 0;
  entity = 0 as Entity;
  readonly term: ValueTerm;
  /**
   * What the callback is given. Without a prototype of its own it would share a shape with other
   * rows, and the engine makes an object slow whose accessors differ from its shape's.
   */
  readonly value: object = Object.create({});
  readonly #core: Core;

  constructor(core: Core, term: ValueTerm) {
    this.#core = core;
    this.term = term;
    for (const field of term.type.fields) {
      const { read, write } = field.kind;
      const { label } = field;
      Object.defineProperty(this.value, field.name, {
        enumerable: true,
        get: () => read(this.#address(field)),
        set: term.writes
          ? (value) => write(this.#address(field), value, label)
          : () => {
              const advice = `To write it, query mut(${term.type.name}).`;
              throw new WeftError("locked", `${label} is for reading here. ${advice}`);
            },
      });
    }
    Object.preventExtensions(this.value);
  }

  #address(field: StoredField): Address {
    if (this.epoch !== this.#core.epoch) return this.#findAgain(field);
    return this.lanes !== 0 ? word(this.lanes, field.number) : this.whole + field.offset;
  }

  // The callback has changed the world, so the value may be gone.
  #findAgain(field: StoredField): Address {
    if (this.epoch === -1) {
      throw new WeftError(
        "locked",
        `${field.label} was used after each() had returned. To keep a value, copy it: { ...value }.`,
      );
    }
    const { id, writes, up, number } = this.term;
    const holder = up ? entityAt(word(this.span, Span.ancestors) + number * 8) : this.entity;
    const mark = enter();
    try {
      const room = field.number + 1;
      const fields = alloc(room * 4);
      check(c.weft_js_fields(this.#core.world, holder, this.#core.id(id), +writes, fields, room));
      return word(fields, field.number);
    } finally {
      leave(mark);
    }
  }
}

/** One cursor's passes by entities. */
export class RowWalker {
  readonly #core: Core;
  readonly #rows: readonly Row[];
  /** A value for each term, and the entity. */
  readonly #arguments: unknown[];

  constructor(core: Core, terms: readonly ValueTerm[]) {
    this.#core = core;
    this.#rows = terms.map((term) => new Row(core, term));
    this.#arguments = Array.from({ length: terms.length + 1 });
  }

  walk(cursor: Address, visit: Visit): void {
    const rows = this.#rows;
    const values = this.#arguments;
    try {
      while (check(c.weft_cursor_next(cursor, out))) {
        const span = word(out);
        const entity = entityAt(word(span, Span.entities));
        for (let i = 0; i < rows.length; ++i) values[i] = this.#enter(rows[i], span, entity);
        // Spreading the arguments would cost as much as the rest of the step.
        if (rows.length === 0) visit(entity);
        else if (rows.length === 1) visit(values[0], entity);
        else if (rows.length === 2) visit(values[0], values[1], entity);
        else {
          values[rows.length] = entity;
          visit(...values);
        }
      }
    } finally {
      for (const row of rows) row.epoch = -1;
      values.fill(undefined);
    }
  }

  #enter(row: Row, span: Address, entity: Entity): unknown {
    const { number, type } = row.term;
    row.whole = word(word(span, Span.values), number);
    row.lanes = word(word(span, Span.fields), number);
    row.span = span;
    row.entity = entity;
    const absent = row.whole === 0 && row.lanes === 0;
    row.epoch = absent ? -1 : this.#core.epoch;
    if (absent) return undefined;
    return type.holdsObject ? objectAt(row.whole) : row.value;
  }
}
