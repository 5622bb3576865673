import { afterEach, beforeEach } from "vitest";
import { component, createWorld, f32, i32, tag, WeftError, type World } from "weft-ecs";

export const Position = component("Position", { x: f32, y: f32 });
export const Velocity = component("Velocity", { x: f32, y: f32 });
export const Health = component("Health", { hp: i32.default(100) });
export const Frozen = tag("Frozen");

/** A fresh one for each test. */
export let world: World;
beforeEach(async () => {
  world = await createWorld();
});
afterEach(() => world.dispose());

export function failure(call: () => unknown): WeftError {
  try {
    call();
  } catch (error) {
    if (error instanceof WeftError) return error;
    throw error;
  }
  throw new Error("The call did not fail.");
}
