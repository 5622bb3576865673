import type { Address } from "./abi.js";
import { check, keep, Trampoline, trampoline } from "./callbacks.js";
import type { Component, ValueOf } from "./component.js";
import type { Core } from "./core.js";
import { checkedCount, refuse, WeftError } from "./errors.js";
import { Disposable, Handle } from "./handle.js";
import { scoped, sized, word, words } from "./scratch.js";
import type { StoredType } from "./stored-type.js";
import { text } from "./text.js";
import { c, heap } from "./wasm.js";

/** One of the first phases, in their order, or one that you have added. */
export type Phase =
  | "input"
  | "pre_physics"
  | "physics"
  | "post_physics"
  | "gameplay"
  | "animation"
  | "pre_render"
  | "render"
  | (string & {});

/** The time that a system is to simulate. A rewind takes it back too. */
export interface Time {
  /** The seconds of this step, or of this tick of a fixed step. */
  readonly delta: number;
  /** The sum of the earlier deltas. */
  readonly elapsed: number;
  /** How many steps, or fixed ticks, came before. */
  readonly tick: number;
  /** How far time is beyond the last fixed tick, from 0 up to 1. */
  readonly alpha: number;
}

/** For each type of event, those sent since the system last ran, oldest first. */
export type Inboxes<Events extends readonly Component[]> = {
  [N in keyof Events]: readonly ValueOf<Events[N]["data"]>[];
};

/** A system. It runs alone, and may do anything to the world. */
export interface System<Events extends readonly Component[] = []> {
  /** Unique within the schedule. */
  readonly name: string;
  /** By default "gameplay". */
  readonly phase?: Phase;
  /** Systems of its phase that must run later. Otherwise they run in the order added. */
  readonly before?: readonly string[];
  /** Systems of its phase that must run earlier. */
  readonly after?: readonly string[];
  /** Runs it only each time that this many seconds have passed. */
  readonly every?: number;
  /** Runs it only once: at its next turn or, with `every`, after that long. */
  readonly once?: boolean;
  /** Runs it only if this returns true. It may read the world. */
  readonly runIf?: () => boolean;
  /** Runs it only if one of these resources is new, or has been set since it last ran. */
  readonly ifChanged?: readonly Component[];
  /** The types of event that `run` is given. See World.send(). */
  readonly inbox?: Events;
  readonly run: (time: Time, ...events: Inboxes<Events>) => void;
}

const settings = [
  "name",
  "phase",
  "before",
  "after",
  "every",
  "once",
  "runIf",
  "ifChanged",
  "inbox",
  "run",
];

// These two read a weft_system_call.
function timeOf(call: Address): Time {
  return {
    elapsed: heap.f64[(call >> 3) + 1],
    tick: Number(heap.u64[(call >> 3) + 2]),
    delta: heap.f32[(call >> 2) + 6],
    alpha: heap.f32[(call >> 2) + 7],
  };
}

function eventsOf(call: Address, type: StoredType, n: number): unknown[] {
  const inbox = word(call, 9) + n * 8;
  return Array.from({ length: word(inbox, 1) }, (_, i) => type.read(word(inbox) + i * type.size));
}

/** Runs systems over one world, phase by phase. From World.schedule(). */
export class Schedule extends Disposable {
  /** What a condition threw in the step under way. C has no way to fail for it. */
  #failure: WeftError | undefined;

  /** @internal */
  constructor(core: Core) {
    super(
      new Handle(core, "schedule", c.weft_schedule_destroy, (schedule) =>
        c.weft_schedule_create(core.world, 0, schedule),
      ),
    );
  }

