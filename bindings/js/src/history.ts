import { check } from "./callbacks.js";
import type { Core } from "./core.js";
import { checkedCount } from "./errors.js";
import { Disposable, Handle } from "./handle.js";
import { out } from "./scratch.js";
import { c, heap } from "./wasm.js";

/** A ring of a world's latest states, which share what did not change. From World.history(). */
export class History extends Disposable {
  /** @internal */
  constructor(core: Core, capacity: number) {
    super(
      new Handle(core, "history", c.weft_history_destroy, (history) =>
        c.weft_history_create(core.world, checkedCount("`capacity`", capacity), 0, history),
      ),
    );
    core.rewindable = true;
  }

  /** The number of frames held. */
  get size(): number {
    return c.weft_history_size(this.handle.address);
  }

  /** Adds the present state as the newest frame, and returns its number, from 0. */
  capture(): number {
    check(c.weft_history_capture(this.handle.address, out));
    return Number(heap.u64[out >> 3]);
  }

  /** Restores the frame `steps` before the newest, exactly, and drops those after it. */
  rewind(steps = 0): void {
    this.handle.change((history) => c.weft_history_rewind(history, checkedCount("`steps`", steps)));
  }
}
