// The requests that the program answers. Addresses are relative, so each carries the token.

/**
 * @typedef {{entities: number, paused: boolean, frame: number}} Status
 * @typedef {{id: string, name?: string, summary: string, hasChildren: boolean,
 *   values: string[]}} Row
 * @typedef {{total?: number, next?: number}} Paging `next` is the `from` of the following page.
 * @typedef {Paging & {rows: Row[]}} Rows
 * @typedef {{message: string, column: number, length: number}} Mistake
 * @typedef {{name: string, type: string, text: string, editable: boolean, path: number[],
 *   choices?: string[]}} Field
 * @typedef {{component: string, name: string, target?: string, targetName?: string, size: number,
 *   fields?: Field[], cut?: boolean}} Held
 * @typedef {{name: string, enabled: boolean, exclusive: boolean, parallel: boolean, time: number,
 *   entities: number}} System
 * @typedef {{name: string, times: number[], systems: System[]}} Phase
 * @typedef {{name: string, count: number, pages: number, bytes: number, occupancy: number}} Cost
 * @typedef {[group: number, entities: number, misplaced: number, runs: number]} Page
 *
 * @typedef {object} Replies
 * @property {Status} status
 * @property {Status} control
 * @property {Rows} tree
 * @property {Rows} search
 * @property {Rows & {columns?: string[], mistake?: Mistake}} query
 * @property {Paging & {name: string, ancestors: {id: string, name: string}[], rows: Held[]}} entity
 * @property {object} edit
 * @property {{times: number[], phases: Phase[]}} systems
 * @property {object} enable
 * @property {{bytes: number, pages: number, components: Cost[], misplaced: number,
 *   sparePages: number, spareRuns: number, compactHelps: boolean, groups: string[],
 *   map: Page[]}} memory
 */

/** The program understood a request and turned it down. */
export class Refusal extends Error {}

/**
 * @template {keyof Replies} Action
 * @param {Action} action
 * @param {object} [request]
 * @returns {Promise<Replies[Action]>}
 */
export async function ask(action, request = {}) {
  const response = await fetch(`api/${action}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(request),
  }).catch(() => {
    throw new Error("The program does not answer. If it was restarted, open its new address.");
  });
  if (response.ok) return response.json();
  const message = await response.text();
  throw response.status === 400 ? new Refusal(message) : new Error(message);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
