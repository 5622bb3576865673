// With queries that are made once, and loops over the stores.

import { createQuery, createWorld, trait } from "koota";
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
const integers = (count) => times(count, () => trait({ value: 1 }));
/** @typedef {ReturnType<typeof integers>[number]} Integer */
/** @typedef {import("koota").World} World */

/** @param {World} world @param {Integer} of */
const sumOf = (world, of) =>
  total([...world.query(of)].map((entity) => entity.get(of)?.value ?? 0));

/** @param {World} world @param {Integer[]} doubled */
function doubling(world, doubled) {
  const queries = doubled.map((one) => createQuery(one));
  return {
    run() {
      for (const query of queries) {
        world.query(query).useStores(([{ value }], entities) => {
          for (let i = 0; i < entities.length; ++i) {
            const id = entities[i].id();
            // Its stores are plain arrays, so this wraps as the others' integers do.
            value[id] = (value[id] * 2) | 0;
          }
        });
      }
    },
    sum: () => total(doubled.map((one) => sumOf(world, one))),
  };
}

function movers() {
  const [world, Position, Velocity] = [createWorld(), trait({ x: 0, y: 0 }), trait({ x: 1, y: 2 })];
  const positions = () =>
    [...world.query(Position)].map((entity) => entity.get(Position) ?? { x: 0, y: 0 });
  times(MOVING, () => world.spawn(Position, Velocity));
  return {
    world,
    query: createQuery(Position, Velocity),
    sum: () => total(positions().map(({ x, y }) => x + y)),
  };
}

/** @type {import("./workloads.js").Subject} */
export const koota = {
  packed_5() {
    const [world, all] = [createWorld(), integers(5)];
    times(COUNT, () => world.spawn(...all));
    return doubling(world, all);
  },
  simple_iter() {
    const [world, all] = [createWorld(), integers(5)];
    times(COUNT, () =>
      simpleKinds.map((kind) => world.spawn(...kind.map((n) => all[n]({ value: n + 1 })))),
    );
    const queries = swaps.map(([a, b]) => createQuery(all[a], all[b]));
    return {
      run() {
        for (const query of queries) {
          world.query(query).useStores(([{ value: a }, { value: b }], entities) => {
            for (let i = 0; i < entities.length; ++i) {
              const id = entities[i].id();
              const held = a[id];
              a[id] = b[id];
              b[id] = held;
            }
          });
        }
      },
      sum: () => total(all.map((one, n) => sumOf(world, one) * (n + 1))),
    };
  },
  frag_iter() {
    const [world, [Data, ...kinds]] = [createWorld(), integers(KINDS + 1)];
    times(OF_EACH_KIND, () => kinds.map((kind) => world.spawn(Data, kind)));
    return doubling(world, [Data, kinds[KINDS - 1]]);
  },
  move_100k() {
    const { world, query, sum } = movers();
    /** @param {{ x: number[], y: number[] }[]} stores @param {readonly import("koota").Entity[]} entities */
    function move([{ x, y }, { x: dx, y: dy }], entities) {
      for (let i = 0; i < entities.length; ++i) {
        const id = entities[i].id();
        x[id] += dx[id] * STEP;
        y[id] += dy[id] * STEP;
      }
    }
    return { run: () => world.query(query).useStores(move), sum };
  },
  entity_cycle() {
    const [world, [A, B]] = [createWorld(), integers(2)];
    times(COUNT, () => world.spawn(A));
    const [parents, spawned] = [createQuery(A), createQuery(B)];
    let holders = 0;
    return {
      run() {
        for (const _ of world.query(parents)) world.spawn(B);
        const doomed = world.query(spawned);
        holders = doomed.length;
        for (const entity of doomed) entity.destroy();
      },
      sum: () => holders + world.query(spawned).length,
    };
  },
  add_remove() {
    const [world, held, Extra] = [createWorld(), integers(10), trait({ x: 0, y: 0 })];
    const all = times(COUNT, () => world.spawn(...held));
    const extras = createQuery(Extra);
    let holders = 0;
    return {
      run() {
        for (const entity of all) entity.add(Extra);
        holders = world.query(extras).length;
        for (const entity of all) entity.remove(Extra);
      },
      sum: () => holders + world.query(extras).length,
    };
  },
};

/** With updateEach(), and no change detection. @type {import("./workloads.js").Subject} */
export const koota_each = {
  move_100k() {
    const { world, query, sum } = movers();
    return {
      run: () =>
        world.query(query).updateEach(
          ([position, velocity]) => {
            position.x += velocity.x * STEP;
            position.y += velocity.y * STEP;
          },
          { changeDetection: "never" },
        ),
      sum,
    };
  },
};
