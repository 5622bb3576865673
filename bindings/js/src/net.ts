// The entry point "weft-ecs/net": replication, in the packets that C++ uses. It opens no socket.

import type { Address } from "./abi.js";
import { type Bytes, storeBytes } from "./bytes.js";
import { check, keep, Trampoline, trampoline } from "./callbacks.js";
import type { Component, Schema, ValueOf } from "./component.js";
import type { Core } from "./core.js";
import { type Entity, entityAt, fromBits, storeEntities, toBits } from "./entity.js";
import { checkedCount, refuse } from "./errors.js";
import { Disposable, Handle } from "./handle.js";
import type { SpatialIndex } from "./indexes.js";
import { startFiles } from "./parts.js";
import { Query } from "./query.js";
import { alloc, doubles, out, scoped, sized, word, words } from "./scratch.js";
import { text } from "./text.js";
import { c, heap } from "./wasm.js";
import type { World } from "./world.js";

export type { Bytes };

/** Floats that are sent in fewer bits. A value outside the range arrives as the nearer end. */
export interface Quantised {
  readonly component: Component<Schema>;
  /** By default each float of the component. */
  readonly field?: string;
  readonly low: number;
  readonly high: number;
  /** From 2 to 32; by default 16. */
  readonly bits?: number;
}

/** What a publisher sends. */
export interface PublisherOptions {
  /** Components, tags and relations. */
  readonly components: readonly Component[];
  /** More of those, sent only for the entities that a feed owns. */
  readonly ownerOnly?: readonly Component[];
  /** Resources, which every feed is sent. */
  readonly resources?: readonly Component[];
  readonly quantised?: readonly Quantised[];
}

/** How a feed uses its link. */
export interface FeedOptions {
  /** The largest packet: from 128 to 65,536 bytes, and by default 1,200. */
  readonly packetBytes?: number;
  /** By default 65,536. */
  readonly bytesPerTick?: number;
}

/** How a replica treats what arrives. */
export interface ReplicaOptions {
  /** The components whose last two values are kept, for valueAt(). */
  readonly interpolated?: readonly Component<Schema>[];
  /** Components whose equal values match an entity that the client spawned early. */
  readonly matchBy?: readonly Component<Schema>[];
  /** The most that a server may make it hold. By default 2,000,000. */
  readonly maxEntities?: number;
  /** Each replica of one world needs its own. */
  readonly number?: number;
}

/** Some entities: a query's matches, a list, or a ball in a spatial index. */
export type Interest =
  | Pick<Query, "count" | "contains">
  | readonly Entity[]
  | { readonly index: SpatialIndex; readonly centre: readonly number[]; readonly radius: number };

const INTEREST_OWNED = 7;
const ABSENT = 2;

/** A C array and its length. */
function idsOf(core: Core, components: readonly Component[] = []): [Address, number] {
  return [words(components.map((component) => core.type(component).bits)), components.length];
}

function storeQuantised(core: Core, all: readonly Quantised[] = []): [Address, number] {
  const first = alloc(all.length * 32);
  for (const [n, { component, field, low, high, bits = 0 }] of all.entries()) {
    const id = core.type(component).bits;
    const name = field !== undefined ? text("A field", field) : 0;
    const at = first + n * 32;
    heap.u64[at >> 3] = id;
    heap.f64.set([low, high], (at >> 3) + 1);
    heap.u32.set([name, checkedCount("`bits`", bits)], (at >> 2) + 6);
  }
  return [first, all.length];
}

function storeInterest(interest: Interest): Address {
  if (interest instanceof Query) return sized(interest.handle.address, 0, 0, 0, 0, 0, 0);
  if (Array.isArray(interest))
    return sized(0, 0, 0, 0, 0, storeEntities(interest), interest.length);
  if (!("index" in interest)) refuse("An interest", interest, "a query, a list or a ball");
  const { index, centre, radius } = interest;
  return sized(0, index.handle.address, index.point(centre), doubles([radius]), 0, 0, 0);
}

/** Follows a server's world for all of its feeds. */
export class Publisher extends Disposable {
  /** Takes the world's present state as the one to send. By default `number` rises by one. */
  tick(number = 0): void {
    const tick = BigInt(checkedCount("The tick", number, Number.MAX_SAFE_INTEGER));
    check(c.weft_publisher_tick(this.handle.address, tick));
  }

  /** The server's end of a link to one client. It is sent everything until it has an interest. */
  feed({ packetBytes = 0, bytesPerTick = 0 }: FeedOptions = {}): Feed {
    const { core, address } = this.handle;
    const sizes = [
      checkedCount("packetBytes", packetBytes),
      checkedCount("bytesPerTick", bytesPerTick),
    ];
    return new Feed(
      new Handle(core, "feed", c.weft_feed_destroy, (feed) =>
        c.weft_feed_create(address, sized(...sizes, 0, 0), feed),
      ),
    );
  }
}

/** Writes the packets for one client. */
export class Feed extends Disposable {
  /** The packets that are due. They may be lost, repeated and reordered on their way. */
  write(): Uint8Array<ArrayBuffer>[] {
    const { core, address } = this.handle;
    const packets: Uint8Array<ArrayBuffer>[] = [];
    for (;;) {
      const packet = core.writtenBytes((to) => c.weft_feed_write(address, to));
      if (packet === null) return packets;
      packets.push(packet);
    }
  }

