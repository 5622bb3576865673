// The functions of weft.wasm: those of <weft/weft.h> and of wasm/glue.c that the package calls. The
// build exports the names that it finds here. An id is passed as the address of a copy.

/** A place in WebAssembly's memory. Addresses stay below 2^31. */
export type Address = number;
export type Status = number;
/** A weft_entity. */
export type Bits = bigint;
type Flag = number;
type A = Address;
/** The context of a callback. */
export type Context = number;

export interface Exports {
  readonly __indirect_function_table: WebAssembly.Table;
  _initialize(): void;
  malloc(size: number): Address;
  free(memory: A): void;

  weft_js_alive(world: A, entity: number): Flag;
  weft_js_destroy(world: A, entity: number, destroyed: A): Status;
  weft_js_has(world: A, entity: number, id: A): Flag;
  weft_js_has_direct(world: A, entity: number, id: A): Flag;
  weft_js_add(world: A, entity: number, id: A, added: A): Status;
  weft_js_remove(world: A, entity: number, id: A, removed: A): Status;
  weft_js_set(world: A, entity: number, id: A, value: A): Status;
  weft_js_read(world: A, entity: number, id: A, out: A): Status;
  weft_js_fields(world: A, entity: number, id: A, writes: Flag, out: A, room: number): Status;
  weft_js_trampolines(): Address;

  weft_last_error(): Address;
  weft_fail(message: A): Status;
  weft_buffer_create(out: A): Status;
  weft_buffer_destroy(buffer: A): void;
  weft_buffer_data(buffer: A): Address;
  weft_buffer_size(buffer: A): number;

  weft_world_create(desc: A, out: A): Status;
  weft_world_destroy(world: A): Status;
  weft_world_size(world: A): number;
  weft_world_compact(world: A, most: number, moved: A): Status;
  weft_world_clear(world: A): Status;
  weft_world_apply(world: A, module: A, declare: A, context: Context): Status;
  weft_define(world: A, desc: A, out: A): Status;
  weft_require(world: A, component: Bits, required: Bits): Status;
  weft_local_tag(world: A, out: A): Status;
  weft_get_component_info(world: A, component: Bits, info: A): Status;
  weft_get_field_info(record: A, field: number, info: A): Status;
  weft_value_create(world: A, id: A, out: A): Status;
  weft_value_destroy(value: A): void;
  weft_value_data(value: A): Address;
  weft_string_get(string: A, length: A): Address;
  weft_string_set(string: A, text: A, length: number): Status;

  weft_spawn(world: A, ids: A, values: A, count: number, out: A): Status;
  weft_spawn_n(world: A, desc: A, count: number, out: A): Status;
  weft_spawn_linked(world: A, desc: A, count: number, out: A): Status;
  weft_spawn_many(world: A, desc: A, values: A, count: number, out: A): Status;
  weft_read_many(world: A, entities: A, count: number, id: A, out: A): Status;
  weft_set_many(world: A, entities: A, count: number, id: A, values: A): Status;
  weft_add_many(world: A, entities: A, count: number, id: A, added: A): Status;
  weft_remove_many(world: A, entities: A, count: number, id: A, removed: A): Status;
  weft_destroy_many(world: A, entities: A, count: number, destroyed: A): Status;
  weft_modified(world: A, entity: Bits, id: A): Status;
  weft_describe(world: A, entity: Bits, text: A): Status;
  weft_set_resource(world: A, component: Bits, value: A): Status;
  weft_find_resource(world: A, component: Bits): Address;
  weft_remove_resource(world: A, component: Bits, removed: A): Status;

  weft_target(world: A, entity: Bits, relation: Bits, n: number): Bits;
  weft_targets(world: A, entity: Bits, relation: Bits, out: A, room: number, count: A): Status;
  weft_sources(world: A, entity: Bits, relation: Bits, out: A, room: number, count: A): Status;
  weft_descendants(world: A, entity: Bits, out: A, room: number, count: A): Status;
  weft_set_enabled(world: A, entity: Bits, enabled: Flag): Status;
  weft_lookup(world: A, path: A, root: A): Bits;
  weft_find_prefab(world: A, path: A): Bits;
  weft_propagate(world: A, prefab: Bits): Status;
  weft_revert(world: A, entity: Bits, id: A, field: A): Status;

  weft_query_create(world: A, desc: A, out: A): Status;
  weft_query_destroy(query: A): void;
  weft_query_count(query: A, count: A): Status;
  weft_query_entities(query: A, out: A, room: number, count: A): Status;
  weft_query_contains(query: A, entity: Bits): Flag;
  weft_query_add_all(query: A, id: A): Status;
  weft_query_remove_all(query: A, id: A): Status;
  weft_query_destroy_all(query: A): Status;
  weft_cursor_create(query: A, step: number, out: A): Status;
  weft_cursor_destroy(cursor: A): void;
  weft_cursor_next(cursor: A, span: A): Status;
  weft_cursor_next_runs(cursor: A, runs: A): Status;
  weft_cursor_reset(cursor: A): void;

  weft_listen(world: A, of: Bits, on: number, call: A, context: Context, drop: A, out: A): Status;
  weft_listen_restore(world: A, call: A, context: Context, drop: A, out: A): Status;
  weft_connection_destroy(connection: A): void;
  weft_watch_create(query: A, out: A): Status;
  weft_watch_destroy(watch: A): void;
  weft_watch_listen(watch: A, on: number, call: A, context: Context, drop: A, out: A): Status;
  weft_watch_drain(watch: A, event: number, visit: A, context: Context): Status;
  weft_watch_size(watch: A): number;
  weft_watch_contains(watch: A, entity: Bits): Flag;

  weft_schedule_create(world: A, desc: A, out: A): Status;
  weft_schedule_destroy(schedule: A): Status;
  weft_schedule_add_phase_after(schedule: A, existing: A, name: A): Status;
  weft_schedule_add_phase_before(schedule: A, existing: A, name: A): Status;
  weft_schedule_fixed_step(schedule: A, first: A, last: A, delta: number, most: number): Status;
  weft_schedule_step(schedule: A, delta: number): Status;
  weft_system_add(schedule: A, desc: A): Status;
  weft_system_before(schedule: A, system: A, other: A): Status;
  weft_system_after(schedule: A, system: A, other: A): Status;
  weft_system_every(schedule: A, system: A, seconds: number): Status;
  weft_system_once(schedule: A, system: A): Status;
  weft_system_run_if(schedule: A, system: A, condition: A, context: Context, drop: A): Status;
  weft_system_if_resource_changed(schedule: A, system: A, resources: A, count: number): Status;
  weft_system_enable(schedule: A, system: A, on: Flag): Status;
  weft_system_remove(schedule: A, system: A): Status;
  weft_send(world: A, event: Bits, value: A): Status;

  weft_history_create(world: A, capacity: number, flags: number, out: A): Status;
  weft_history_destroy(history: A): void;
  weft_history_capture(history: A, frame: A): Status;
  weft_history_rewind(history: A, steps: number): Status;
  weft_history_size(history: A): number;
}
