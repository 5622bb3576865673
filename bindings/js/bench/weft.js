import { component, createWorld, f32, has, i32, mut } from "weft-ecs";
import {
  COUNT,
  KINDS,
  MOVING,
  OF_EACH_KIND,
  STEP,
  simpleKinds,
  swaps,
  times,
  total,
} from "./workloads.js";

/** @param {number} count */
const integers = (count) => times(count, (n) => component(`C${n}`, { value: i32 }));
/** @typedef {ReturnType<typeof integers>[number]} Integer */
/** @typedef {import("weft-ecs").Views<{ value: typeof i32 }>} Integers */

/** @param {import("weft-ecs").World} world @param {Integer} of */
const sumOf = (world, of) => total(world.getMany(world.query(of).entities(), of, "value"));

/** @param {number} count @param {Integers} views */
function double(count, { value }) {
  for (let i = 0; i < count; ++i) value[i] *= 2;
}

/** @param {number} count @param {Integers} first @param {Integers} second */
function swap(count, { value: a }, { value: b }) {
  for (let i = 0; i < count; ++i) {
    const held = a[i];
    a[i] = b[i];
    b[i] = held;
  }
}

/** @typedef {import("weft-ecs").Views<{ x: typeof f32, y: typeof f32 }>} Points */
/** @param {number} count @param {Points} position @param {Points} velocity */
function move(count, { x, y }, { x: dx, y: dy }) {
  for (let i = 0; i < count; ++i) {
    x[i] += dx[i] * STEP;
    y[i] += dy[i] * STEP;
  }
}

async function movers() {
  const Position = component("Position", { x: f32, y: f32 });
  const Velocity = component("Velocity", { x: f32, y: f32 });
  const world = await createWorld();
  const all = times(MOVING, () => world.spawn(Position, Velocity.with({ x: 1, y: 2 })));
  return {
    query: world.query(mut(Position), Velocity),
    sum: () => total(world.getMany(all, Position, "x")) + total(world.getMany(all, Position, "y")),
  };
}

/** @typedef {import("weft-ecs").World} World */
/** @typedef {Pick<import("weft-ecs").Query, "count" | "entities" | "destroyAll">} Matches */
const Extra = component("Extra", { x: f32, y: f32 });

/** @param {(world: World, B: Integer, parents: Matches, spawned: Matches) => number} round */
async function cycling(round) {
  const [world, [A, B]] = [await createWorld(), integers(2)];
  times(COUNT, () => world.spawn(A));
  const [parents, spawned] = [world.query(has(A)), world.query(has(B))];
  let holders = 0;
  return {
    run() {
      holders = round(world, B, parents, spawned);
    },
    sum: () => holders + spawned.count(),
  };
}

/** @param {(world: World, all: import("weft-ecs").Entity[], extras: Matches) => number} round */
async function toggling(round) {
  const [world, held] = [await createWorld(), integers(10)];
  const all = times(COUNT, () => world.spawn(...held));
  const extras = world.query(Extra);
  let holders = 0;
  return {
    run() {
      holders = round(world, all, extras);
    },
    sum: () => holders + extras.count(),
  };
}

/** With runs(), and a call for each structural change. @type {import("./workloads.js").Subject} */
export const weft = {
  async packed_5() {
    const [world, all] = [await createWorld(), integers(5)];
    times(COUNT, () => world.spawn(...all.map((one) => one.with({ value: 1 }))));
    const queries = all.map((one) => world.query(mut(one)));
    return {
      run() {
        for (const query of queries) query.runs(double);
      },
      sum: () => total(all.map((one) => sumOf(world, one))),
    };
  },
  async simple_iter() {
    const [world, all] = [await createWorld(), integers(5)];
    times(COUNT, () =>
      simpleKinds.map((kind) => world.spawn(...kind.map((n) => all[n].with({ value: n + 1 })))),
    );
    const queries = swaps.map(([a, b]) => world.query(mut(all[a]), mut(all[b])));
    return {
      run() {
        for (const query of queries) query.runs(swap);
      },
      sum: () => total(all.map((one, n) => sumOf(world, one) * (n + 1))),
    };
  },
  async frag_iter() {
    const [world, [Data, ...kinds]] = [await createWorld(), integers(KINDS + 1)];
    times(OF_EACH_KIND, () =>
      kinds.map((kind) => world.spawn(Data.with({ value: 1 }), kind.with({ value: 1 }))),
    );
    const doubled = [Data, kinds[KINDS - 1]];
    const queries = doubled.map((one) => world.query(mut(one)));
    return {
      run() {
        for (const query of queries) query.runs(double);
      },
      sum: () => total(doubled.map((one) => sumOf(world, one))),
    };
  },
  async move_100k() {
    const { query, sum } = await movers();
    return { run: () => query.runs(move), sum };
  },
  entity_cycle: () =>
    cycling((world, B, parents, spawned) => {
      for (const _ of parents.entities()) world.spawn(B.with({ value: 1 }));
      const doomed = spawned.entities();
      for (const entity of doomed) world.destroy(entity);
      return doomed.length;
    }),
  add_remove: () =>
    toggling((world, all, extras) => {
      for (const entity of all) world.add(entity, Extra);
      const holders = extras.count();
      for (const entity of all) world.remove(entity, Extra);
      return holders;
    }),
};

/** With the calls that take many entities. @type {import("./workloads.js").Subject} */
export const weft_bulk = {
  entity_cycle: () =>
    cycling((world, B, parents, spawned) => {
      world.spawnMany(parents.count(), B.with({ value: 1 }));
      const holders = spawned.count();
      spawned.destroyAll();
      return holders;
    }),
  add_remove: () =>
    toggling((world, all, extras) => {
      world.addMany(all, Extra);
      const holders = extras.count();
      world.removeMany(all, Extra);
      return holders;
    }),
};

/** With each() in place of runs(). @type {import("./workloads.js").Subject} */
export const weft_each = {
  async move_100k() {
    const { query, sum } = await movers();
    return {
      run: () =>
        query.each((position, velocity) => {
          position.x += velocity.x * STEP;
          position.y += velocity.y * STEP;
        }),
      sum,
    };
  },
};