  /** Takes in what Replica.writeAck() gave. A bad one is an error, and changes nothing. */
  readAck(packet: Bytes): void {
    const { address } = this.handle;
    scoped(() => check(c.weft_feed_read_ack(address, ...storeBytes("The packet", packet))));
  }

  /** Replaces one of seven interests. The client is sent what is in any, with its ancestors. */
  setInterest(interest: Interest, number = 0): void {
    this.#set(checkedCount("An interest's number", number, INTEREST_OWNED - 1), interest);
  }

  /** Drops the interests, so that everything is sent again. */
  clearInterests(): void {
    check(c.weft_feed_clear_interests(this.handle.address));
  }

  /** Says which entities come with their `ownerOnly` components. */
  setOwned(entities: Interest): void {
    this.#set(INTEREST_OWNED, entities);
  }

  #set(number: number, interest: Interest): void {
    const { address } = this.handle;
    scoped(() => check(c.weft_feed_set_interest(address, number, storeInterest(interest))));
  }
}

/** The client's end of a link, which makes its world follow the server's. */
export class Replica extends Disposable {
  /** Applies a packet. A bad one is an error, and changes nothing. */
  read(packet: Bytes): void {
    this.handle.change((own) => c.weft_replica_read(own, ...storeBytes("The packet", packet)));
  }

  /** An acknowledgement for the feed; null if it would say nothing new. */
  writeAck(): Uint8Array<ArrayBuffer> | null {
    const { core, address } = this.handle;
    return core.writtenBytes((to) => c.weft_replica_write_ack(address, to));
  }

  /** The client's handle for an entity of the server; null if it is not here. */
  toLocal(server: Entity): Entity | null {
    return fromBits(c.weft_replica_to_local(this.handle.address, toBits(server)));
  }

  /** The server's handle for an entity of the client; null if it is not this replica's. */
  toServer(local: Entity): Entity | null {
    return fromBits(c.weft_replica_to_server(this.handle.address, toBits(local)));
  }

  /** The tick of the newest state that has come for an entity or, without one, of any packet. */
  lastTick(local?: Entity): number {
    const entity = local !== undefined ? toBits(local) : 0n;
    return Number(c.weft_replica_last_tick(this.handle.address, entity));
  }

  /** Sets the listener that hears of an entity just before it dies or leaves the interest. */
  onDeparture(listener: (local: Entity, died: boolean) => void): void {
    const { core, address } = this.handle;
    // As a use of the replica, which must outlast the rewind that may be calling it.
    const forward = (departure: Address) =>
      void this.handle.change(() => {
        listener(entityAt(departure), word(departure, 2) !== 0);
        return 0;
      });
    const context = keep(core.guarded(forward));
    const call = trampoline(Trampoline.departure);
    check(c.weft_replica_on_departure(address, call, context, trampoline(Trampoline.release)));
  }

  /** Chooses whether what arrives for an entity is kept back until a rewind or reconcile(). */
  predict(local: Entity, predicted = true): void {
    this.handle.change((own) => c.weft_replica_predict(own, toBits(local), +predicted));
  }

  /** The oldest tick for which something is kept back, or null. */
  correction(): number | null {
    const found = check(c.weft_replica_correction(this.handle.address, out));
    return found ? Number(heap.u64[out >> 3]) : null;
  }

  /** Puts the newest state that has arrived into the world. A rewind does so by itself. */
  reconcile(): void {
    this.handle.change(c.weft_replica_reconcile);
  }

  /** The newest value that has arrived or, with a `tick`, one between the last two. */
  valueAt<S extends Schema>(
    local: Entity,
    component: Component<S>,
    tick?: number,
  ): ValueOf<S> | undefined {
    const { core, address } = this.handle;
    const type = core.type(component);
    return scoped(() => {
      const value = type.staged({});
      const when = tick !== undefined ? doubles([tick]) : 0;
      const status = c.weft_replica_value(address, toBits(local), type.bits, when, value);
      return status !== ABSENT && check(status) ? (type.read(value) as ValueOf<S>) : undefined;
    });
  }

  /** Destroys its entities, and makes it ready for another feed. */
  clear(): void {
    this.handle.change(c.weft_replica_clear);
  }
}

/** The calls of loadNet(). */
export class Net {
  /** Starts to follow a server's world. */
  publisher({ core }: World, options: PublisherOptions): Publisher {
    return new Publisher(
      new Handle(core, "publisher", c.weft_publisher_destroy, (publisher) => {
        const desc = sized(
          ...idsOf(core, options.components),
          ...idsOf(core, options.ownerOnly),
          ...idsOf(core, options.resources),
          ...storeQuantised(core, options.quantised),
        );
        return c.weft_publisher_create(core.world, desc, publisher);
      }),
    );
  }

  /** Makes a client's world follow a feed. The world must know the components that are sent. */
  replica({ core }: World, options: ReplicaOptions = {}): Replica {
    const { interpolated, matchBy, maxEntities = 0, number = 0 } = options;
    return new Replica(
      new Handle(core, "replica", c.weft_replica_destroy, (replica) => {
        const most = checkedCount("maxEntities", maxEntities);
        const own = checkedCount("`number`", number);
        const desc = sized(...idsOf(core, interpolated), ...idsOf(core, matchBy), most, 0, 0, own);
        return c.weft_replica_create(core.world, desc, replica);
      }),
    );
  }
}

/** Loads the WebAssembly for replication, unless that has been done. */
export async function loadNet(): Promise<Net> {
  await startFiles();
  return new Net();
}
