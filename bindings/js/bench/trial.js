// Prints one subject's nanoseconds for one operation of a workload, if it has a version of that.

import { times, workloads } from "./workloads.js";

const WARM_UP_MS = 400;
const SAMPLE_MS = 25;
const SAMPLES = 11;

const [name, workload] = /** @type {[string, keyof typeof workloads]} */ (process.argv.slice(2));
/** @type {import("./workloads.js").Subject} */
const subject = (await import(`./${name.split("_")[0]}.js`))[name];
const trial = await subject[workload]?.();

if (trial !== undefined) {
  const { operations, expected } = workloads[workload];
  trial.run();
  if (trial.sum() !== expected)
    throw new Error(`${name} has the sum ${trial.sum()} in ${workload}, and not ${expected}.`);

  /** @param {number} milliseconds */
  const sample = (milliseconds) => {
    const start = performance.now();
    let rounds = 0;
    do {
      for (let i = 0; i < 4; ++i, ++rounds) trial.run();
    } while (performance.now() - start < milliseconds);
    return ((performance.now() - start) * 1e6) / rounds / operations;
  };
  sample(WARM_UP_MS);
  console.log(times(SAMPLES, () => sample(SAMPLE_MS)).sort((a, b) => a - b)[SAMPLES >> 1]);
}
