import type { Address } from "./abi.js";
import { check } from "./callbacks.js";
import type { Id, Pattern, Schema } from "./component.js";
import { type Core, componentOf } from "./core.js";
import { type Entity, entityAt, listed, toBits } from "./entity.js";
import { WeftError } from "./errors.js";
import type { ReadonlyColumn } from "./fields.js";
import { Disposable, Handle } from "./handle.js";
import { Plan, Span } from "./plan.js";
import { RowWalker } from "./rows.js";
import { RunWalker } from "./runs.js";
import { out, word } from "./scratch.js";
import type { Arguments, QueryTerm } from "./terms.js";
import { c } from "./wasm.js";
import { Watch } from "./watch.js";

const STEP_ENTITIES = 0;
const STEP_SPANS = 1;

type Visit = (...values: unknown[]) => void;

/** A cursor that no pass is using. */
interface Idle<Walker> {
  readonly cursor: Address;
  readonly walker: Walker;
}

/**
 * The entities that match some terms. From World.query(). Keep it: it remembers its views, and what
 * its change filters have seen. One that is dropped is freed by the garbage collector.
 */
export class Query<Terms extends readonly QueryTerm[] = readonly QueryTerm[]> extends Disposable {
  readonly #plan: Plan;
  readonly #byRuns: Idle<RunWalker>[] = [];
  readonly #byRows: Idle<RowWalker>[] = [];

  /** @internal */
  constructor(core: Core, terms: Terms) {
    const plan = new Plan(core, terms);
    super(
      new Handle(core, "query", c.weft_query_destroy, (query) =>
        c.weft_query_create(core.world, plan.describe(), query),
      ),
    );
    this.#plan = plan;
    this.handle.endsWith(this);
    // Made now, because an order that is made during a step has to sort everything on each pass.
    if (plan.sorted) this.#byRows.push(this.#newByRows());
  }

  /**
   * Calls `visit` for each run of neighbouring matches, with their number, a view for each field of
   * each term that has data, and their handles. The views are the world's own memory, and are valid
   * during the call. Spawning, destroying, adding and removing are errors meanwhile.
   */
  runs(
    visit: (
      ...values: [count: number, ...Arguments<Terms, "views">, entities: ReadonlyColumn<Entity>]
    ) => void,
  ): void {
    if (this.#plan.sorted)
      throw new WeftError("unsupported", "Sorted matches do not lie side by side. Use each().");
    const idle = this.#byRuns.pop() ?? this.#newByRuns();
    this.#begin();
    try {
      idle.walker.walk(idle.cursor, visit as Visit);
    } finally {
      this.#end(idle.cursor);
      this.#byRuns.push(idle);
    }
  }

  /**
   * Calls `visit` for each match, with a value for each term that has data, and then the entity.
   * The values are reused for the next match. It may change the world in any way: an entity is
   * visited only if it still matches at its turn, and not if it was spawned during the loop.
   */
  each(visit: (...values: [...Arguments<Terms, "rows">, entity: Entity]) => void): void {
    const idle = this.#byRows.pop() ?? this.#newByRows();
    this.#begin();
    try {
      idle.walker.walk(idle.cursor, visit as Visit);
    } finally {
      this.#end(idle.cursor);
      this.#byRows.push(idle);
    }
  }

  /** The matches, in the order of each(). With a change filter it is a pass, which consumes. */
  entities(): Entity[] {
    const { consumes, sorted, options } = this.#plan;
    const { address } = this.handle;
    if (!consumes && !sorted && !options.flags)
      return listed((...list) => c.weft_query_entities(address, ...list), this.count());
    const entities: Entity[] = [];
    const idle = this.#byRows.pop() ?? this.#newByRows();
    this.#begin();
    try {
      while (check(c.weft_cursor_next(idle.cursor, out)))
        entities.push(entityAt(word(word(out), Span.entities)));
    } finally {
      this.#end(idle.cursor);
      this.#byRows.push(idle);
    }
    return entities;
  }

  /** The number of matches. It consumes no changes. */
  count(): number {
    check(c.weft_query_count(this.handle.address, out));
    return word(out);
  }

  /** Whether the entity matches. It consumes no changes. */
  contains(entity: Entity): boolean {
    return c.weft_query_contains(this.handle.address, toBits(entity)) !== 0;
  }

  /** Adds the id, with its defaults, to every match. */
  addAll(id: Id<Schema | null>): void {
    const { core } = this.handle;
    core.type(componentOf(id)).requireDefault();
    this.handle.change((query) => c.weft_query_add_all(query, core.idCopy(id)));
  }

  /** Removes the id from every match. */
  removeAll(id: Pattern): void {
    this.handle.change((query) => c.weft_query_remove_all(query, this.handle.core.idCopy(id)));
  }

  /** Destroys every match. */
  destroyAll(): void {
    this.handle.change(c.weft_query_destroy_all);
  }

  /** Starts to keep track of which entities match. An error if the query has a change filter. */
  watch(): Watch {
    return new Watch(this.handle);
  }

  #begin(): void {
    // An error if its cursors are gone.
    void this.handle.address;
    ++this.handle.uses;
    ++this.handle.core.busy;
  }

  #end(cursor: Address): void {
    c.weft_cursor_reset(cursor);
    --this.handle.uses;
    --this.handle.core.busy;
    if (this.#plan.writes) this.handle.core.touch();
  }

  #newCursor(step: number): Address {
    const { core, address } = this.handle;
    const plan = this.#plan;
    const cursor = new Handle(core, "query", c.weft_cursor_destroy, (made) =>
      plan.sorted
        ? c.weft_cursor_create_sorted(address, plan.describeOrder(), made)
        : c.weft_cursor_create(address, step, made),
    );
    return this.handle.owns(cursor).address;
  }

  #newByRuns(): Idle<RunWalker> {
    return { cursor: this.#newCursor(STEP_SPANS), walker: new RunWalker(this.#plan.values) };
  }

  #newByRows(): Idle<RowWalker> {
    const walker = new RowWalker(this.handle.core, this.#plan.values);
    return { cursor: this.#newCursor(STEP_ENTITIES), walker };
  }
}
