// As abi.ts, for the functions that work only once weft-files.wasm has been loaded.

import type { Address as A, Bits, Status } from "./abi.js";

export interface FileExports {
  weft_save(world: A, desc: A): Status;
  weft_load(world: A, desc: A): Status;
  weft_merge(world: A, desc: A, added: A): Status;
  weft_reload_prefabs(world: A, desc: A): Status;
  weft_checksum(world: A, out: A): Status;

  weft_publisher_create(world: A, desc: A, out: A): Status;
  weft_publisher_destroy(publisher: A): void;
  weft_publisher_tick(publisher: A, number: bigint): Status;
  weft_feed_create(publisher: A, desc: A, out: A): Status;
  weft_feed_destroy(feed: A): void;
  weft_feed_set_interest(feed: A, number: number, interest: A): Status;
  weft_feed_clear_interests(feed: A): Status;
  weft_feed_write(feed: A, packet: A): Status;
  weft_feed_read_ack(feed: A, packet: A, size: number): Status;
  weft_replica_create(world: A, desc: A, out: A): Status;
  weft_replica_destroy(replica: A): void;
  weft_replica_read(replica: A, packet: A, size: number): Status;
  weft_replica_write_ack(replica: A, packet: A): Status;
  weft_replica_to_local(replica: A, server: Bits): Bits;
  weft_replica_to_server(replica: A, local: Bits): Bits;
  weft_replica_last_tick(replica: A, local: Bits): bigint;
  weft_replica_on_departure(replica: A, call: A, context: number, drop: A): Status;
  weft_replica_predict(replica: A, local: Bits, predicted: number): Status;
  weft_replica_correction(replica: A, tick: A): Status;
  weft_replica_reconcile(replica: A): Status;
  weft_replica_value(replica: A, local: Bits, component: Bits, tick: A, out: A): Status;
  weft_replica_clear(replica: A): Status;
}
