import type { Address, Status } from "./abi.js";
import { check } from "./callbacks.js";
import type { Core } from "./core.js";
import { WeftError } from "./errors.js";
import { alloc, scoped, word } from "./scratch.js";

const unreachable = new FinalizationRegistry<Handle>((handle) => handle.dispose());

/** @internal One of the C API's objects. It goes with its world at the latest. */
export class Handle {
  readonly core: Core;
  /** The calls under way that need it. */
  uses = 0;
  #address: Address;
  readonly #what: string;
  readonly #destroy: (address: Address) => unknown;
  readonly #dependents: Handle[] = [];

  /** `create` is called in a scope. */
  constructor(
    core: Core,
    what: string,
    destroy: (address: Address) => unknown,
    create: (result: Address) => Status,
  ) {
    this.core = core;
    this.#what = what;
    this.#destroy = destroy;
    this.#address = scoped(() => {
      const result = alloc(4);
      check(create(result));
      return word(result);
    });
    core.handles.add(this);
  }

  get address(): Address {
    if (this.#address === 0) {
      const what = this.core.disposed ? `${this.#what}'s world` : this.#what;
      throw new WeftError("disposed", `The ${what} has been disposed of. Make another.`);
    }
    return this.#address;
  }

  /** Makes a call, in a scope, that may change the world and run user code. */
  change(call: (address: Address) => Status): boolean {
    const { address } = this;
    this.core.touch();
    ++this.uses;
    try {
      return scoped(() => check(call(address)));
    } finally {
      --this.uses;
    }
  }

  /** Has another disposed of just before this one. */
  owns(dependent: Handle): Handle {
    this.#dependents.push(dependent);
    return dependent;
  }

  /** Disposes of it once the garbage collector has taken `owner`, which it must not refer to. */
  endsWith(owner: object): this {
    unreachable.register(owner, this);
    return this;
  }

  dispose(): void {
    if (this.#address === 0) return;
    if (this.uses !== 0) {
      const advice = "Dispose of it after that call has returned.";
      throw new WeftError("locked", `The ${this.#what} is in use. ${advice}`);
    }
    for (const dependent of this.#dependents) dependent.dispose();
    const address = this.#address;
    this.#address = 0;
    this.core.handles.delete(this);
    this.#destroy(address);
  }
}

/** Something that holds memory of its world's until it, or the world, is disposed of. */
export abstract class Disposable {
  /** @internal */
  readonly handle: Handle;

  /** @internal */
  constructor(handle: Handle) {
    this.handle = handle;
  }

  /** Frees it. Any later use is an error, apart from another dispose(). */
  dispose(): void {
    this.handle.dispose();
  }
}
