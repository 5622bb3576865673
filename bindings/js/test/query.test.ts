import { expect, test } from "vitest";
import {
  added,
  anyOf,
  array,
  below,
  bool,
  ChildOf,
  changed,
  component,
  createWorld,
  type Entity,
  entity,
  enumOf,
  f32,
  has,
  mut,
  not,
  objectComponent,
  optional,
  pair,
  parentsFirst,
  type ReadonlyColumn,
  removed,
  string,
  tag,
  up,
} from "weft-ecs";
import { loadSearch } from "weft-ecs/search";
import { Frozen, failure, Health, Position, Velocity, world } from "./fixture.js";

const search = await loadSearch();
const spawnAt = (...xs: number[]) => world.spawnMany(xs.length, Position.withArrays({ x: xs }));

test("runs() gives typed arrays over the world's own values", () => {
  const moving = world.spawnMany(2500, Position, Velocity.with({ x: 2 }));
  world.add(moving[7], Frozen);
  const seen: Entity[] = [];
  world.query(mut(Position), Velocity, not(Frozen)).runs((count, p, v, entities) => {
    expect([p.x instanceof Float32Array, p.y.length, entities.length]).toEqual([
      true,
      count,
      count,
    ]);
    for (let i = 0; i < count; ++i) {
      p.x[i] += v.x[i];
      seen.push(entities.get(i));
    }
  });
  expect(seen).toEqual(moving.filter((_, i) => i !== 7));
  expect([...world.getMany(moving, Position, "x")]).toEqual(
    moving.map((_, i) => (i === 7 ? 0 : 2)),
  );
});

test("a pass makes no new views for the runs that have not changed", () => {
  const all = world.spawnMany(5000, Position);
  const query = world.query(mut(Position));
  const views = () => {
    const found: object[] = [];
    query.runs((_, p) => found.push(p.x));
    return found;
  };
  const first = views();
  expect(views().every((view, i) => view === first[i])).toBe(true);
  world.destroy(all[2000]);
  expect(views().filter((view) => !first.includes(view)).length).toBe(2);
});

test("a view goes on working while the memory grows under it", async () => {
  const other = await createWorld();
  const e = world.spawn(Position);
  const query = world.query(mut(Position));
  query.runs((_, p) => {
    other.spawnMany(p.x.buffer.byteLength / 8, Position);
    other
      .query(Position)
      .runs((_, { x }) => expect(x.buffer.byteLength).toBeGreaterThan(p.x.buffer.byteLength));
    p.x[0] = 5;
  });
  query.runs((_, p) => {
    p.y[0] = p.x[0] + 1;
  });
  expect(world.get(e, Position)).toEqual({ x: 5, y: 6 });
  other.dispose();
});

test("strings, entities, bools, enums, arrays and objects have views too", () => {
  const Mode = enumOf("idle", "chase");
  const Unit = component("Unit", {
    name: string,
    foe: entity,
    awake: bool,
    mode: Mode,
    at: array(f32, 2),
  });
  const Mesh = objectComponent<number[]>("Mesh");
  const [a, b] = [[1], [2]].map((mesh) => world.spawn(Unit, Mesh.with(mesh)));
  let kept: ReadonlyColumn<string> | undefined;
  world.query(mut(Unit), Mesh).runs((_, unit, meshes, entities) => {
    unit.name.set(1, `mesh ${meshes.get(1)}`);
    unit.foe.set(1, entities.get(0));
    unit.awake.set(1, true);
    unit.mode[1] = Mode.codes.chase;
    unit.at[3] = 9;
    expect(() => unit.name.get(2)).toThrow("below 2");
    kept = unit.name;
  });
  expect(world.get(b, Unit)).toEqual({
    name: "mesh 2",
    foe: a,
    awake: true,
    mode: "chase",
    at: [0, 9],
  });
  expect(() => kept?.get(0)).toThrow("after its callback");
});

test("a structural change in runs() is an error that leaves the query usable", () => {
  const [e] = spawnAt(1);
  const query = world.query(Position);
  expect(failure(() => query.runs(() => world.destroy(e))).code).toBe("locked");
  query.runs(() => {
    expect(world.has(e, tag("Unheard of"))).toBe(false);
    expect(failure(() => query.dispose()).code).toBe("locked");
  });
  expect(world.destroy(e)).toBe(true);
});

test("each() reads and writes fields, and may change the world", () => {
  const [a, b, c] = spawnAt(1, 2, 3);
  const visited: Entity[] = [];
  world.query(mut(Position)).each((p, e) => {
    visited.push(e);
    world.destroy(b);
    world.spawn(Position);
    world.add(e, Health);
    p.y = p.x * 10;
  });
  expect([visited, world.get(c, Position).y]).toEqual([[a, c], 30]);
});

