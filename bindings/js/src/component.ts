// Components, tags and pairs. They belong to no world: each world learns of one at its first use.

import type { Entity } from "./entity.js";
import { refuse } from "./errors.js";
import { Field, string } from "./fields.js";

/** The fields of a component, such as `{ x: f32, y: f32 }`. */
export type Schema = Readonly<Record<string, Field>>;

declare const held: unique symbol;
/** Stands in place of a schema, for a component that holds a JavaScript object. */
export class Holding<T> {
  declare readonly [held]: T;
}

/** What an id's values are. A tag has `null`. */
export type Data = Schema | Holding<unknown> | null;

export type FieldValue<F> = F extends Field<infer Value, unknown> ? Value : never;
export type FieldView<F> = F extends Field<unknown, infer View> ? View : never;

/** A value as the world gives it: a frozen copy, or the object that is held. */
export type ValueOf<D extends Data> =
  D extends Holding<infer T>
    ? T
    : D extends Schema
      ? { readonly [K in keyof D]: FieldValue<D[K]> }
      : undefined;

/** A value as the world takes it, where any field may be left out. */
export type Input<D extends Data> =
  D extends Holding<infer T>
    ? T
    : D extends Schema
      ? { readonly [K in keyof D]?: FieldValue<D[K]> }
      : never;

/** The values of many entities, as an array for each of some fields. Arrays go end to end. */
export type Arrays<D extends Data> = D extends Schema
  ? { readonly [K in keyof D]?: ArrayLike<Element<FieldValue<D[K]>>> }
  : never;
export type Element<Value> = Value extends readonly (infer One)[] ? One : Value;

/** The value of a component, for your own annotations: `Value<typeof Position>`. */
export type Value<I extends Id> = ValueOf<I["data"]>;

declare const kind: unique symbol;

/** An id with a value, for spawn(). */
export class Part {
  declare readonly [kind]: "Part";
  /** @internal */
  readonly id: Id;
  /** @internal */
  readonly value: unknown;

  /** @internal */
  constructor(id: Id, value: unknown) {
    this.id = id;
    this.value = value;
  }
}

/** An id with a value for each entity, for spawnMany(). */
export class ArraysPart {
  declare readonly [kind]: "ArraysPart";
  /** @internal */
  readonly id: Id;
  /** @internal */
  readonly arrays: object;

  /** @internal */
  constructor(id: Id, arrays: object) {
    this.id = id;
    this.arrays = arrays;
  }
}

/** What an entity can hold: a component, a tag or a pair. */
export abstract class Id<D extends Data = Data> {
  /** Its schema. */
  readonly data: D;

  /** @internal */
  constructor(data: D) {
    this.data = data;
  }

  /** Gives it a value, for spawn(). Fields that are left out have their defaults. */
  with<Own extends Data>(this: Id<Own>, value: NoInfer<Input<Own>>): Part {
    return new Part(this, value);
  }

  /** Gives it a value for each entity, for spawnMany(). */
  withArrays<Own extends Data>(this: Id<Own>, arrays: NoInfer<Arrays<Own>>): ArraysPart {
    return new ArraysPart(this, arrays);
  }
}

/** How a component, a tag or a relation behaves. */
export interface Traits {
  /** As a relation, a new target replaces the old one. */
  readonly exclusive?: boolean;
  /** As a relation, `has` and queries follow chains of its pairs. */
  readonly transitive?: boolean;
  /** As a relation, linking a to b links b to a. */
  readonly symmetric?: boolean;
  /** As a relation, an entity is destroyed with its target. */
  readonly diesWithTarget?: boolean;
  /** Histories, saves and checksums leave it out. */
  readonly transient?: boolean;
  /** An entity that gains it gains these too, with their defaults. */
  readonly requires?: readonly Component<Schema | null>[];
}

const traitFlags = { exclusive: 1, transient: 2, diesWithTarget: 4, transitive: 16, symmetric: 32 };
let components = 0;

