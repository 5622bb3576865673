// The types and the world of tests/js/native.cpp.

import {
  array,
  bool,
  ChildOf,
  component,
  entity,
  enumOf,
  f32,
  f64,
  i32,
  Name,
  pair,
  string,
  tag,
  u64,
  type World,
} from "weft-ecs";

export const Place = component("Place", { x: f32, y: f32 });
export const Unit = component("Unit", {
  title: string,
  mode: enumOf("idle", "chase", "flee"),
  foe: entity,
  awake: bool,
  serial: u64,
  ammo: array(i32, 3),
});
export const Owes = component("Owes", { gold: f64 });
export const Elite = tag("Elite");
export const Score = component("Score", { points: i32 });
export const components = [Place, Unit, Owes, Elite, Score];

export function raiseArmy(world: World): void {
  world.destroy(world.spawn());
  const chief = world.spawn(Name.with({ value: "chief" }), Elite, Place.with({ x: 0.1, y: -2 }));
  for (let i = 0; i < 50; ++i) {
    const unit = Unit.with({
      title: `örc ${i}`,
      mode: i % 2 ? "flee" : "chase",
      foe: chief,
      awake: i % 3 === 0,
      serial: 2n ** 63n + BigInt(i),
      ammo: [i, -i, 7],
    });
    const soldier = world.spawn(Place.with({ x: i, y: i / 4 }), unit, pair(ChildOf, chief));
    world.set(soldier, pair(Owes, chief), { gold: i * 1.5 });
  }
  world.setResource(Score, { points: 42 });
}
