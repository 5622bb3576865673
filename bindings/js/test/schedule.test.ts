import { expect, test } from "vitest";
import { component, i32, mut, string, tag } from "weft-ecs";
import { Frozen, failure, Health, Position, Velocity, world } from "./fixture.js";

test("systems run by phase, and then as ordered", () => {
  const ran: string[] = [];
  const system = (name: string) => ({ name, run: () => ran.push(name) });
  const schedule = world
    .schedule()
    .addPhaseBefore("input", "network")
    .addPhaseAfter("render", "late");
  schedule
    .add({ ...system("last"), phase: "late" })
    .add({ ...system("c"), after: ["b"] })
    .add(system("b"))
    .add({ ...system("a"), before: ["b"] })
    .add({ ...system("first"), phase: "network" });
  schedule.step(1);
  schedule.enable("a", false);
  schedule.remove("last");
  schedule.step(1);
  expect(ran.join(" ")).toBe("first a b c last first b c");
});

test("a fixed step runs once for each whole tick", () => {
  const [ticks, alphas]: [unknown[], number[]] = [[], []];
  const schedule = world.schedule().fixedStep("physics", "physics", 0.25);
  schedule.add({
    name: "fall",
    phase: "physics",
    run: ({ tick, delta, elapsed }) => ticks.push([tick, delta, elapsed]),
  });
  schedule.add({ name: "draw", phase: "render", run: ({ alpha }) => alphas.push(alpha) });
  schedule.step(0.625);
  expect([ticks, alphas]).toEqual([
    [
      [0, 0.25, 0],
      [1, 0.25, 0.25],
    ],
    [0.5],
  ]);
});

test("timers and conditions gate a system", () => {
  const runs = { every: 0, once: 0, runIf: 0, ifChanged: 0 };
  const counting = (name: keyof typeof runs) => ({ name, run: () => ++runs[name] });
  const schedule = world
    .schedule()
    .add({ ...counting("every"), every: 2 })
    .add({ ...counting("once"), once: true })
    .add({ ...counting("runIf"), runIf: () => world.findResource(Health) !== undefined })
    .add({ ...counting("ifChanged"), ifChanged: [Health] });
  for (let step = 0; step < 6; ++step) {
    if (step === 3) world.setResource(Health, {});
    schedule.step(1);
  }
  expect(runs).toEqual({ every: 3, once: 1, runIf: 3, ifChanged: 1 });
});

test("a system gets each event once, and again after a rewind", () => {
  const Hit = component("Hit", { damage: i32, by: string });
  const heard: string[] = [];
  const schedule = world.schedule().add({
    name: "hurt",
    inbox: [Hit, Frozen],
    run(_, hits, freezes) {
      heard.push(`${hits.map((hit) => `${hit.damage} ${hit.by}`)}|${freezes.length}`);
      if (freezes.length !== 0) world.send(Hit, { by: "a name too long to be stored in place" });
    },
  });
  const history = world.history(1);
  world.send(Hit, { damage: 3, by: "orc" });
  world.send(Frozen);
  history.capture();
  schedule.step(1);
  schedule.step(1);
  history.rewind();
  schedule.step(1);
  expect(heard).toEqual(["3 orc|1", "0 a name too long to be stored in place|0", "3 orc|1"]);
});

test("an exception in a system or a condition names the system and stops the step", () => {
  const thrown = new Error("out of ammo");
  const fail = () => {
    throw thrown;
  };
  let later = 0;
  const schedule = world
    .schedule()
    .add({ name: "fire", run: fail })
    .add({ name: "aim", runIf: fail, run() {} })
    .add({ name: "later", run: () => ++later });
  for (const name of ["fire", "aim"]) {
    const error = failure(() => schedule.step(1));
    expect([error.code, error.cause, later]).toEqual(["system_failed", thrown, 0]);
    expect(error.message).toMatch(new RegExp(`${name}.*out of ammo`));
    schedule.remove(name);
  }
  schedule.step(1);
  expect(later).toBe(1);
});

test("a system that is described wrongly is not added", () => {
  const schedule = world.schedule();
  const system = { name: "s", run() {} };
  expect(() => schedule.add({ ...system, phase: "phisics" })).toThrow("phisics");
  expect(() => schedule.add({ ...system, evry: 1 } as never)).toThrow("evry");
  expect(() => schedule.add({ ...system, every: -1 })).toThrow();
  schedule.add({ ...system, run: () => schedule.dispose() });
  expect(() => schedule.step(Number.NaN)).toThrow();
  expect(() => schedule.step(1)).toThrow("The schedule is in use");
});

test("a replay after a rewind gives the same handles, values and time", () => {
  const moving = world.query(mut(Position), Velocity);
  const schedule = world.schedule().add({
    name: "move",
    run({ tick, delta }) {
      world.spawn(Position, Velocity.with({ x: tick }));
      moving.each((p, v, e) => {
        p.x += v.x * delta;
        if (p.x > 3) world.destroy(e);
      });
    },
  });
  const history = world.history(30);
  const play = (steps: number) =>
    Array.from({ length: steps }, () => {
      schedule.step(0.1);
      history.capture();
      return moving.entities().map((e) => world.describe(e));
    });
  let restores = 0;
  world.onRestore(() => ++restores);
  const first = play(20);
  history.rewind(10);
  expect([history.size, restores, play(10)]).toEqual([10, 1, first.slice(10)]);
  expect(() => history.rewind(20)).toThrow();
});

test("components that are first used after a capture outlive the rewind", () => {
  const history = world.history(1);
  history.capture();
  const tags = Array.from({ length: 600 }, (_, i) => tag(`T${i}`));
  const query = world.query(Health);
  world.spawn(Health, ...tags);
  history.rewind();
  expect(query.count()).toBe(0);
  const e = world.spawn(Health, ...tags);
  expect([query.entities(), world.has(e, tags[599])]).toEqual([[e], true]);
});
