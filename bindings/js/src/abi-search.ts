// As abi.ts, for the functions that work only once weft-search.wasm has been loaded.

import type { Address as A, Bits, Context, Status } from "./abi.js";

export interface SearchExports {
  weft_cursor_create_sorted(query: A, order: A, out: A): Status;

  weft_join_create(world: A, desc: A, out: A): Status;
  weft_join_bind(join: A, variable: A, entity: Bits, out: A): Status;
  weft_join_destroy(join: A): void;
  weft_join_variable_count(join: A): number;
  weft_join_variable_name(join: A, number: number, name: A): Status;
  weft_join_count(join: A, count: A): Status;
  weft_join_each(join: A, visit: A, context: Context): Status;
  weft_match_entity(match: A, variable: number): Bits;

  weft_index_create(world: A, desc: A, out: A): Status;
  weft_index_destroy(index: A): void;
  weft_index_all(index: A, key: A, out: A, room: number, count: A): Status;
  weft_index_range(index: A, low: A, high: A, out: A, room: number, count: A): Status;
  weft_index_within(index: A, centre: A, radius: number, out: A, room: number, count: A): Status;
  weft_index_in_box(index: A, low: A, high: A, out: A, room: number, count: A): Status;
  weft_index_nearest(index: A, centre: A, radius: number, out: A, room: number, count: A): Status;
}
