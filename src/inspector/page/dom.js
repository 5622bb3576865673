// Text reaches the page only as text nodes. The server's Content-Security-Policy makes any use of
// innerHTML throw.

import { messageOf } from "./api.js";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} [className]
 * @param {(Node | string)[]} children
 */
export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} className
 * @param {string} label
 * @param {() => unknown} action
 */
export function button(className, label, action) {
  const element = make("button", className, label);
  element.type = "button";
  onClick(element, action);
  return element;
}

/**
 * @template {HTMLElement} Type
 * @param {string} id
 * @param {new () => Type} type
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`The page lacks #${id}.`);
  return element;
}

/** @param {string} id */
export const byId = (id) => find(id, HTMLElement);

/**
 * Leaves equal text alone, so that it stays selected.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {number} number */
export const count = (number) => number.toLocaleString("en");

/**
 * A type's name without its namespaces.
 * @param {string} name
 */
export const unscoped = (name) => name.replace(/^(\w+::)+/, "");

let noticeTimer = 0;

/**
 * Says how something that the user did has ended. A failure stays until the next notice.
 * @param {string} message
 * @param {boolean} [failed]
 */
export function notify(message, failed = false) {
  const notice = byId("notice");
  setText(byId("notice-text"), message);
  notice.classList.toggle("failed", failed);
  notice.hidden = message === "";
  clearTimeout(noticeTimer);
  if (!failed && message) noticeTimer = window.setTimeout(() => notify(""), 5000);
}

/**
 * Runs an action, and shows its failure.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    notify(messageOf(error), true);
  }
}

/**
 * Unlike `disabled`, this lets a button keep the focus.
 * @param {HTMLElement} element
 * @param {boolean} enabled
 */
export function enable(element, enabled) {
  element.ariaDisabled = String(!enabled);
}

/**
 * @param {HTMLElement} element
 * @param {() => unknown} action
 */
export function onClick(element, action) {
  element.addEventListener("click", () => element.ariaDisabled === "true" || attempt(action));
}

/**
 * A button that shows a symbol, and is known by a name.
 * @param {string} className
 * @param {string} symbol
 * @param {string} name
 * @param {() => unknown} action
 */
export function symbolButton(className, symbol, name, action) {
  const element = button(`symbol ${className}`, symbol, action);
  element.ariaLabel = element.title = name;
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * One of a series of colours that are told apart easily.
 * @param {number} index
 */
export const colour = (index) => `hsl(${(210 + index * 137) % 360} 60% 62%)`;

/**
 * Clears a canvas and matches it to the screen's pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function startDrawing(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("This browser cannot draw on a canvas.");
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}
