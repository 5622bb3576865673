// The bar that scrubs through the frames of the program's History.

import { attempt, byId, count, enable, find, onClick, setText } from "./dom.js";
import { adjust, follow, place } from "./place.js";
import { command, status } from "./status.js";

const slider = find("scrub", HTMLInputElement);
/** @type {Promise<void> | undefined} */
let pausing;

/** The frames that the history holds. */
export function framesHeld() {
  const { count: held, last } = status.history ?? { count: 0, last: 0 };
  return { held, first: last - held + 1, last };
}

/**
 * Pauses the program, and shows one of its frames.
 * @param {number} back How many frames before the newest.
 */
export async function scrub(back) {
  if (!status.paused) {
    pausing ??= command("control", { command: "pause" }).finally(() => {
      pausing = undefined;
    });
    await pausing;
  }
  const { held, first, last } = framesHeld();
  if (held > 0) adjust({ frame: Math.min(last, Math.max(first, last - back)) });
}

export function showTimeline() {
  const { held, first, last } = framesHeld();
  const { frame } = place;
  slider.min = String(1 - Math.max(held, 1));
  if (!pausing) slider.value = String((frame ?? last) - last);
  slider.ariaValueText = frame === undefined ? "now" : `frame ${frame}`;
  const range = held > 0 ? `${count(first)}–${count(last)}` : "none yet";
  const label = frame === undefined ? "Now. History frames:" : `History frame ${count(frame)} of`;
  setText(byId("frame-label"), `${label} ${range}`);
  enable(byId("earlier"), held > 0 && frame !== first);
  enable(byId("later"), frame !== undefined && frame < last);
  for (const id of ["now", "rewind", "resume-here"]) enable(byId(id), frame !== undefined);
}

const back = () => framesHeld().last - (place.frame ?? framesHeld().last + 1);
slider.addEventListener("input", () => attempt(() => scrub(-Number(slider.value))));
onClick(byId("earlier"), () => scrub(back() + 1));
onClick(byId("later"), () => scrub(back() - 1));
onClick(byId("now"), () => adjust({ frame: undefined }));
for (const id of ["rewind", "resume-here"]) {
  onClick(byId(id), () => {
    const { frame } = place;
    adjust({ frame: undefined });
    return command("rewind", { frame, resume: id === "resume-here" });
  });
}
follow("frame", showTimeline);
