import type { Address } from "./abi.js";
import { readMany, spawnMany, stageParts, storeArrays } from "./bulk.js";
import { check, imports } from "./callbacks.js";
import {
  type Arrays,
  type ArraysPart,
  ChildOf,
  type Component,
  type Data,
  type Element,
  type FieldValue,
  type FieldView,
  type Holding,
  type Id,
  type Input,
  type Part,
  type Pattern,
  type Schema,
  type ValueOf,
} from "./component.js";
import { Core, componentOf } from "./core.js";
import { type Entity, entityAt, fromBits, listed, storeEntities, toBits } from "./entity.js";
import { checkedCount, WeftError } from "./errors.js";
import { History } from "./history.js";
import { Query } from "./query.js";
import { Schedule } from "./schedule.js";
import { alloc, enter, leave, openScratch, out, scoped, sized, word, words } from "./scratch.js";
import type { QueryTerm } from "./terms.js";
import { text } from "./text.js";
import { c, heap, start } from "./wasm.js";

/** What is fixed when a world is made. */
export interface WorldOptions {
  /** Those that the world must know before their first use: to load a file, or parse a join. */
  readonly components?: readonly Component[];
  /** Makes calls that would do nothing, such as a repeated add(), errors. */
  readonly strict?: boolean;
}

/** What spawn() takes: an id with its defaults, or `id.with(value)`. */
export type Spawnable = Id<Schema | null> | Part;
type WithData = Schema | Holding<unknown>;
/** It is given a copy of the value, and a pair's target. */
export type Listener<D extends Data> = (
  entity: Entity,
  value: ValueOf<D>,
  target: Entity | null,
) => void;
/** One field of many entities: a typed array of numbers, or else an array. */
export type FieldArray<F> =
  Element<FieldValue<F>> extends number | bigint ? FieldView<F> : Element<FieldValue<F>>[];

const ON_ADD = 0;
const ON_CHANGE = 1;
const ON_REMOVE = 2;

/** @internal */
export function startWeft(): Promise<void> {
  return start(imports, openScratch);
}

/** Makes an empty world. The first call loads the WebAssembly. */
export async function createWorld(options: WorldOptions = {}): Promise<World> {
  await startWeft();
  const world = new World(new Core(options.strict ?? false));
  try {
    world.define(...(options.components ?? []));
  } catch (error) {
    world.dispose();
    throw error;
  }
  return world;
}

/** Entities, their components and the pairs between them. A call that throws changes nothing. */
export class World {
  /** @internal */
  readonly core: Core;

  /** @internal */
  constructor(core: Core) {
    this.core = core;
  }

  /** Frees the world and all that was made from it, without calling its listeners. */
  dispose(): void {
    this.core.dispose();
  }

  /** Makes components known now, and not only at their first use. */
  define(...components: readonly Component[]): void {
    for (const component of components) this.core.type(component);
  }

  // Entities. The calls that are made for each entity use enter() and leave(), to make no closure.

  /** The number of living entities, hidden ones too. */
  get size(): number {
    return c.weft_world_size(this.core.world);
  }

  /** Creates an entity, beside others with the same components. */
  spawn(...parts: readonly Spawnable[]): Entity {
    const mark = enter();
    try {
      const entity = alloc(8 + parts.length * 20);
      const values = entity + 8 + parts.length * 16;
      stageParts(this.core, parts, entity + 8, values);
      check(c.weft_spawn(this.core.changing(), entity + 8, values, parts.length, entity));
      return entityAt(entity);
    } finally {
      leave(mark);
    }
  }

  /** Destroys the entity, with its descendants. False if it was dead. */
  destroy(entity: Entity): boolean {
    check(c.weft_js_destroy(this.core.changing(), entity, out));
    return heap.u8[out] !== 0;
  }

  /** Whether the entity exists. */
  alive(entity: Entity): boolean {
    return c.weft_js_alive(this.core.world, entity) !== 0;
  }

  /** Destroys every entity. Resources, queries, listeners and systems stay. */
  clear(): void {
    check(c.weft_world_clear(this.core.changing()));
  }

  /** Regroups entities into long runs, within `maxMoved` moves, and returns the number made. */
  compact(maxMoved?: number): number {
    const most = maxMoved !== undefined ? checkedCount("`maxMoved`", maxMoved) : -1;
    check(c.weft_world_compact(this.core.changing(), most, out));
    return word(out);
  }

