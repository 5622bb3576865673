// Particles that fall toward wells, and a recording of their last frames.

import { component, createWorld, f32, mut, u32 } from "weft-ecs";

export const WIDTH = 800;
export const HEIGHT = 600;
export const FRAMES_KEPT = 90;
const PARTICLES = 100_000;
const TICK = 1 / 60;

export const Position = component("Position", { x: f32, y: f32 });
export const Velocity = component("Velocity", { x: f32, y: f32 });
export const Well = component("Well", { pull: f32.default(12_000) });
/** A resource, so a rewind takes it back too. */
export const Clock = component("Clock", { frame: u32 });

export const world = await createWorld();

const angles = Float32Array.from({ length: PARTICLES }, (_, i) => i * 2.399963);
const radius = (i: number) => 40 + 220 * Math.sqrt(i / PARTICLES);
world.spawnMany(
  PARTICLES,
  Position.withArrays({
    x: angles.map((angle, i) => WIDTH / 2 + radius(i) * Math.cos(angle)),
    y: angles.map((angle, i) => HEIGHT / 2 + radius(i) * Math.sin(angle)),
  }),
  Velocity.withArrays({
    x: angles.map((angle) => -80 * Math.sin(angle)),
    y: angles.map((angle) => 80 * Math.cos(angle)),
  }),
);
world.spawn(Well, Position.with({ x: WIDTH / 2 - 30, y: HEIGHT / 2 }));
world.setResource(Clock, {});

const wells = world.query(Well, Position);
const pulled = world.query(Position, mut(Velocity));
const moving = world.query(mut(Position), Velocity);

const schedule = world
  .schedule()
  .add({
    name: "pull",
    phase: "physics",
    run({ delta }) {
      wells.each(({ pull }, { x, y }) => {
        pulled.runs((count, position, velocity) => {
          for (let i = 0; i < count; ++i) {
            const dx = x - position.x[i];
            const dy = y - position.y[i];
            const push = (pull * delta) / (dx * dx + dy * dy + 400);
            velocity.x[i] += dx * push;
            velocity.y[i] += dy * push;
          }
        });
      });
    },
  })
  .add({
    name: "move",
    phase: "physics",
    run({ delta, tick }) {
      moving.runs((count, position, velocity) => {
        for (let i = 0; i < count; ++i) {
          position.x[i] += velocity.x[i] * delta;
          position.y[i] += velocity.y[i] * delta;
        }
      });
      world.setResource(Clock, { frame: tick + 1 });
    },
  });

const history = world.history(FRAMES_KEPT);
history.capture();

export function advance(): void {
  schedule.step(TICK);
  history.capture();
}

/** Rewinds to an earlier frame, or plays on to a later one. */
export function goTo(frame: number): void {
  const now = world.resource(Clock).frame;
  if (frame < now) history.rewind(Math.min(now - frame, history.size - 1));
  for (let next = now; next < frame; ++next) advance();
}