  /** Adds a system. One that is added during a step first runs in the next. */
  add<const Events extends readonly Component[] = []>(system: System<Events>): this {
    for (const key of Object.keys(system)) {
      if (!settings.includes(key))
        refuse("A system's setting", key, `one of ${settings.join(", ")}`);
    }
    if (typeof system.run !== "function") refuse("`run`", system.run, "a function");
    const { core, address } = this.handle;
    scoped(() => {
      const name = text("A system's name", system.name);
      const phase = text("The phase", system.phase ?? "gameplay");
      const types = (system.inbox ?? []).map((event: Component) => core.type(event));
      const inbox = words(types.map((type) => type.bits));
      const run = system.run as (time: Time, ...events: unknown[]) => void;
      const callback = core.guarded((call) => {
        if (this.#failure === undefined)
          run(timeOf(call), ...types.map((type, n) => eventsOf(call, type, n)));
        return undefined;
      });
      const call = trampoline(Trampoline.withArgument);
      const drop = trampoline(Trampoline.release);
      const desc = sized(name, phase, 0, call, 0, keep(callback), drop, 0n, inbox, types.length);
      check(c.weft_system_add(address, desc));
      try {
        this.#configure(name, system);
      } catch (error) {
        c.weft_system_remove(address, name);
        throw error;
      }
    });
    return this;
  }

  #configure(name: Address, system: Omit<System, "inbox" | "run">): void {
    const { core, address } = this.handle;
    const { before = [], after = [], every, once, runIf, ifChanged } = system;
    if (!Array.isArray(before)) refuse("`before`", before, "an array of names");
    if (!Array.isArray(after)) refuse("`after`", after, "an array of names");
    for (const other of before) check(c.weft_system_before(address, name, text("A name", other)));
    for (const other of after) check(c.weft_system_after(address, name, text("A name", other)));
    if (every !== undefined) check(c.weft_system_every(address, name, every));
    if (once) check(c.weft_system_once(address, name));
    if (ifChanged !== undefined) {
      const resources = words(ifChanged.map((resource) => core.type(resource).bits));
      check(c.weft_system_if_resource_changed(address, name, resources, ifChanged.length));
    }
    if (runIf === undefined) return;
    const condition = core.guarded(() => {
      try {
        return runIf() ? 1 : 0;
      } catch (cause) {
        const message = `The runIf of the system "${system.name}" threw: ${cause}`;
        this.#failure ??= new WeftError("system_failed", message, { cause });
        return 0;
      }
    });
    const call = trampoline(Trampoline.plain);
    check(
      c.weft_system_run_if(address, name, call, keep(condition), trampoline(Trampoline.release)),
    );
  }

  /** Switches a system on or off. */
  enable(system: string, on = true): void {
    this.handle.change((own) => c.weft_system_enable(own, text("A name", system), +on));
  }

  /** Takes a system out: at once, or at the end of the step under way. */
  remove(system: string): void {
    this.handle.change((own) => c.weft_system_remove(own, text("A name", system)));
  }

  /** Adds a phase straight after another. */
  addPhaseAfter(existing: Phase, name: string): this {
    this.handle.change((own) =>
      c.weft_schedule_add_phase_after(own, text("A phase", existing), text("A phase", name)),
    );
    return this;
  }

  /** Adds a phase straight before another. */
  addPhaseBefore(existing: Phase, name: string): this {
    this.handle.change((own) =>
      c.weft_schedule_add_phase_before(own, text("A phase", existing), text("A phase", name)),
    );
    return this;
  }

  /**
   * Runs the phases from `first` to `last` once for each `delta` seconds, and at most `maxTicks`
   * times in one step. Time beyond that is dropped.
   */
  fixedStep(first: Phase, last: Phase, delta: number, maxTicks = 8): this {
    const most = checkedCount("`maxTicks`", maxTicks);
    this.handle.change((own) =>
      c.weft_schedule_fixed_step(own, text("A phase", first), text("A phase", last), delta, most),
    );
    return this;
  }

  /** Runs every phase, for `delta` seconds. If a system throws, no later one runs. */
  step(delta: number): void {
    try {
      this.handle.change((own) => c.weft_schedule_step(own, delta));
      if (this.#failure !== undefined) throw this.#failure;
    } finally {
      this.#failure = undefined;
    }
  }
}
