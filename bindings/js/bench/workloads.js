// What every subject does, and what a sum over its world must then be.

/**
 * One library's version of a workload: `run` does one round, and `sum` adds up the values.
 * @typedef {{ run(): void, sum(): number }} Trial
 * @typedef {Partial<Record<keyof typeof workloads, () => Trial | Promise<Trial>>>} Subject
 */

export const COUNT = 1000;
export const KINDS = 26;
export const OF_EACH_KIND = 100;
export const MOVING = 100_000;
export const STEP = 1 / 64;

/** `operations` are those of one round. `expected` is the sum after one round from the start. */
export const workloads = {
  packed_5: { operations: 5 * COUNT, expected: 10 * COUNT },
  // A to E start at 1 to 5, and the sum weighs each by that start.
  simple_iter: { operations: 6 * COUNT, expected: (4 + 13 + 28 + 34) * COUNT },
  frag_iter: { operations: (KINDS + 1) * OF_EACH_KIND, expected: 2 * (KINDS + 1) * OF_EACH_KIND },
  move_100k: { operations: MOVING, expected: 3 * STEP * MOVING },
  // These count the holders in the middle of a round, and add those that are left at its end.
  entity_cycle: { operations: COUNT, expected: COUNT },
  add_remove: { operations: COUNT, expected: COUNT },
};

/** The components, numbered from 0, that each kind of simple_iter has. */
export const simpleKinds = [
  [0, 1],
  [0, 1, 2],
  [0, 1, 2, 3],
  [0, 1, 2, 4],
];
/** The pairs that it swaps. */
export const swaps = [
  [0, 1],
  [2, 3],
  [2, 4],
];

/** @template T @param {number} count @param {(n: number) => T} make */
export function times(count, make) {
  return Array.from({ length: count }, (_, n) => make(n));
}

/** @param {Iterable<number>} numbers */
export function total(numbers) {
  let sum = 0;
  for (const number of numbers) sum += number;
  return sum;
}