  /** The entity's name, components and values, for people to read. */
  describe(entity: Entity): string {
    return this.core.writtenText((to) => c.weft_describe(this.core.world, toBits(entity), to));
  }

  // Components and pairs.

  /** Adds the id with its defaults. False, with nothing changed, if the entity has it. */
  add(entity: Entity, id: Id<Schema | null>): boolean {
    const { core } = this;
    const mark = enter();
    try {
      core.type(componentOf(id)).requireDefault();
      check(c.weft_js_add(core.changing(), entity, core.id(id), out));
      return heap.u8[out] !== 0;
    } finally {
      leave(mark);
    }
  }

  /** Adds or overwrites. Fields that are left out stay, or have their defaults if it is new. */
  set<D extends WithData>(entity: Entity, id: Id<D>, value: NoInfer<Input<D>>): void {
    const { core } = this;
    const type = core.type(componentOf(id));
    const mark = enter();
    try {
      type.requireData();
      const own = core.id(id);
      const staged = type.blank();
      if (!type.write(staged, value) && c.weft_js_has_direct(core.world, entity, own) !== 0) {
        check(c.weft_js_read(core.world, entity, own, staged));
        type.write(staged, value);
      }
      check(c.weft_js_set(core.changing(), entity, own, staged));
    } finally {
      leave(mark);
    }
  }

