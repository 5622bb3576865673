// Numbers over the frames of the history, drawn above the timeline.

import { ask, Refusal } from "./api.js";
import { attempt, byId, make, setText, startDrawing, symbolButton } from "./dom.js";
import { place } from "./place.js";
import { refreshNow } from "./refresh.js";
import { framesHeld, scrub } from "./timeline.js";

/** @import { Owner, Replies } from "./api.js" */

const mostPlots = 3;
/** Half the width of the slider's thumb, so that a frame lies above its place on the slider. */
const margin = 8;
/**
 * By the text of its request.
 * @type {Map<string, {element: HTMLElement, refresh(): Promise<void>}>}
 */
const plots = new Map();

/** @param {number} number */
const rounded = (number) => String(Number.isInteger(number) ? number : +number.toPrecision(6));

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Replies["plot"]} plot
 * @returns {string} The figures.
 */
function draw(canvas, { first, stride, values }) {
  const pen = startDrawing(canvas);
  const known = values.filter((value) => value !== null);
  if (known.length === 0)
    return "No frame holds it. A history leaves out what is local or transient.";
  const [least, most] = [Math.min(...known), Math.max(...known)];
  const { clientWidth: width, clientHeight: height } = canvas;
  /** @param {number} index */
  const x = (index) => margin + ((width - 2 * margin) * index) / Math.max(1, values.length - 1);
  /** @param {number} value */
  const y = (value) => 4 + (height - 8) * (most > least ? (most - value) / (most - least) : 0.5);

  pen.strokeStyle = "#6cb2ff";
  pen.lineWidth = 2;
  pen.lineCap = pen.lineJoin = "round";
  for (const [index, value] of values.entries()) {
    if (value === null) continue;
    if ((values[index - 1] ?? null) === null) pen.moveTo(x(index), y(value));
    pen.lineTo(x(index), y(value));
  }
  pen.stroke();
  const at = place.frame === undefined ? values.length - 1 : (place.frame - first) / stride;
  pen.fillStyle = "#e3b04b";
  if (place.frame !== undefined) pen.fillRect(x(at) - 0.5, 0, 1, height);
  const value = values[Math.round(at)] ?? null;
  return `${value === null ? "absent" : rounded(value)} (${rounded(least)} to ${rounded(most)})`;
}

/** @param {string} key */
function removePlot(key) {
  plots.get(key)?.element.remove();
  plots.delete(key);
}

/**
 * @param {string} title
 * @param {Owner & {path: number[]}} request
 */
export function addPlot(title, request) {
  const key = JSON.stringify(request);
  removePlot(key);
  if (plots.size === mostPlots) removePlot([...plots.keys()][0] ?? "");
  const canvas = make("canvas");
  canvas.role = "img";
  canvas.ariaLabel = `${title} in each frame`;
  canvas.addEventListener("click", ({ offsetX }) => {
    const share = 1 - (offsetX - margin) / (canvas.clientWidth - 2 * margin);
    attempt(() => scrub(Math.round(share * (framesHeld().held - 1))));
  });
  const figures = make("span", "handle");
  const close = symbolButton("", "×", `Close the plot of ${title}`, () => {
    byId("scrub").focus();
    removePlot(key);
  });
  const element = make("div", "plot", make("div", "title", make("h3", "", title), figures, close));
  element.append(canvas);
  byId("plots").append(element);
  const refresh = async () => {
    try {
      setText(figures, draw(canvas, await ask("plot", request)));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      setText(figures, error.message);
    }
  };
  plots.set(key, { element, refresh });
  refreshNow();
}

export async function refreshPlots() {
  for (const plot of [...plots.values()]) await plot.refresh();
}