/** A component or a tag. Either can be the relation of a pair. */
export class Component<D extends Data = Data> extends Id<D> {
  /** Files, packets and the text of joins know it by this. */
  readonly name: string;
  /** @internal Its place in each world's table. */
  readonly number = components++;
  /** @internal WEFT_TRAIT_ flags. */
  readonly flags: number = 0;
  /** @internal */
  readonly requires: readonly Component[];
  /** @internal The id of one that the library defines itself; 0n for Local. */
  readonly builtin: bigint | undefined;

  /** @internal */
  constructor(name: string, data: D, traits: Traits = {}, builtin?: bigint) {
    super(data);
    if (typeof name !== "string" || name === "") refuse("A component's name", name, "some text");
    this.name = name;
    this.builtin = builtin;
    this.requires = traits.requires ?? [];
    for (const [trait, on] of Object.entries(traits)) {
      if (trait === "requires") continue;
      if (!Object.hasOwn(traitFlags, trait))
        refuse(`A trait of ${name}`, trait, `requires, ${Object.keys(traitFlags).join(", ")}`);
      if (on) this.flags |= traitFlags[trait as keyof typeof traitFlags];
    }
  }
}

/** A relation and a target. From pair(). */
export class Pair<D extends Data = Data> extends Id<D> {
  readonly relation: Component<D>;
  readonly target: Entity;

  /** @internal */
  constructor(relation: Component<D>, target: Entity) {
    super(relation.data);
    this.relation = relation;
    this.target = target;
  }
}

/** A relation with any target, for has(), remove() and queries. From pair(). */
export class Wildcard {
  declare readonly [kind]: "Wildcard";
  readonly relation: Component;

  /** @internal */
  constructor(relation: Component) {
    this.relation = relation;
  }
}

/** An id, or a pair with any target. */
export type Pattern = Id | Wildcard;

/** Declares a component, whose schema gives the types of all that uses it. */
export function component<S extends Schema>(
  name: string,
  schema: S,
  traits?: Traits,
): Component<S> {
  const fields = Object.entries(schema ?? {});
  if (fields.length === 0) refuse(`The schema of ${name}`, schema, "some fields. Or use tag()");
  for (const [field, type] of fields) {
    if (!(type instanceof Field)) refuse(`The field ${name}.${field}`, type, "a type such as f32");
  }
  return new Component(name, { ...schema }, traits);
}

/** Declares a component without data. */
export function tag(name: string, traits?: Traits): Component<null> {
  return new Component(name, null, traits);
}

/**
 * Declares a component that holds a JavaScript object, such as a mesh. A history keeps which object
 * an entity held, and not its contents. A world with one can be saved only if it is `transient`.
 */
export function objectComponent<T>(name: string, traits?: Traits): Component<Holding<T>> {
  return new Component(name, new Holding<T>(), traits);
}

/** The id of a relation to a target, which has the relation's data. */
export function pair<D extends Data>(relation: Component<D>, target: Entity): Pair<D>;
/** The same with any target. */
export function pair(relation: Component, target: "*"): Wildcard;
export function pair(relation: Component, target: Entity | "*"): Pair | Wildcard {
  if (!(relation instanceof Component)) refuse("The relation", relation, "a component or a tag");
  return target === "*" ? new Wildcard(relation) : new Pair(relation, target);
}

/** The relation from a child to its parent, with which it is destroyed. */
export const ChildOf = new Component("ChildOf", null, {}, 0xf000000000000001n);
/** Hides an entity from the queries that do not name this tag. */
export const Disabled = new Component("Disabled", null, {}, 0xf000000100000001n);
/** Marks a template, and hides it and its descendants likewise. */
export const Prefab = new Component("Prefab", null, {}, 0xf000000200000001n);
/** What lookup() and scenes know an entity by. */
export const Name = new Component("Name", { value: string }, {}, 0xf000000300000001n);
/** Given in spawn(), puts an entity outside the simulation: no history or file has it. */
export const Local = new Component("Local", null, {}, 0n);
