// @vitest-environment happy-dom

import { act, type ReactNode, StrictMode } from "react";
import { createRoot, type Root } from "react-dom/client";
import { renderToString } from "react-dom/server";
import { afterEach, describe, expect, test } from "vitest";
import {
  array,
  ChildOf,
  changed,
  component,
  type Entity,
  f32,
  mut,
  not,
  objectComponent,
  pair,
  type QueryTerm,
} from "weft-ecs";
import { useComponent, useHas, useQuery, useResource, WorldProvider } from "weft-ecs/react";
import { loadSearch } from "weft-ecs/search";
import { Frozen, Health, Position, world } from "./fixture.js";

const search = await loadSearch();
Object.assign(globalThis, { IS_REACT_ACT_ENVIRONMENT: true });

let root: Root | undefined;
afterEach(() => act(() => root?.unmount()));

function Probe<T, Given>(props: {
  useHook(given: Given): T;
  given: Given;
  report(result: T): void;
}) {
  props.report(props.useHook(props.given));
  return null;
}

function Count({ term = Position as QueryTerm }) {
  return useQuery(term).length;
}

describe.each([false, true])("with StrictMode %s", (strict) => {
  /** Renders a hook. `change` makes a change, and says whether that rendered it again. */
  async function mount<T, Given = undefined>(useResult: (given: Given) => T, first?: Given) {
    let renders = 0;
    const hook = {
      result: undefined as T,
      async change(change: () => unknown) {
        const before = renders;
        await act(async () => void change());
        return renders !== before;
      },
      async give(given: Given) {
        const tree: ReactNode = (
          <WorldProvider world={world}>
            <Probe useHook={useResult} given={given} report={report} />
          </WorldProvider>
        );
        await act(async () => root?.render(strict ? <StrictMode>{tree}</StrictMode> : tree));
      },
    };
    function report(result: T) {
      ++renders;
      hook.result = result;
    }
    root = createRoot(document.createElement("div"));
    await hook.give(first as Given);
    return hook;
  }

  test("useQuery renders again only when an entity joins or leaves", async () => {
    const [a, b] = [world.spawn(Position), world.spawn(Position, Health)];
    const hook = await mount(() => useQuery(Position, not(Frozen)));
    expect(hook.result).toEqual([a, b]);
    expect(await hook.change(() => world.set(a, Position, { x: 1 }))).toBe(false);
    expect(await hook.change(() => world.spawn(Health))).toBe(false);
    expect(await hook.change(() => [world.add(a, Frozen), world.remove(a, Frozen)])).toBe(false);
    expect(
      await hook.change(() => [world.add(a, Health), world.remove(b, Health), world.compact()]),
    ).toBe(false);
    expect(await hook.change(() => world.add(a, Frozen))).toBe(true);
    expect(hook.result).toEqual([b]);
  });

  test("useQuery follows its terms, and a sorted one its order", async () => {
    const [left, right] = world.spawnMany(2);
    const [a, b] = world.spawnMany(2, Position.withArrays({ x: [1, 2] }), pair(ChildOf, right));
    const hook = await mount(
      (parent: Entity) => useQuery(pair(ChildOf, parent), search.sortedBy(Position, "x")),
      left,
    );
    expect(hook.result).toEqual([]);
    await hook.give(right);
    expect(hook.result).toEqual([a, b]);
    await hook.change(() => world.set(a, Position, { x: 3 }));
    expect(hook.result).toEqual([b, a]);
  });

  test("useComponent sees writes through views, rewinds and deaths, and nothing else", async () => {
    const [e, other] = world.spawnMany(2, Position);
    const history = world.history(1);
    history.capture();
    const moving = world.query(mut(Position));
    const hook = await mount(
      (entity: Entity | null) => useComponent(entity, Position),
      e as Entity | null,
    );
    expect(
      await hook.change(() =>
        moving.runs((_, p) => {
          p.x[1] = 5;
        }),
      ),
    ).toBe(false);
    expect(
      await hook.change(() =>
        moving.runs((_, p) => {
          p.x[0] = Number.NaN;
        }),
      ),
    ).toBe(true);
    expect(await hook.change(() => world.set(e, Position, { x: Number.NaN }))).toBe(false);
    await hook.change(() => history.rewind());
    expect(hook.result).toEqual({ x: 0, y: 0 });
    await hook.change(() => world.destroy(e));
    expect(hook.result).toBeUndefined();
    await hook.give(other);
    expect(hook.result).toEqual({ x: 0, y: 0 });
    await hook.give(null);
    expect(hook.result).toBeUndefined();
  });

  test("useResource compares arrays by their elements, and objects by identity", async () => {
    const [Tint, Atlas] = [
      component("Tint", { rgb: array(f32, 3) }),
      objectComponent<object>("Atlas"),
    ];
    const hook = await mount(() => [useResource(Tint), useResource(Atlas)]);
    expect(await hook.change(() => world.setResource(Tint, { rgb: [1, 0, 0] }))).toBe(true);
    expect(await hook.change(() => world.setResource(Tint, { rgb: [1, 0, 0] }))).toBe(false);
    expect(await hook.change(() => world.setResource(Tint, { rgb: [1, 0, 1] }))).toBe(true);
    expect(await hook.change(() => world.setResource(Atlas, {}))).toBe(true);
    expect(await hook.change(() => world.setResource(Atlas, {}))).toBe(true);
    await hook.change(() => world.removeResource(Atlas));
    expect(hook.result).toEqual([{ rgb: [1, 0, 1] }, undefined]);
  });

  test("hooks keep their last result if the world is disposed of first", async () => {
    const e = world.spawn();
    const hook = await mount(() => useHas(e, Frozen));
    await hook.change(() => world.add(e, Frozen));
    expect([await hook.change(() => world.dispose()), hook.result]).toEqual([false, true]);
  });
});

test("hooks render on a server, and name their mistakes", () => {
  world.spawnMany(3, Position);
  const render = (node: ReactNode) =>
    renderToString(<WorldProvider world={world}>{node}</WorldProvider>);
  expect(render(<Count />)).toBe("3");
  expect(() => render(<Count term={changed(Position)} />)).toThrow("only reads");
  expect(() => renderToString(<Count />)).toThrow("WorldProvider");
});
