// Never run: tsc checks that each type is exact, and that each mistake is refused.

import { expectTypeOf } from "vitest";
import {
  array,
  type Column,
  component,
  createWorld,
  type Entity,
  entity,
  enumOf,
  f32,
  i64,
  mut,
  not,
  objectComponent,
  optional,
  pair,
  type ReadonlyColumn,
  string,
  tag,
  up,
  type Value,
} from "weft-ecs";
import { useComponent, useQuery, useResource } from "weft-ecs/react";
import { loadSearch } from "weft-ecs/search";

const search = await loadSearch();
const Position = component("Position", { x: f32, y: f32 });
const Unit = component("Unit", {
  name: string,
  mode: enumOf("idle", "chase"),
  foe: entity,
  gold: i64,
  at: array(f32, 3),
});
const Mesh = objectComponent<Date>("Mesh");
const Frozen = tag("Frozen");
type Point = { readonly x: number; readonly y: number };

const world = await createWorld();
const e = world.spawn(Position.with({ x: 1 }), Frozen, Mesh.with(new Date()));

expectTypeOf<Value<typeof Position>>().toEqualTypeOf<Point>();
expectTypeOf(world.get(e, Unit)).toEqualTypeOf<{
  readonly name: string;
  readonly mode: "idle" | "chase";
  readonly foe: Entity | null;
  readonly gold: bigint;
  readonly at: readonly number[];
}>();
expectTypeOf(world.find(e, pair(Position, e))).toEqualTypeOf<Point | undefined>();
expectTypeOf(world.get(e, Mesh)).toEqualTypeOf<Date>();
expectTypeOf(world.getMany([e], Unit, "at")).toEqualTypeOf<Float32Array>();
expectTypeOf(world.getMany([e], Unit, "mode")).toEqualTypeOf<("idle" | "chase")[]>();

world
  .query(mut(Unit), Frozen, Position, not(Frozen), optional(Mesh))
  .runs((count, unit, p, meshes, entities) => {
    expectTypeOf(count).toEqualTypeOf<number>();
    expectTypeOf(unit.gold).toEqualTypeOf<BigInt64Array>();
    expectTypeOf(unit.name).toEqualTypeOf<Column<string>>();
    expectTypeOf(p.x[0]).toEqualTypeOf<number>();
    expectTypeOf(meshes).toEqualTypeOf<ReadonlyColumn<Date> | undefined>();
    expectTypeOf(entities.get(0)).toEqualTypeOf<Entity>();
    // @ts-expect-error: the term has no mut()
    p.x[0] = 1;
  });
world
  .query(mut(Position), optional(Frozen), optional(up(Position)), pair(Unit, "*"), Mesh)
  .each((p, above, mesh, own) => {
    expectTypeOf(p).toEqualTypeOf<{ x: number; y: number }>();
    expectTypeOf(above).toEqualTypeOf<Point | undefined>();
    expectTypeOf(mesh).toEqualTypeOf<Date>();
    expectTypeOf(own).toEqualTypeOf<Entity>();
  });
search.join(world, "Ship, (At, $port), $port != $home").each((match) => {
  expectTypeOf(match).toEqualTypeOf<{
    readonly this: Entity;
    readonly port: Entity;
    readonly home: Entity;
  }>();
});
world.schedule().add({
  name: "s",
  inbox: [Position],
  run: (_, moves) => expectTypeOf(moves).toEqualTypeOf<readonly Point[]>(),
});
world.onAdd(Mesh, (_, mesh) => expectTypeOf(mesh).toEqualTypeOf<Date>());

export function useAll() {
  expectTypeOf(useQuery(Position)).toEqualTypeOf<readonly Entity[]>();
  expectTypeOf(useComponent(e, Position)).toEqualTypeOf<Point | undefined>();
  expectTypeOf(useResource(Mesh)).toEqualTypeOf<Date | undefined>();
}

// @ts-expect-error: there is no such field
world.set(e, Position, { z: 1 });
// @ts-expect-error: nor here
Position.with({ z: 1 });
// @ts-expect-error: nor here
search.sortedBy(Position, "z");
// @ts-expect-error: there is no such name
world.set(e, Unit, { mode: "flee" });
// @ts-expect-error: a number is no entity
world.destroy(7);
// @ts-expect-error: a tag has no value
world.get(e, Frozen);
// @ts-expect-error: so it cannot be written
mut(Frozen);
// @ts-expect-error: an object has no default
world.spawn(Mesh);
// @ts-expect-error: a copy cannot be written
world.get(e, Position).x = 1;
// @ts-expect-error: the event needs its value
world.send(Position);
// @ts-expect-error: the key is a string
search.index(world, Unit, "name").find(1);
// @ts-expect-error: the index has two axes
search.spatialIndex(world, Position, ["x", "y"]).within([1, 2, 3], 1);
