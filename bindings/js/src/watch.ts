import { lend, Trampoline, trampoline } from "./callbacks.js";
import { type Entity, entityAt, toBits } from "./entity.js";
import { Disposable, Handle } from "./handle.js";
import { c } from "./wasm.js";

const ON_ENTER = 3;
const ON_EXIT = 4;

/** Keeps track of which entities match a query. Those that match at first are not reported. */
export class Watch extends Disposable {
  /** @internal */
  constructor(query: Handle) {
    super(
      new Handle(query.core, "watch", c.weft_watch_destroy, (watch) =>
        c.weft_watch_create(query.address, watch),
      ),
    );
  }

  /** The number of entities that match. */
  get size(): number {
    return c.weft_watch_size(this.handle.address);
  }

  /** Whether the entity matches. */
  contains(entity: Entity): boolean {
    return c.weft_watch_contains(this.handle.address, toBits(entity)) !== 0;
  }

  /** Calls `listener` as soon as an entity starts to match. Returns a function that stops that. */
  onEnter(listener: (entity: Entity) => void): () => void {
    return this.#listen(ON_ENTER, listener);
  }

  /** The same, when one stops matching or is destroyed. Its values can still be read. */
  onExit(listener: (entity: Entity) => void): () => void {
    return this.#listen(ON_EXIT, listener);
  }

  /** The entities that match now and did not at the last call. */
  entered(): Entity[] {
    return this.#drain(ON_ENTER);
  }

  /** The entities that matched at the last call and do not now. They may be dead. */
  exited(): Entity[] {
    return this.#drain(ON_EXIT);
  }

  #listen(event: number, listener: (entity: Entity) => void): () => void {
    const { core, address } = this.handle;
    return core.connect(
      (about) => void listener(entityAt(about)),
      (...rest) => c.weft_watch_listen(address, event, ...rest),
    );
  }

  #drain(event: number): Entity[] {
    const entities: Entity[] = [];
    const visit = trampoline(Trampoline.withArgument);
    lend(
      (about) => void entities.push(entityAt(about)),
      (context) => this.handle.change((watch) => c.weft_watch_drain(watch, event, visit, context)),
    );
    return entities;
  }
}