test("a value of each() is an error to use once it is gone, kept, or for reading", () => {
  spawnAt(1);
  let kept = { x: 0 };
  world.query(Position).each((p: { x: number }) => {
    expect(() => {
      p.x = 2;
    }).toThrow("mut(Position)");
    expect({ ...p }).toEqual({ x: 1, y: 0 });
    kept = p;
  });
  expect(() => kept.x).toThrow("after each() had returned");
  world.query(mut(Position)).each((p, e) => {
    world.remove(e, Position);
    expect(
      failure(() => {
        p.x = 2;
      }).code,
    ).toBe("absent");
  });
  expect(world.query(Position).count()).toBe(0);
});

test("a query can be run inside itself", () => {
  spawnAt(1, 2);
  const query = world.query(Position);
  const pairs: number[][] = [];
  query.each((p) => query.each((q) => pairs.push([p.x, q.x])));
  expect(pairs).toEqual([
    [1, 1],
    [1, 2],
    [2, 1],
    [2, 2],
  ]);
});

test("terms filter, and only those with data give values", () => {
  const Owes = component("Owes", { gold: f32, days: f32 });
  const [a, b, c] = spawnAt(1, 2, 3);
  world.add(a, Frozen);
  world.set(b, Health, { hp: 5 });
  world.set(c, pair(Owes, a), { gold: 4, days: 6 });
  world.add(c, pair(ChildOf, b));
  expect(world.query(anyOf(Frozen, Health)).entities()).toEqual([a, b]);
  expect(world.query(has(Position), pair(Owes, "*"), below(b)).entities()).toEqual([c]);
  const rows: unknown[] = [];
  const query = world.query(
    optional(Frozen),
    Position,
    optional(mut(Health)),
    optional(pair(Owes, a)),
  );
  query.each((p, health, debt) => rows.push([p.x, health?.hp, debt?.days]));
  query.runs((count, p, health, debt) => rows.push([p.x[count - 1], health?.hp[0], debt?.days[0]]));
  const expected = [
    [1, undefined, undefined],
    [2, 5, undefined],
    [3, undefined, 6],
  ];
  expect(rows).toEqual([...expected, ...expected]);
  expect(() => world.query(mut(Frozen as never))).toThrow("not a tag");
});

test("up() and parentsFirst carry values down a hierarchy", () => {
  const [leaf, middle, root] = spawnAt(1, 10, 100);
  world.add(leaf, pair(ChildOf, middle));
  world.add(middle, pair(ChildOf, root));
  world.query(mut(Position), up(Position), parentsFirst).each((p, above, e) => {
    world.add(e, Frozen);
    p.x += above.x;
  });
  const above: unknown[] = [];
  world.query(optional(up(Position))).runs((_, p) => above.push(p?.x[0]));
  expect([world.get(leaf, Position).x, above]).toEqual([111, [110, 100, undefined]]);
});

test("a sorted query follows its keys and groups", () => {
  const [a, b, c] = spawnAt(3, 1, 2);
  const sorted = world.query(search.sortedBy(Position, "x"));
  expect(sorted.entities()).toEqual([b, c, a]);
  world.query(mut(Position)).runs((count, p) => {
    for (let i = 0; i < count; ++i) p.x[i] *= -1;
  });
  expect(sorted.entities()).toEqual([a, c, b]);
  world.add(a, pair(ChildOf, b));
  expect(world.query(search.sortedBy(Position, "x"), search.groupedBy(ChildOf)).entities()).toEqual(
    [c, b, a],
  );
  expect(() => sorted.runs(() => {})).toThrow("each()");
});

test("change filters report each change once, writes through views too", () => {
  const [a, b] = spawnAt(1, 2);
  const filters = [added(Position), changed(Position), removed(Position)].map((term) =>
    world.query(term),
  );
  const news = () => filters.map((query) => query.entities());
  expect(news()).toEqual([[a, b], [a, b], []]);
  world.query(Position).runs(() => {});
  expect(news()).toEqual([[], [], []]);
  world.remove(a, Position);
  world.query(mut(Position)).runs(() => {});
  expect(news()).toEqual([[], [b], [a]]);
});

test("an exception in a pass keeps the changes that it had not reached", () => {
  const [, gap, last] = spawnAt(1, 2, 3);
  world.destroy(gap);
  const query = world.query(added(Position));
  expect(() =>
    query.runs(() => {
      throw new RangeError("mine");
    }),
  ).toThrow(RangeError);
  expect(query.entities()).toEqual([last]);
});

