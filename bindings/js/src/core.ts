// What a World and the objects made from it share.

import type { Address, Bits, Status } from "./abi.js";
import { type Callback, check, keep, lend, Trampoline, trampoline } from "./callbacks.js";
import { Component, Pair, type Pattern, Wildcard } from "./component.js";
import { MAX_GENERATION, storeEntity } from "./entity.js";
import { refuse, WeftError } from "./errors.js";
import { Handle } from "./handle.js";
import { alloc, out, scoped, sized, word } from "./scratch.js";
import { describe, StoredType } from "./stored-type.js";
import { decode, text } from "./text.js";
import { c, heap } from "./wasm.js";

const WORLD_STRICT = 1;
const ANY = 0xffffffff00000001n;
const NAME_CONFLICT = 11;

export function componentOf(id: Pattern): Component {
  if (id instanceof Component) return id;
  if (id instanceof Pair || id instanceof Wildcard) return id.relation;
  return refuse("An id", id, "a component, a tag or a pair");
}

export class Core {
  /** Changes with each call that may have changed the world. */
  epoch = 0;
  /** The passes and callbacks under way. */
  busy = 0;
  /** Set once there is a history, whose rewinds undo the definitions that are in no module. */
  rewindable = false;
  readonly strict: boolean;
  readonly handles = new Set<Handle>();

  #world: Address;
  readonly #buffer: Address;
  /** By Component.number. */
  #types: (StoredType | undefined)[] = [];
  #modules = 0;
  readonly #subscribers = new Set<() => void>();
  #wantsNews = false;

  constructor(strict: boolean) {
    this.strict = strict;
    const flags = strict ? WORLD_STRICT : 0;
    scoped(() => check(c.weft_world_create(sized(flags, MAX_GENERATION, 0, 0, 0), out)));
    this.#world = word(out);
    check(c.weft_buffer_create(out));
    this.#buffer = word(out);
  }

  get disposed(): boolean {
    return this.#world === 0;
  }

  /** The weft_world. */
  get world(): Address {
    if (this.#world === 0)
      throw new WeftError("disposed", "The world has been disposed of. Make another.");
    return this.#world;
  }

  /** The same, for a call that may change it. */
  changing(): Address {
    this.touch();
    return this.world;
  }

  touch(): void {
    this.epoch = (this.epoch + 1) & 0x3fffffff;
    if (this.#wantsNews) this.#sendNews();
  }

  /** Calls `subscriber` in a microtask after the world may have changed. */
  subscribe(subscriber: () => void): () => void {
    this.#subscribers.add(subscriber);
    this.#wantsNews = true;
    return () => void this.#subscribers.delete(subscriber);
  }

  #sendNews(): void {
    this.#wantsNews = false;
    queueMicrotask(() => {
      this.#wantsNews = this.#subscribers.size !== 0;
      for (const subscriber of [...this.#subscribers]) subscriber();
    });
  }

  /** Undefined if the world has not met it. */
  known(component: Component): StoredType | undefined {
    const type = this.#types[component.number];
    return type === undefined && component.builtin !== undefined ? this.type(component) : type;
  }

  type(component: Component): StoredType {
    return this.#types[component.number] ?? this.#define(component);
  }

  #define(component: Component): StoredType {
    if (!(component instanceof Component)) refuse("A component", component, "from component()");
    const type = scoped(() => new StoredType(this.world, component, this.#declare(component)));
    this.#types[component.number] = type;
    for (const required of component.requires) {
      const other = this.type(required);
      other.requireDefault();
      check(c.weft_require(this.world, type.bits, other.bits));
    }
    return type;
  }

  #declare(component: Component): Bits {
    if (component.builtin) return component.builtin;
    const id = alloc(8);
    if (component.builtin === 0n) {
      check(c.weft_local_tag(this.world, id));
    } else {
      const desc = describe(component);
      const define = () => c.weft_define(this.world, desc, id);
      check(this.rewindable ? this.#inNewModule(define) : define());
    }
    return heap.u64[id >> 3];
  }

  // A module is applied only once, and the ids that its name stands for may be another's.
  #inNewModule(define: () => Status): Status {
    for (let called = false; ; ) {
      const name = text("A module", `weft-ecs ${this.#modules++}`);
      const status = lend(
        () => {
          called = true;
          return define();
        },
        (context) => c.weft_world_apply(this.world, name, trampoline(Trampoline.plain), context),
      );
      if (called || status !== NAME_CONFLICT) return status;
    }
  }

  /** Its weft_id, which for a pair lasts until the scope ends. The C function must not write it. */
  id(id: Pattern): Address {
    return id instanceof Component ? this.type(id).id : this.idCopy(id);
  }

  /** A weft_id to pass by value, until the scope ends. */
  idCopy(id: Pattern): Address {
    const first = this.type(componentOf(id)).id >> 2;
    const copy = alloc(16);
    const { i32 } = heap;
    for (let i = 0; i < 4; ++i) i32[(copy >> 2) + i] = i32[first + i];
    if (id instanceof Pair) storeEntity(copy + 8, id.target, "A pair's target");
    if (id instanceof Wildcard) heap.u64[(copy >> 3) + 1] = ANY;
    return copy;
  }

  /** Calls `write` with a weft_buffer, and gives the address and length of what it wrote. */
  written(write: (buffer: Address) => Status): [Address, number] | null {
    if (!check(write(this.#buffer))) return null;
    return [c.weft_buffer_data(this.#buffer), c.weft_buffer_size(this.#buffer)];
  }

  writtenText(write: (buffer: Address) => Status): string {
    const result = this.written(write);
    return result !== null ? decode(...result) : "";
  }

  writtenBytes(write: (buffer: Address) => Status): Uint8Array<ArrayBuffer> | null {
    const result = this.written(write);
    return result !== null ? heap.u8.slice(result[0], result[0] + result[1]) : null;
  }

  /** Wraps user code that C is to call. The change that calls it may go on afterwards. */
  guarded(callback: Callback): Callback {
    return (argument) => {
      ++this.busy;
      this.touch();
      try {
        return callback(argument);
      } finally {
        --this.busy;
        this.touch();
      }
    };
  }

  /** Connects a listener with one of C's functions, and gives a function that disconnects it. */
  connect(
    listener: Callback,
    connect: (call: Address, context: number, drop: Address, connection: Address) => Status,
  ): () => void {
    const call = trampoline(Trampoline.withArgument);
    const drop = trampoline(Trampoline.release);
    const handle = new Handle(this, "listener", c.weft_connection_destroy, (connection) =>
      connect(call, keep(this.guarded(listener)), drop, connection),
    );
    return () => handle.dispose();
  }

  dispose(): void {
    if (this.disposed) return;
    if (this.busy !== 0) {
      const advice = "Dispose of it after that has returned.";
      throw new WeftError(
        "locked",
        `The world is in the middle of a loop or a callback. ${advice}`,
      );
    }
    for (const handle of [...this.handles].reverse()) handle.dispose();
    check(c.weft_world_destroy(this.changing()));
    this.#world = 0;
    c.weft_buffer_destroy(this.#buffer);
    for (const type of this.#types) c.free(type?.id ?? 0);
    this.#types = [];
  }
}