  /** Removes the id. False if the entity is dead or lacks it. */
  remove(entity: Entity, id: Pattern): boolean {
    const { core } = this;
    if (!core.strict && !this.#knows(id)) return false;
    const mark = enter();
    try {
      check(c.weft_js_remove(core.changing(), entity, core.id(id), out));
      return heap.u8[out] !== 0;
    } finally {
      leave(mark);
    }
  }

  /** Whether the entity is alive and has the id. */
  has(entity: Entity, id: Pattern): boolean {
    if (!this.#knows(id)) return false;
    const mark = enter();
    try {
      return c.weft_js_has(this.core.world, entity, this.core.id(id)) !== 0;
    } finally {
      leave(mark);
    }
  }

  /** A frozen copy of the value, or the object that is held. An error if it is absent. */
  get<D extends WithData>(entity: Entity, id: Id<D>): ValueOf<D> {
    const { core } = this;
    const type = core.type(componentOf(id));
    const mark = enter();
    try {
      type.requireData();
      const copy = type.blank();
      check(c.weft_js_read(core.world, entity, core.id(id), copy));
      return type.read(copy) as ValueOf<D>;
    } finally {
      leave(mark);
    }
  }

  /** As get(), but undefined if the entity is dead or lacks the id. */
  find<D extends WithData>(entity: Entity, id: Id<D>): ValueOf<D> | undefined {
    const { core } = this;
    const held =
      this.#knows(id) && scoped(() => c.weft_js_has_direct(core.world, entity, core.id(id)));
    return held ? this.get(entity, id) : undefined;
  }

  /** Tells change filters and listeners that the value was written, as for a changed object. */
  modified(entity: Entity, id: Id<WithData>): void {
    const { core } = this;
    scoped(() => check(c.weft_modified(core.changing(), toBits(entity), core.idCopy(id))));
  }

  // What the world has not met, nothing holds. Asking defines nothing, so it works during runs().
  #knows(id: Pattern): boolean {
    void this.core.world;
    return this.core.known(componentOf(id)) !== undefined;
  }

  // Many entities in one call. If a listener throws, the entities before it stay done.

  /** Creates `count` entities. `id.withArrays({ x: [...] })` gives each a value of its own. */
  spawnMany(count: number, ...parts: readonly (Spawnable | ArraysPart)[]): Entity[] {
    return scoped(() => spawnMany(this.core, checkedCount("`count`", count), parts));
  }

  /** A copy of one field of each entity. An error if one lacks the id. Not for strings. */
  getMany<S extends Schema, K extends keyof S & string>(
    entities: ArrayLike<Entity>,
    id: Id<S>,
    field: K,
  ): FieldArray<S[K]> {
    return scoped(() => readMany(this.core, entities, id, field)) as FieldArray<S[K]>;
  }

  /** As set() for each entity, from an array for each of some fields. Not for strings. */
  setMany<S extends Schema>(
    entities: ArrayLike<Entity>,
    id: Id<S>,
    arrays: NoInfer<Arrays<S>>,
  ): void {
    const { core } = this;
    this.#changeMany(entities, (world, first, count) => {
      const values = words([0, 0, storeArrays(core.type(componentOf(id)), arrays, count)]);
      return c.weft_set_many(world, first, count, core.idCopy(id), values);
    });
  }

  /** As add() for each entity. Returns how many lacked the id. */
  addMany(entities: ArrayLike<Entity>, id: Id<Schema | null>): number {
    this.core.type(componentOf(id)).requireDefault();
    return this.#changeMany(entities, (world, first, count, added) =>
      c.weft_add_many(world, first, count, this.core.idCopy(id), added),
    );
  }

  /** As remove() for each entity. Returns how many had the id. */
  removeMany(entities: ArrayLike<Entity>, id: Pattern): number {
    return this.#changeMany(entities, (world, first, count, removed) =>
      c.weft_remove_many(world, first, count, this.core.idCopy(id), removed),
    );
  }

  /** As destroy() for each entity. Returns how many were alive at their turn. */
  destroyMany(entities: ArrayLike<Entity>): number {
    return this.#changeMany(entities, c.weft_destroy_many);
  }

  #changeMany(
    entities: ArrayLike<Entity>,
    change: (world: Address, first: Address, count: number, changed: Address) => number,
  ): number {
    return scoped(() => {
      const changed = words([0]);
      check(change(this.core.changing(), storeEntities(entities), entities.length, changed));
      return word(changed);
    });
  }

  // Relations and hierarchies.

  /** The entity's first target under the relation, or null. */
  target(entity: Entity, relation: Component): Entity | null {
    if (!this.#knows(relation)) return null;
    return fromBits(
      c.weft_target(this.core.world, toBits(entity), this.core.type(relation).bits, 0),
    );
  }

  /** The entity's targets, in the order linked. */
  targets(entity: Entity, relation: Component): Entity[] {
    return this.#links(c.weft_targets, entity, relation);
  }

  /** The entities that have this one as a target, in the order linked. */
  sources(entity: Entity, relation: Component): Entity[] {
    return this.#links(c.weft_sources, entity, relation);
  }

  #links(links: typeof c.weft_targets, entity: Entity, relation: Component): Entity[] {
    if (!this.#knows(relation)) return [];
    const { bits } = this.core.type(relation);
    return listed((...list) => links(this.core.world, toBits(entity), bits, ...list));
  }

  /** The entity's parent, or null. To give it one, add `pair(ChildOf, parent)`. */
  parent(entity: Entity): Entity | null {
    return this.target(entity, ChildOf);
  }

  /** The entity's children, in the order linked. */
  children(entity: Entity): Entity[] {
    return this.sources(entity, ChildOf);
  }

  /** All that lies below the entity, each parent before its children. */
  descendants(entity: Entity): Entity[] {
    return listed((...list) => c.weft_descendants(this.core.world, toBits(entity), ...list));
  }

  /** Hides the entity and its descendants from queries, or shows them again. */
  setEnabled(entity: Entity, enabled: boolean): void {
    check(c.weft_set_enabled(this.core.changing(), toBits(entity), +enabled));
  }

  /** The entity at a path of Names, such as "ship/turret", or null. It starts below any `root`. */
  lookup(path: string, root?: Entity): Entity | null {
    return scoped(() => {
      const from = root !== undefined ? words([toBits(root)]) : 0;
      return fromBits(c.weft_lookup(this.core.world, text("The path", path), from));
    });
  }

  // Prefabs.

  /** As lookup(), among the prefabs. */
  findPrefab(path: string): Entity | null {
    return scoped(() => fromBits(c.weft_find_prefab(this.core.world, text("The path", path))));
  }

  /** Copies a prefab with its descendants. Each override replaces a whole value of the root's. */
  instantiate(prefab: Entity, ...overrides: readonly Spawnable[]): Entity {
    return this.#copy(c.weft_spawn_n, prefab, overrides);
  }

  /** The same, and the copy stays linked to the prefab, for propagate() and revert(). */
  instantiateLinked(prefab: Entity, ...overrides: readonly Spawnable[]): Entity {
    return this.#copy(c.weft_spawn_linked, prefab, overrides);
  }

  #copy(spawn: typeof c.weft_spawn_n, prefab: Entity, overrides: readonly Spawnable[]): Entity {
    return scoped(() => {
      const ids = alloc(overrides.length * 16);
      const values = alloc(overrides.length * 4);
      stageParts(this.core, overrides, ids, values);
      const entity = words([0n]);
      const desc = sized(ids, values, overrides.length, 0, 0, words([toBits(prefab)]));
      check(spawn(this.core.changing(), desc, 1, entity));
      return entityAt(entity);
    });
  }

  /** Gives the prefab's linked instances its changes, in the fields that they have not changed. */
  propagate(prefab: Entity): void {
    check(c.weft_propagate(this.core.changing(), toBits(prefab)));
  }

  /** Makes one id of a linked instance, or all of it, as the prefab has it. */
  revert(instance: Entity, id?: Id): void {
    const { core } = this;
    scoped(() =>
      check(c.weft_revert(core.changing(), toBits(instance), id ? core.idCopy(id) : 0, 0)),
    );
  }

  // Resources: one value of a component for the whole world.

  /** Adds or overwrites, as set() does. */
  setResource<D extends WithData>(component: Component<D>, value: NoInfer<Input<D>>): void {
    const type = this.core.type(component);
    scoped(() => {
      const present = type.holdsObject ? undefined : this.findResource(component);
      const staged = type.staged(present ?? value);
      if (present !== undefined) type.write(staged, value);
      check(c.weft_set_resource(this.core.changing(), type.bits, staged));
    });
  }

  /** A frozen copy of the resource, or the object that is held. An error if there is none. */
  resource<D extends WithData>(component: Component<D>): ValueOf<D> {
    if (this.#resource(component) === 0) {
      const advice = "Call setResource() first, or use findResource().";
      throw new WeftError("absent", `The world has no resource ${component.name}. ${advice}`);
    }
    return this.findResource(component) as ValueOf<D>;
  }

  /** The same, but undefined if there is none. */
  findResource<D extends WithData>(component: Component<D>): ValueOf<D> | undefined {
    const value = this.#resource(component);
    return value !== 0 ? (this.core.type(component).read(value) as ValueOf<D>) : undefined;
  }

  #resource(component: Component): Address {
    if (!this.#knows(component)) return 0;
    return c.weft_find_resource(this.core.world, this.core.type(component).bits);
  }

  /** Removes the resource. False if there is none. */
  removeResource(component: Component): boolean {
    const { bits } = this.core.type(component);
    check(c.weft_remove_resource(this.core.changing(), bits, out));
    return heap.u8[out] !== 0;
  }

  // Listeners. Each call returns a function that disconnects.

  /** Calls `listener` once an entity has gained the component, or a pair of it. */
  onAdd<D extends Data>(component: Component<D>, listener: Listener<D>): () => void {
    return this.#listen(ON_ADD, component, listener);
  }

  /** The same, after set() has overwritten it, or modified(). A write in a loop calls none. */
  onChange<D extends WithData>(component: Component<D>, listener: Listener<D>): () => void {
    return this.#listen(ON_CHANGE, component, listener);
  }

  /** The same, just before it is removed or its entity is destroyed. */
  onRemove<D extends Data>(component: Component<D>, listener: Listener<D>): () => void {
    return this.#listen(ON_REMOVE, component, listener);
  }

  /** Calls `listener` after each rewind and load, which call no other listener. */
  onRestore(listener: () => void): () => void {
    const { world } = this.core;
    return this.core.connect(
      () => void listener(),
      (...rest) => c.weft_listen_restore(world, ...rest),
    );
  }

  #listen<D extends Data>(on: number, component: Component<D>, listener: Listener<D>): () => void {
    const { world } = this.core;
    const type = this.core.type(component);
    return this.core.connect(
      (event) => {
        const value = type.read(word(event, 4)) as ValueOf<D>;
        return void listener(entityAt(event), value, entityAt(event + 8) || null);
      },
      (...rest) => c.weft_listen(world, type.bits, on, ...rest),
    );
  }

  /** Sends an event to the systems that have its component or tag in their `inbox`. */
  send<D extends Data>(
    event: Component<D>,
    ...value: NoInfer<D extends null ? [] : [value: Input<D>]>
  ): void {
    const type = this.core.type(event);
    scoped(() => {
      const staged = type.size !== 0 || value.length !== 0 ? type.staged(value[0]) : 0;
      check(c.weft_send(this.core.world, type.bits, staged));
    });
  }

  // What is made from a world.

  /** The entities that match the terms. Nothing is searched until the query is run. */
  query<const Terms extends readonly QueryTerm[]>(...terms: Terms): Query<Terms> {
    return new Query(this.core, terms);
  }

  /** An empty schedule of systems. */
  schedule(): Schedule {
    return new Schedule(this.core);
  }

  /** An empty history, which keeps the latest `capacity` frames. */
  history(capacity: number): History {
    return new History(this.core, capacity);
  }
}
