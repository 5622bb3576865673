// The terms of a query, and the types that they give its callbacks.

import {
  ChildOf,
  type Component,
  type Data,
  type FieldValue,
  type FieldView,
  type Holding,
  type Id,
  type Pattern,
  type Schema,
  type ValueOf,
} from "./component.js";
import type { Entity } from "./entity.js";
import { refuse } from "./errors.js";
import type { Column, ReadonlyColumn } from "./fields.js";

/** @internal The WEFT_TERM_ kinds. */
export const Kind = {
  read: 0,
  write: 1,
  readOptional: 2,
  writeOptional: 3,
  with: 4,
  without: 5,
  anyOf: 6,
  added: 7,
  changed: 8,
  removed: 9,
  below: 10,
  up: 11,
  upOptional: 12,
} as const;

/** @internal What a term says about the query as a whole. */
export interface QueryOptions {
  readonly flags?: number;
  readonly name?: string;
  readonly sortedBy?: readonly [Component, string];
  readonly groupedBy?: Component;
}

/** @internal */
export interface TermSpec {
  readonly kind?: number;
  readonly ids?: readonly Pattern[];
  /** For Kind.below. */
  readonly root?: Entity;
  /** For Kind.up. */
  readonly relation?: Component;
  readonly options?: QueryOptions;
}

declare const gives: unique symbol;

/** A term that gives a callback values of `D`. One that only filters has `null`. */
export class Term<D extends Data = Data, Writes = boolean, Absent = undefined> {
  declare readonly [gives]: { data: D; writes: Writes; absent: Absent };
  /** @internal */
  readonly spec: TermSpec;

  /** @internal */
  constructor(spec: TermSpec) {
    this.spec = spec;
  }
}

/** A term that gives no value. */
export type Filter = Term<null, false, never>;
/** A bare id is required, and is given for reading if it has data. */
export type QueryTerm = Pattern | Term;
type WithData = Schema | Holding<unknown>;

/** Requires the id, and gives its values for writing. Each match counts as changed. */
export function mut<D extends WithData>(id: Id<D>): Term<D, true, never> {
  return new Term({ kind: Kind.write, ids: [id] });
}

/** Matches with or without the id, and gives `undefined` where it is absent. */
export function optional<D extends Data>(id: Id<D>): Term<D, false>;
/** The same, for mut() and up(). */
export function optional<D extends WithData, W>(term: Term<D, W, never>): Term<D, W>;
export function optional(given: Id | Term): Term {
  if (!(given instanceof Term)) return new Term({ kind: Kind.readOptional, ids: [given] });
  if (given.spec.kind === Kind.write) return new Term({ ...given.spec, kind: Kind.writeOptional });
  if (given.spec.kind === Kind.up) return new Term({ ...given.spec, kind: Kind.upOptional });
  return refuse("The term in optional()", given, "an id, mut() or up()");
}

/** Requires an ancestor with the component, and gives the nearest one's value for reading. */
export function up<D extends WithData>(
  component: Component<D>,
  relation: Component = ChildOf,
): Term<D, false, never> {
  return new Term({ kind: Kind.up, ids: [component], relation });
}

type Some = [Pattern, ...Pattern[]];

/** Requires each of the ids, and gives no values. */
export function has(...ids: Some): Filter {
  return new Term({ kind: Kind.with, ids });
}
/** Excludes the holders of any of the ids. */
export function not(...ids: Some): Filter {
  return new Term({ kind: Kind.without, ids });
}
/** Requires at least one of the ids. */
export function anyOf(...ids: Some): Filter {
  return new Term({ kind: Kind.anyOf, ids });
}
/** Requires that each was added since the query's last pass. The first pass sees every holder. */
export function added(...ids: Some): Filter {
  return new Term({ kind: Kind.added, ids });
}
/** As added(), and also if it was set, or matched by another query's mut(). */
export function changed(...ids: Some): Filter {
  return new Term({ kind: Kind.changed, ids });
}
/** Requires that each was removed since the query's last pass. */
export function removed(...ids: Some): Filter {
  return new Term({ kind: Kind.removed, ids });
}
/** Requires a descendant of `root`. */
export function below(root: Entity): Filter {
  return new Term({ kind: Kind.below, root });
}

/** Visits each parent before its children. */
export const parentsFirst: Filter = new Term({ options: { flags: 1 } });
/** Keeps the query's change filters, or its watch, from being rewound: they report the rewind. */
export const local: Filter = new Term({ options: { flags: 4 } });
/** Lets a save keep what the query's change filters have pending. */
export function named(name: string): Filter {
  return new Term({ options: { name } });
}

/** A view whose elements cannot be assigned. */
export type ReadonlyView<View> =
  View extends Column<infer Value> ? ReadonlyColumn<Value> : Readonly<View>;

/** A run's values of one id: a view for each field. */
export type Views<D extends Data, Writes = true> =
  D extends Holding<infer T>
    ? ReadonlyColumn<T>
    : {
        readonly [K in keyof D]: Writes extends true
          ? FieldView<D[K]>
          : ReadonlyView<FieldView<D[K]>>;
      };

/** One entity's value in each(), which reads and writes the world's own. */
export type Row<D extends Data, Writes = true> = D extends Schema
  ? Writes extends true
    ? { -readonly [K in keyof D]: FieldValue<D[K]> }
    : ValueOf<D>
  : ValueOf<D>;

type Given<D extends Data, Writes, Absent, Form> = D extends null
  ? []
  : [(Form extends "views" ? Views<D, Writes> : Row<D, Writes>) | Absent];

type GivenBy<T, Form> =
  T extends Term<infer D, infer Writes, infer Absent>
    ? Given<D, Writes, Absent, Form>
    : T extends Id<infer D>
      ? Given<D, false, never, Form>
      : [];

/** What the terms give a callback, in order. */
export type Arguments<Terms, Form extends "views" | "rows"> = Terms extends readonly [
  infer First,
  ...infer Rest,
]
  ? [...GivenBy<First, Form>, ...Arguments<Rest, Form>]
  : [];
