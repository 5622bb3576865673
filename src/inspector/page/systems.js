import { ask, order } from "./api.js";
import { attempt, byId, colour, count, find, make, onClick, setText, startDrawing } from "./dom.js";
import { cells, Keyed } from "./keyed.js";
import { refreshNow } from "./refresh.js";
import { status } from "./status.js";
import { refreshThreads } from "./threads.js";

/** @import { Phase, System } from "./api.js" */
/** @typedef {Phase & {colour: string}} ColouredPhase */
/** @typedef {System & {colour: string}} ColouredSystem */
/** @typedef {{name: string, times: number[], systems: ColouredSystem[]}} Group */

const framesKept = 240;
/**
 * The orders that the table's headings give, besides that in which the systems run.
 * @type {Record<string, (a: System, b: System) => number>}
 */
const orders = {
  entities: (a, b) => b.entities - a.entities,
  time: (a, b) => b.time - a.time,
  mean: (a, b) => b.mean - a.mean,
  longest: (a, b) => b.longest - a.longest,
};
let sorting = "";

/** @param {number[]} times */
const meanOf = (times) => times.reduce((sum, time) => sum + time, 0) / Math.max(1, times.length);

/** @param {ColouredSystem} system */
function systemView({ name }) {
  const box = make("input");
  box.type = "checkbox";
  let switching = false;
  box.addEventListener("change", async () => {
    switching = true;
    await attempt(() => order("enable", { name, enabled: box.checked }));
    switching = false;
  });
  const swatch = make("span", "swatch");
  const element = make("tr", "", make("td", "", make("label", "", box, swatch, name)));
  const figures = cells(element, "td");
  return {
    element,
    /** @param {ColouredSystem} system */
    update(system) {
      if (!switching) box.checked = system.enabled;
      box.disabled = !status.editable;
      swatch.style.background = system.colour;
      figures.show([
        system.exclusive ? "exclusive" : system.parallel ? "parallel" : "one task",
        system.entities ? count(system.entities) : "",
        ...[system.time, system.mean, system.longest].map((time) => time.toFixed(3)),
      ]);
    },
  };
}

const groups = new Keyed(
  byId("phases"),
  (/** @type {Group} */ group) => group.name,
  ({ name }) => {
    const head = make("tr", "", make("th", "", name));
    const figures = cells(head, "th");
    const element = make("tbody", "", head);
    const keyOf = (/** @type {ColouredSystem} */ system) => system.name;
    const rows = new Keyed(element, keyOf, systemView, element);
    return {
      element,
      /** @param {Group} group */
      update({ times, systems }) {
        const all = [times.at(-1) ?? 0, meanOf(times), Math.max(0, ...times)];
        figures.show(["", "", ...all.map((time) => time.toFixed(3))]);
        rows.show(systems);
      },
    };
  },
);

const headings = [...byId("phases").querySelectorAll("button")];
for (const heading of headings) {
  onClick(heading, () => {
    sorting = heading.value;
    for (const other of headings) {
      const sort = sorting ? "descending" : "other";
      other.parentElement?.setAttribute("aria-sort", other === heading ? sort : "none");
    }
    refreshNow();
  });
}

/**
 * @param {ColouredPhase[]} phases
 * @returns {Group[]}
 */
function grouped(phases) {
  const each = phases.map(({ name, times, systems, colour }) => ({
    name,
    times,
    systems: systems.map((system) => ({ ...system, colour })),
  }));
  const compare = orders[sorting];
  if (!compare) return each;
  const times = (each[0]?.times ?? []).map((_, frame) =>
    each.reduce((sum, phase) => sum + (phase.times[frame] ?? 0), 0),
  );
  return [{ name: "All phases", times, systems: each.flatMap((one) => one.systems).sort(compare) }];
}

/**
 * @param {number[]} times
 * @param {ColouredPhase[]} stack
 */
function plot(times, stack) {
  const canvas = find("plot", HTMLCanvasElement);
  const pen = startDrawing(canvas);
  const left = 64;
  const bottom = canvas.clientHeight - 8;
  const width = (canvas.clientWidth - left) / framesKept;
  // A rare long frame runs off the top, so that it does not flatten the others.
  const usual = [...times].sort((a, b) => a - b)[Math.floor(times.length * 0.95)] ?? 0;
  const ceiling = 2 ** Math.ceil(Math.log2(Math.max(0.25, usual * 1.2)));
  const scale = (bottom - 8) / ceiling;
  /** @param {number} frame */
  const x = (frame) => left + (framesKept - times.length + frame) * width;

  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  for (let quarter = 0; quarter <= 4; quarter++) {
    const time = (ceiling * quarter) / 4;
    pen.fillStyle = "#323946";
    pen.fillRect(left, Math.round(bottom - time * scale), canvas.clientWidth, 1);
    pen.fillStyle = "#929cad";
    pen.fillText(`${Number(time.toPrecision(3))} ms`, 0, bottom - time * scale);
  }
  pen.beginPath();
  for (const [frame, time] of times.entries()) {
    let y = bottom;
    for (const phase of stack) {
      const height = (phase.times[frame] ?? 0) * scale;
      y -= height;
      pen.fillStyle = phase.colour;
      pen.fillRect(Math.floor(x(frame)), y, Math.ceil(width), height);
    }
    pen.lineTo(x(frame + 0.5), bottom - time * scale);
  }
  pen.strokeStyle = "#dfe4ec";
  pen.stroke();
}

export async function refreshSystems() {
  const { times, phases: all } = await ask("systems");
  const used = all
    .map((phase, index) => ({ ...phase, colour: colour(index) }))
    .filter((phase) => phase.systems.length > 0);
  byId("no-systems").hidden = all.length > 0;
  byId("threads").hidden = all.length === 0;
  groups.show(grouped(used));
  plot(times, used);
  const figures = `mean ${meanOf(times).toFixed(2)} ms, longest ${Math.max(...times).toFixed(2)} ms`;
  setText(byId("frame-summary"), times.length > 0 ? `${times.length} frames: ${figures}` : "");
  await refreshThreads(used);
}