test("batches change every match", () => {
  const [a] = spawnAt(1, 2);
  const query = world.query(Position);
  query.addAll(Health);
  query.removeAll(Position);
  expect([query.contains(a), world.get(a, Health).hp]).toEqual([false, 100]);
  world.query(Health).destroyAll();
  expect(world.size).toBe(0);
});

test("a watch reports entries and exits at once, and their net result later", () => {
  const [a, b] = spawnAt(1, 2);
  const watch = world.query(Position, not(Frozen)).watch();
  const heard: unknown[] = [];
  watch.onEnter((e) => heard.push(["in", e]));
  watch.onExit((e) => heard.push(["out", world.get(e, Position).x]));
  world.add(a, Frozen);
  world.remove(a, Frozen);
  const [c] = spawnAt(3);
  world.destroy(b);
  expect(heard).toEqual([
    ["out", 1],
    ["in", a],
    ["in", c],
    ["out", 2],
  ]);
  expect([watch.entered(), watch.exited(), watch.size, watch.contains(c)]).toEqual([
    [c],
    [b],
    2,
    true,
  ]);
  watch.onEnter(() => watch.dispose());
  spawnAt(4);
  expect(failure(() => watch.size).code).toBe("disposed");
});

test("a join gives each solution, with its variables by name", () => {
  const [Docked, Blockaded] = [tag("Docked"), tag("Blockaded")];
  const [open, closed] = [world.spawn(), world.spawn(Blockaded)];
  const ships = [open, open, closed].map((port) => world.spawn(pair(Docked, port)));
  const join = search.join(world, "(Docked, $port), !Blockaded($port)");
  expect(join.matches()).toEqual([
    { this: ships[0], port: open },
    { this: ships[1], port: open },
  ]);
  expect([join.count(), join.bind("port", closed).count()]).toEqual([2, 0]);
  expect(() =>
    join.each(() => {
      throw new RangeError("mine");
    }),
  ).toThrow(RangeError);
  expect(() => search.join(world, "(Dockd, $port)")).toThrow("Did you mean 'Docked'?");
});

test("indexes see writes through views, even in the middle of a pass", () => {
  const Label = component("Label", { text: string });
  const all = world.spawnMany(3000, Position);
  const [byLabel, byX] = [
    search.index(world, Label, "text"),
    search.orderedIndex(world, Position, "x"),
  ];
  const space = search.spatialIndex(world, Position, ["x", "y"], 4);
  let written = 0;
  world.query(mut(Position)).runs((count, p) => {
    expect(byX.range(1).length).toBe(written);
    for (let i = 0; i < count; ++i) p.x[i] = ++written;
  });
  world.set(all[5], Label, { text: "six" });
  expect([byLabel.find("six"), byLabel.find("seven"), byX.range(2, 4)]).toEqual([
    all[5],
    null,
    all.slice(1, 3),
  ]);
  expect([space.within([3000, 0], 0.5), space.inBox([0, 0], [1, 1])]).toEqual([
    [all[2999]],
    [all[0]],
  ]);
  expect(space.nearest([10.2, 0], 2)).toEqual([all[9], all[10]]);
  expect(() => space.within([1] as never, 1)).toThrow("an array of 2 numbers");
});

test("views, rows and a plain Map agree through random changes, compaction and rewinds", () => {
  let seed = 1;
  const random = (below: number) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * below);
  };
  const history = world.history(1);
  const query = world.query(mut(Position), not(Frozen));
  let model = new Map<Entity, { x: number; frozen: boolean }>();
  let captured = structuredClone(model);
  history.capture();
  for (let step = 0; step < 600; ++step) {
    const e = [...model.keys()][random(model.size)];
    const state = model.get(e);
    const choice = state === undefined ? 0 : random(12);
    if (choice < 2) {
      for (const born of world.spawnMany(random(60), Position, random(2) ? Health : Velocity))
        model.set(born, { x: 0, frozen: false });
    } else if (choice < 5) {
      world.destroy(e);
      model.delete(e);
    } else if (choice < 8 && state !== undefined) {
      state.frozen = world.add(e, Frozen) || !world.remove(e, Frozen);
    } else if (choice === 8) {
      world.compact(random(2) ? 20 : undefined);
    } else if (choice === 9) {
      history.capture();
      captured = structuredClone(model);
    } else if (choice === 10) {
      history.rewind();
      model = structuredClone(captured);
    }
    query.runs((count, p) => {
      for (let i = 0; i < count; ++i) ++p.x[i];
    });
    query.each((p) => {
      p.x += 2;
    });
    for (const value of model.values()) value.x += value.frozen ? 0 : 3;
    expect(world.getMany([...model.keys()], Position, "x").join()).toBe(
      [...model.values()].map(({ x }) => x).join(),
    );
  }
  expect(model.size).toBeGreaterThan(1000);
});
