// One frame of the schedule: what ran on each thread, and the waves that let systems run together.

import { ask } from "./api.js";
import { byId, count, make, setText } from "./dom.js";
import { isPointedAt } from "./keyed.js";

/** @import { Span } from "./api.js" */
/** @import { ColouredPhase } from "./systems.js" */

let drawnPlan = "";

/** @param {ColouredPhase[]} phases */
function drawPlan(phases) {
  const plan = phases.map(({ name, colour, systems }) => {
    const waves = [...Map.groupBy(systems, (system) => system.wave)].sort(([a], [b]) => a - b);
    return { name, colour, waves: waves.map(([, all]) => all.map((system) => system.name)) };
  });
  if (JSON.stringify(plan) === drawnPlan) return;
  drawnPlan = JSON.stringify(plan);
  const rows = plan.map(({ name, colour, waves }) => {
    const boxes = waves.map((names, index) =>
      make("div", "wave", make("span", "handle", String(index + 1)), names.join(" | ")),
    );
    const row = make("div", "lane", make("span", "quiet", name), make("div", "waves", ...boxes));
    row.style.setProperty("--phase", colour);
    return row;
  });
  byId("plan").replaceChildren(...rows);
}

/**
 * @param {Span[]} spans
 * @param {ColouredPhase[]} phases
 */
function drawLanes(spans, phases) {
  const end = Math.max(1e-6, ...spans.map(({ start, length }) => start + length));
  const homes = new Map(
    phases.flatMap((phase) => phase.systems.map(({ name, wave }) => [name, { phase, wave }])),
  );
  /**
   * @param {Span} span
   * @param {ColouredPhase} [phase]
   */
  const bar = ({ kind, name, start, length }, phase) => {
    const label = kind === "commands" ? `commands of ${name}` : name;
    const element = make("div", `bar ${kind}`, label);
    element.title = `${label}: ${length.toFixed(3)} ms`;
    element.style.left = `${(start / end) * 100}%`;
    element.style.width = `${(length / end) * 100}%`;
    if (phase) element.style.setProperty("--phase", phase.colour);
    return element;
  };
  /**
   * @param {string} name
   * @param {HTMLElement[]} bars
   */
  const lane = (name, bars) =>
    make("div", "lane", make("span", "quiet", name), make("div", "bars", ...bars));

  const work = spans.filter(({ kind }) => kind !== "phase").sort((a, b) => a.start - b.start);
  /** @type {(Span & {phase?: ColouredPhase})[]} */
  const waves = [];
  for (const span of work.filter(({ kind }) => kind === "system")) {
    const { phase, wave = 0 } = homes.get(span.name) ?? {};
    const last = waves.at(-1);
    const name = `wave ${wave + 1}`;
    if (last?.name === name && last.phase === phase) {
      last.length = Math.max(last.length, span.start + span.length - last.start);
    } else {
      waves.push({ ...span, kind: "of-wave", name, phase });
    }
  }
  const threads = [...Map.groupBy(work, (span) => span.thread)].sort(([a], [b]) => a - b);
  const ticks = [0, 1, 2, 3, 4].map((i) =>
    make("span", "", `${+((end * i) / 4).toPrecision(3)} ms`),
  );
  byId("lanes").replaceChildren(
    lane(
      "Phases",
      spans
        .filter(({ kind }) => kind === "phase")
        .map((span) =>
          bar(
            span,
            phases.find(({ name }) => name === span.name),
          ),
        ),
    ),
    lane(
      "Waves",
      waves.map((wave) => bar(wave, wave.phase)),
    ),
    ...threads.map(([thread, own]) =>
      lane(
        `Thread ${thread + 1}`,
        own.map((span) => bar(span, homes.get(span.name)?.phase)),
      ),
    ),
    make("div", "lane", make("span"), make("div", "ticks handle", ...ticks)),
  );
}

/** @param {ColouredPhase[]} phases */
export async function refreshThreads(phases) {
  drawPlan(phases);
  const { frame, cut, spans } = await ask("threads");
  if (spans.length > 0 && isPointedAt(byId("lanes")) && byId("lanes").hasChildNodes()) return;
  const shown = `${cut ? "the start of " : ""}frame ${count(frame)}`;
  setText(byId("threads-note"), spans.length > 0 ? shown : "The next step will be drawn.");
  if (spans.length > 0) drawLanes(spans, phases);
}
