// The requests that the program answers. Addresses are relative, so each carries the token.

import { place } from "./place.js";

/**
 * @typedef {{entities: number, clock: number, editable: boolean, undo?: string, redo?: string,
 *   history?: {count: number, last: number}, paused: boolean, frame: number}} Status
 * @typedef {{entity: string, name?: string}} Link
 * @typedef {{id: string, name?: string, summary: string, hasChildren: boolean,
 *   place?: string}} Entity
 * @typedef {{count: number, links: {to: Link, relation?: string, value?: string}[]}} Found
 * @typedef {Entity & {values: string[], found?: Found[]}} Row
 * @typedef {{total?: number, next?: number, gaveUp?: boolean}} Paging `next` is the `from` of the
 *   following page.
 * @typedef {Paging & {rows: Row[], from?: number}} Rows
 * @typedef {{message: string, column: number, length: number}} Mistake
 * @typedef {{entity: string, name: string, kind: string}} Type
 *
 * @typedef {{entity?: string, component: string, target?: string}} Owner
 * @typedef {{name: string, type: string, text: string, editable: boolean, path: number[],
 *   choices?: string[], link?: Link, rest?: number, before?: string}} Field
 * @typedef {{component: string, name: string, target?: string, targetName?: string, size: number,
 *   isEntity?: boolean, ofPrefab?: boolean, change?: string, fields?: Field[]}} Held
 * @typedef {{relation?: Link, children: boolean, count: number, atLeast: boolean,
 *   links: Link[]}} Incoming
 * @typedef {{key: string, kind: string, label: string, part: Link, component?: string,
 *   field?: string, value?: string, given?: string}} Override
 * @typedef {{prefab: Link, root: Link, problem: string, count: number,
 *   overrides: Override[]}} Instance
 * @typedef {Paging & {name: string, ancestors: {id: string, name: string}[], rows: Held[],
 *   isType?: boolean, isPrefab?: boolean, hasInstances?: boolean, incoming?: Incoming[],
 *   instance?: Instance, removed?: string[]}} Detail
 * @typedef {{relation: string, name: string, from?: string, to?: string, count?: number,
 *   atLeast?: boolean}} Edge One that lacks an end stands for `count` that are left out.
 * @typedef {{of?: Link, kind: string, cut: boolean,
 *   changes: {name: string, before?: string, after: string}[]}} Changed
 * @typedef {{entity?: string, confirm?: string, note?: string, label?: string}} Outcome
 *
 * @typedef {{name: string, enabled: boolean, exclusive: boolean, parallel: boolean, time: number,
 *   entities: number, mean: number, longest: number, wave: number}} System
 * @typedef {{name: string, times: number[], systems: System[]}} Phase
 * @typedef {{kind: string, name: string, thread: number, start: number, length: number}} Span
 * @typedef {{name: string, count: number, pages: number, bytes: number, occupancy: number,
 *   resource?: boolean, atLeast?: boolean}} Cost
 * @typedef {[group: number, entities: number, misplaced: number, runs: number]} Page
 *
 * @typedef {object} Replies
 * @property {Status} status
 * @property {Rows} tree
 * @property {Rows} search
 * @property {Rows & {subject?: string, columns?: string[], linkColumns?: string[],
 *   mistake?: Mistake}} query
 * @property {{types: Type[]}} types
 * @property {Detail} entity
 * @property {Paging & {fields?: Field[], text?: string}} value
 * @property {{nodes: (Entity & {column: number})[], edges: Edge[]}} graph
 * @property {Paging & {rows: Changed[]}} changes
 * @property {{first: number, stride: number, values: (number | null)[]}} plot
 * @property {{times: number[], phases: Phase[]}} systems
 * @property {{frame: number, cut: boolean, spans: Span[]}} threads
 * @property {{bytes: number, pages: number, components: Cost[], misplaced: number,
 *   sparePages: number, spareRuns: number, compactHelps: boolean, groups: string[],
 *   map: Page[]}} memory
 */

/** The program understood a request and turned it down. */
export class Refusal extends Error {}

/** As long as the program itself lets a request wait. */
const patience = 2000;
let waiting = 0;
/** When the last reply came, or the wait for one began. */
let quietSince = 0;
/**
 * How far the program's clock was ahead of this one in the last few replies. A slow reply makes it
 * seem less.
 * @type {number[]}
 */
const leads = [];

/** Whether requests are waiting, and none has been answered for a while. */
export const isStalled = () => waiting > 0 && performance.now() - quietSince > patience + 300;

/**
 * @param {string} action
 * @param {object} request
 */
export async function post(action, request) {
  if (waiting++ === 0) quietSince = performance.now();
  const response = await fetch(`api/${action}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(request),
  })
    .catch(() => {
      throw new Error("The program does not answer. If it was restarted, open its new address.");
    })
    .finally(() => {
      waiting--;
      quietSince = performance.now();
    });
  if (response.ok) return response;
  const message = await response.text();
  throw response.status === 400 ? new Refusal(message) : new Error(message);
}

/**
 * @template {keyof Replies} Action
 * @param {Action} action
 * @param {object} [request]
 * @returns {Promise<Replies[Action]>}
 */
export async function ask(action, request = {}) {
  const reply = await (await post(action, request)).json();
  if (action === "status") leads.splice(0, leads.push(reply.clock - performance.now()) - 8);
  return reply;
}

/**
 * Asks about the world, in the frame that the timeline is at.
 * @template {keyof Replies} Action
 * @param {Action} action
 * @param {object} [request]
 */
export const look = (action, request = {}) => ask(action, { ...request, frame: place.frame });

/**
 * Asks for something to be done now or never, and not when a stopped program wakes.
 * @param {string} action
 * @param {object} request
 * @returns {Promise<Outcome & Status>} One or the other, as the action has it.
 */
export async function order(action, request) {
  if (isStalled()) throw new Error("The program is stopped, so nothing was done.");
  const lead = Math.max(...leads);
  const by = leads.length > 0 ? Math.ceil(performance.now() + lead + patience) : undefined;
  return (await post(action, { ...request, by })).json();
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
