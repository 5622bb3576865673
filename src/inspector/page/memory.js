import { ask } from "./api.js";
import { byId, count, find, make, setText, startDrawing } from "./dom.js";
import { cells, Keyed } from "./keyed.js";

/** @import { Cost, Replies } from "./api.js" */

const pageSlots = 1024;
/** Runs shorter than this on average make loops measurably slower. */
const shortRun = 16;
const canvas = find("map", HTMLCanvasElement);

/** @param {number} bytes */
function size(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  if (bytes < 1024 ** 2) return `${(bytes / 1024).toFixed(1)} KiB`;
  return `${(bytes / 1024 ** 2).toFixed(1)} MiB`;
}

const costs = new Keyed(
  byId("costs"),
  (/** @type {Cost} */ _, index) => String(index),
  () => {
    const element = make("tr");
    const figures = cells(element, "td");
    return {
      element,
      /** @param {Cost} cost */
      update(cost) {
        const holders =
          cost.resource && cost.count === 0
            ? ["resource", "", ""]
            : [count(cost.count), count(cost.pages), `${Math.round(cost.occupancy * 100)}%`];
        figures.show([cost.name, ...holders, (cost.atLeast ? "at least " : "") + size(cost.bytes)]);
      },
    };
  },
);

/** @param {Replies["memory"]} memory */
function drawMap({ map, groups }) {
  const side = map.length > 2000 ? 8 : map.length > 300 ? 16 : 28;
  const across = Math.max(1, Math.floor(canvas.clientWidth / side));
  canvas.style.height = `${Math.ceil(map.length / across) * side}px`;
  const pen = startDrawing(canvas);
  for (const [index, [, entities, misplaced, runs]] of map.entries()) {
    /**
     * @param {string} colour
     * @param {number} slots
     */
    const fill = (colour, slots) => {
      const height = Math.ceil(((side - 2) * slots) / pageSlots);
      const bottom = (Math.floor(index / across) + 1) * side - 2;
      pen.fillStyle = colour;
      pen.fillRect((index % across) * side, bottom - height, side - 2, height);
    };
    fill("#323946", pageSlots);
    fill(runs > 1 && entities < runs * shortRun ? "#e3b04b" : "#5b9be0", entities);
    fill("#e5645a", misplaced);
  }
  canvas.onpointermove = ({ offsetX, offsetY }) => {
    const column = Math.floor(offsetX / side);
    const page = column < across ? map[Math.floor(offsetY / side) * across + column] : undefined;
    if (!page) return;
    const [group, entities, misplaced, runs] = page;
    const contents = `${count(entities)} entities in ${count(runs)} ${runs === 1 ? "run" : "runs"}`;
    setText(byId("page-note"), `${groups[group]}: ${contents}, ${count(misplaced)} misplaced.`);
  };
}

export async function refreshMemory() {
  const memory = await ask("memory");
  costs.show(memory.components);
  setText(
    byId("memory-summary"),
    `${size(memory.bytes)} held by the world, ${count(memory.pages)} pages`,
  );
  const verdict = memory.compactHelps ? "compact() would help." : "compact() would gain little.";
  const findings = [
    `Misplaced entities: ${count(memory.misplaced)}.`,
    `Pages to free: ${count(memory.sparePages)}.`,
    `Runs to join: ${count(memory.spareRuns)}.`,
  ];
  if (memory.map.length < memory.pages) {
    findings.push(`The map shows the first ${count(memory.map.length)} pages.`);
  }
  setText(byId("verdict"), [verdict, ...findings].join(" "));
  drawMap(memory);
}
