export type {
  Arrays,
  ArraysPart,
  Component,
  Data,
  Holding,
  Id,
  Input,
  Pair,
  Part,
  Pattern,
  Schema,
  Traits,
  Value,
  ValueOf,
  Wildcard,
} from "./component.js";
export {
  ChildOf,
  component,
  Disabled,
  Local,
  Name,
  objectComponent,
  Prefab,
  pair,
  tag,
} from "./component.js";
export { type Entity, entityToString } from "./entity.js";
export { type ErrorCode, WeftError } from "./errors.js";
export type { Column, Enum, Field, ReadonlyColumn, Scalar } from "./fields.js";
export {
  array,
  bool,
  entity,
  enumOf,
  f32,
  f64,
  i8,
  i16,
  i32,
  i64,
  string,
  u8,
  u16,
  u32,
  u64,
} from "./fields.js";
export type { History } from "./history.js";
export type { Query } from "./query.js";
export type { Phase, Schedule, System, Time } from "./schedule.js";
export type { Filter, QueryTerm, Row, Term, Views } from "./terms.js";
export {
  added,
  anyOf,
  below,
  changed,
  has,
  local,
  mut,
  named,
  not,
  optional,
  parentsFirst,
  removed,
  up,
} from "./terms.js";
export { type Setup, setup } from "./wasm.js";
export type { Watch } from "./watch.js";
export {
  createWorld,
  type Listener,
  type Spawnable,
  type World,
  type WorldOptions,
} from "./world.js";
