// With typed arrays as stores, and queries as buffers.

import {
  addComponent,
  addEntity,
  asBuffer,
  createWorld,
  query,
  removeComponent,
  removeEntity,
} from "bitecs";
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
const integers = (count) => times(count, () => ({ value: new Int32Array(10_000) }));
const points = () => ({ x: new Float32Array(MOVING + 1), y: new Float32Array(MOVING + 1) });
/** @typedef {ReturnType<typeof integers>[number]} Integer */

/** @param {object} world @param {Integer[]} components @param {(one: Integer) => number} startOf */
function spawn(world, components, startOf = () => 1) {
  const entity = addEntity(world);
  for (const one of components) {
    addComponent(world, entity, one);
    one.value[entity] = startOf(one);
  }
  return entity;
}

/** @param {object} world @param {Integer} of */
function double(world, of) {
  const { value } = of;
  const entities = query(world, [of], asBuffer);
  for (let i = 0; i < entities.length; ++i) value[entities[i]] *= 2;
}

/** @param {object} world @param {Integer} first @param {Integer} second */
function swap(world, first, second) {
  const a = first.value;
  const b = second.value;
  const entities = query(world, [first, second], asBuffer);
  for (let i = 0; i < entities.length; ++i) {
    const entity = entities[i];
    const held = a[entity];
    a[entity] = b[entity];
    b[entity] = held;
  }
}

/** @type {import("./workloads.js").Subject} */
export const bitecs = {
  packed_5() {
    const [world, all] = [createWorld(), integers(5)];
    times(COUNT, () => spawn(world, all));
    return {
      run() {
        for (const one of all) double(world, one);
      },
      sum: () => total(all.map(({ value }) => total(value))),
    };
  },
  simple_iter() {
    const [world, all] = [createWorld(), integers(5)];
    times(COUNT, () =>
      simpleKinds.map((kind) =>
        spawn(
          world,
          kind.map((n) => all[n]),
          (one) => all.indexOf(one) + 1,
        ),
      ),
    );
    return {
      run() {
        for (const [a, b] of swaps) swap(world, all[a], all[b]);
      },
      sum: () => total(all.map(({ value }, n) => total(value) * (n + 1))),
    };
  },
  frag_iter() {
    const [world, [Data, ...kinds]] = [createWorld(), integers(KINDS + 1)];
    times(OF_EACH_KIND, () => kinds.map((kind) => spawn(world, [Data, kind])));
    const doubled = [Data, kinds[KINDS - 1]];
    return {
      run() {
        for (const one of doubled) double(world, one);
      },
      sum: () => total(doubled.map(({ value }) => total(value))),
    };
  },
  move_100k() {
    const [world, Position, Velocity] = [createWorld(), points(), points()];
    times(MOVING, () => {
      const entity = addEntity(world);
      addComponent(world, entity, Position);
      addComponent(world, entity, Velocity);
      Velocity.x[entity] = 1;
      Velocity.y[entity] = 2;
    });
    const [{ x, y }, { x: dx, y: dy }] = [Position, Velocity];
    return {
      run() {
        const entities = query(world, [Position, Velocity], asBuffer);
        for (let i = 0; i < entities.length; ++i) {
          const entity = entities[i];
          x[entity] += dx[entity] * STEP;
          y[entity] += dy[entity] * STEP;
        }
      },
      sum: () => total(x) + total(y),
    };
  },
  entity_cycle() {
    const [world, [A, B]] = [createWorld(), integers(2)];
    times(COUNT, () => spawn(world, [A]));
    let holders = 0;
    return {
      run() {
        for (const _ of query(world, [A])) {
          const entity = addEntity(world);
          addComponent(world, entity, B);
          B.value[entity] = 1;
        }
        const spawned = query(world, [B]);
        holders = spawned.length;
        for (let i = spawned.length - 1; i >= 0; --i) removeEntity(world, spawned[i]);
      },
      sum: () => holders + query(world, [B]).length,
    };
  },
  add_remove() {
    const [world, held, Extra] = [createWorld(), integers(10), points()];
    const all = times(COUNT, () => spawn(world, held));
    let holders = 0;
    return {
      run() {
        for (const entity of all) {
          addComponent(world, entity, Extra);
          Extra.x[entity] = Extra.y[entity] = 0;
        }
        holders = query(world, [Extra]).length;
        for (const entity of all) removeComponent(world, entity, Extra);
      },
      sum: () => holders + query(world, [Extra]).length,
    };
  },
};
