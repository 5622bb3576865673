import { expect, test } from "vitest";
import {
  array,
  bool,
  ChildOf,
  component,
  createWorld,
  Disabled,
  type Entity,
  entity,
  entityToString,
  enumOf,
  f32,
  f64,
  i8,
  i16,
  i32,
  i64,
  Local,
  Name,
  objectComponent,
  Prefab,
  pair,
  setup,
  string,
  tag,
  u8,
  u16,
  u32,
  u64,
} from "weft-ecs";
import { Frozen, failure, Health, Position, world } from "./fixture.js";

const Everything = component("Everything", {
  i8,
  i16,
  i32,
  i64,
  u8,
  u16,
  u32,
  u64,
  f32,
  f64,
  bool,
  entity,
  string,
  mode: enumOf("idle", "chase").default("chase"),
  corners: array(f32.default(0.5), 3),
  title: string.default("untitled"),
});

test("each kind of field has its default and keeps its extremes", () => {
  const e = world.spawn(Everything);
  expect(world.get(e, Everything)).toEqual({
    i8: 0,
    i16: 0,
    i32: 0,
    i64: 0n,
    u8: 0,
    u16: 0,
    u32: 0,
    u64: 0n,
    f32: 0,
    f64: 0,
    bool: false,
    entity: null,
    string: "",
    mode: "chase",
    corners: [0.5, 0.5, 0.5],
    title: "untitled",
  });
  const extremes = {
    i8: -128,
    i16: -32768,
    i32: -(2 ** 31),
    i64: -(2n ** 63n),
    u8: 255,
    u16: 65535,
    u32: 2 ** 32 - 1,
    u64: 2n ** 64n - 1n,
    f32: Number.NEGATIVE_INFINITY,
    f64: Math.PI,
    bool: true,
    entity: e,
    string: `\ufeffé\0😀${"x".repeat(5000)}`,
    mode: "idle",
    corners: [1, 2, 3],
    title: "",
  } as const;
  world.set(e, Everything, extremes);
  expect(world.get(e, Everything)).toEqual(extremes);
});

test.each([
  [{ u8: 256 }, "Everything.u8 is 256, but must be a whole number from 0 to 255."],
  [{ i32: 1.5 }, "whole number"],
  [{ u64: 1 }, "a bigint"],
  [{ f32: "1" }, 'is "1", but must be a number'],
  [{ bool: 1 }, "true or false"],
  [{ entity: 7 }, "an entity"],
  [{ string: null }, "a string"],
  [{ mode: "flee" }, "one of idle, chase"],
  [{ corners: [1, 2] }, "an array of 3"],
  [{ colour: 1 }, 'A field of Everything is "colour"'],
  [5, "an object"],
])("the value %o is refused by name, and changes nothing", (bad, words) => {
  const e = world.spawn(Everything.with({ i8: 1 }));
  const given = typeof bad === "object" ? { i8: 2, ...bad } : bad;
  expect(() => world.set(e, Everything, given as never)).toThrow(words);
  expect(() => world.spawn(Everything.with(given as never))).toThrow(words);
  expect([world.get(e, Everything).i8, world.size]).toEqual([1, 1]);
});

test("set() keeps the fields that it is not given", () => {
  const e = world.spawn();
  world.set(e, Position, { x: 1 });
  world.set(e, Position, { y: 2 });
  expect(world.get(e, Position)).toEqual({ x: 1, y: 2 });
});

test("a write to the copy that get() gives is an error", () => {
  const copy: { x: number } = world.get(world.spawn(Position), Position);
  expect(() => {
    copy.x = 1;
  }).toThrow(TypeError);
});

test("add(), remove() and destroy() say whether they did anything", () => {
  const e = world.spawn();
  expect([world.remove(e, Frozen), world.add(e, Frozen), world.add(e, Frozen)]).toEqual([
    false,
    true,
    false,
  ]);
  expect([world.has(e, Frozen), world.remove(e, Frozen), world.has(e, Frozen)]).toEqual([
    true,
    true,
    false,
  ]);
  expect([world.destroy(e), world.destroy(e), world.alive(e)]).toEqual([true, false, false]);
});

test("a dead handle never reaches the entity that reuses its index", () => {
  const dead = world.spawn(Health);
  world.destroy(dead);
  const heir = world.spawn(Health);
  expect(heir >>> 0).toBe(dead >>> 0);
  expect(world.find(dead, Health)).toBeUndefined();
  const error = failure(() => world.get(dead, Health));
  expect(error.code).toBe("dead_entity");
  expect(error.message).toContain(entityToString(dead));
  expect(failure(() => world.get(heir, Position)).code).toBe("absent");
});

test("a strict world refuses calls that would do nothing", async () => {
  const strict = await createWorld({ strict: true });
  expect(failure(() => strict.remove(strict.spawn(), Frozen)).code).toBe("absent");
  strict.dispose();
});

test("mistakes in a declaration are named", () => {
  expect(() => component("Empty", {})).toThrow("tag()");
  expect(() => component("Typo", { x: 0 } as never)).toThrow("Typo.x");
  expect(() => tag("T", { exclusiv: true } as never)).toThrow("exclusiv");
  expect(() => enumOf("a, b")).toThrow("letters");
  expect(failure(() => world.define(Position, tag("Position"))).code).toBe("name_conflict");
  expect(() => world.add(world.spawn(), "Frozen" as never)).toThrow("a component, a tag or a pair");
  expect(() => setup({})).toThrow("before createWorld()");
});

test("a component brings those that it requires", () => {
  const Ship = tag("Ship", { requires: [Health] });
  expect(world.get(world.spawn(Ship), Health).hp).toBe(100);
});

test("a component can hold any object, which is let go with its last holder", async () => {
  const Mesh = objectComponent<{ name: string }>("Mesh");
  const history = world.history(2);
  const [e, weak] = (() => {
    const mesh = { name: "hull" };
    return [world.spawn(Mesh.with(mesh)), new WeakRef(mesh)] as const;
  })();
  const collected = async () => {
    await new Promise((resolve) => setTimeout(resolve));
    globalThis.gc?.();
    return weak.deref() === undefined;
  };
  history.capture();
  world.set(e, Mesh, { name: "wreck" });
  expect(await collected()).toBe(false);
  history.rewind();
  expect(world.get(e, Mesh) === weak.deref()).toBe(true);
  expect(() => world.add(world.spawn(), Mesh as never)).toThrow("The object of Mesh");
  history.dispose();
  world.destroy(e);
  expect(await collected()).toBe(true);
});

test("pairs have values, targets and sources", () => {
  const Owes = component("Owes", { gold: u32, note: string });
  const [a, b, c] = world.spawnMany(3);
  world.set(a, pair(Owes, b), { gold: 5, note: "rent" });
  world.add(a, pair(Owes, c));
  world.set(a, pair(Owes, b), { gold: 6 });
  expect(world.get(a, pair(Owes, b))).toEqual({ gold: 6, note: "rent" });
  expect([world.targets(a, Owes), world.sources(c, Owes), world.target(b, Owes)]).toEqual([
    [b, c],
    [a],
    null,
  ]);
  world.destroy(b);
  expect([world.has(a, pair(Owes, "*")), world.remove(a, pair(Owes, "*"))]).toEqual([true, true]);
  expect(world.targets(a, Owes)).toEqual([]);
});

test("relations have their traits", () => {
  const In = tag("In", { transitive: true, exclusive: true, diesWithTarget: true });
  const Ally = tag("Ally", { symmetric: true });
  const [coin, bag, room] = world.spawnMany(3);
  world.add(coin, pair(In, room));
  world.add(coin, pair(In, bag));
  world.add(bag, pair(In, room));
  world.add(coin, pair(Ally, bag));
  expect([world.targets(coin, In), world.has(coin, pair(In, room))]).toEqual([[bag], true]);
  expect(world.target(bag, Ally)).toBe(coin);
  world.destroy(room);
  expect(world.size).toBe(0);
});

test("a hierarchy has paths, refuses cycles, and is hidden and destroyed as one", () => {
  const ship = world.spawn(Name.with({ value: "ship" }));
  const turret = world.spawn(Name.with({ value: "turret" }), pair(ChildOf, ship));
  const shells = world.spawnMany(300, pair(ChildOf, turret));
  expect([world.parent(turret), world.lookup("ship/turret"), world.lookup("turret", ship)]).toEqual(
    [ship, turret, turret],
  );
  expect([world.children(turret), world.descendants(ship)]).toEqual([shells, [turret, ...shells]]);
  expect(failure(() => world.add(ship, pair(ChildOf, turret))).code).toBe("cycle");
  world.setEnabled(turret, false);
  expect([world.query().count(), world.has(turret, Disabled)]).toEqual([1, true]);
  expect(world.describe(turret)).toContain("turret");
  world.destroy(ship);
  expect(world.size).toBe(0);
});

test("a prefab is copied with its children, and a linked copy follows it", () => {
  const Aims = component("Aims", { at: entity });
  const kind = world.spawn(Prefab, Name.with({ value: "orc" }), Position.with({ x: 1, y: 1 }));
  world.spawn(pair(ChildOf, kind), Aims.with({ at: kind }));
  const plain = world.instantiate(kind, Health.with({ hp: 3 }));
  const linked = world.instantiateLinked(world.findPrefab("orc") as Entity);
  expect(world.get(world.children(plain)[0], Aims).at).toBe(plain);
  world.set(linked, Position, { x: 7 });
  world.set(kind, Position, { x: 2, y: 2 });
  world.propagate(kind);
  expect([world.get(plain, Position), world.get(linked, Position)]).toEqual([
    { x: 1, y: 1 },
    { x: 7, y: 2 },
  ]);
  world.revert(linked, Position);
  expect(world.get(linked, Position).x).toBe(2);
});

test("many entities are spawned, read and changed in one call each", () => {
  const xs = Float32Array.from({ length: 3000 }, (_, i) => i);
  const all = world.spawnMany(
    3000,
    Position.withArrays({ x: xs }),
    Health.with({ hp: 7 }),
    Everything,
  );
  expect(world.getMany(all, Position, "x")).toEqual(xs);
  const two = all.slice(1, 3);
  world.setMany(two, Position, { y: [8, 9] });
  world.setMany(two, Everything, {
    mode: ["idle", "chase"],
    corners: [1, 2, 3, 4, 5, 6],
    entity: [null, all[0]],
  });
  expect(world.get(all[2], Position)).toEqual({ x: 2, y: 9 });
  expect(world.get(all[2], Everything)).toMatchObject({
    corners: [4, 5, 6],
    entity: all[0],
    title: "untitled",
  });
  expect(world.getMany(two, Everything, "mode")).toEqual(["idle", "chase"]);
  expect([
    world.addMany(two, Frozen),
    world.removeMany(all, Frozen),
    world.destroyMany(two),
  ]).toEqual([2, 2, 2]);
  expect(failure(() => world.addMany(all, Frozen)).code).toBe("dead_entity");
  expect(() => world.spawnMany(2, Position.withArrays({ x: [1] }))).toThrow("is 1, but must be 2");
  expect(() => world.spawnMany(-1)).toThrow("whole number");
  expect(failure(() => world.spawnMany(2 ** 30)).code).toBe("out_of_memory");
  expect([world.size, world.has(all[0], Frozen)]).toEqual([2998, false]);
});

test("resources are set by field, and may be objects", () => {
  const Canvas = objectComponent<object>("Canvas");
  const canvas = {};
  expect(() => world.resource(Position)).toThrow("no resource Position");
  world.setResource(Position, { x: 1 });
  world.setResource(Position, { y: 2 });
  world.setResource(Canvas, {});
  world.setResource(Canvas, canvas);
  expect(world.resource(Position)).toEqual({ x: 1, y: 2 });
  expect(world.resource(Canvas)).toBe(canvas);
  expect([world.removeResource(Position), world.findResource(Position)]).toEqual([true, undefined]);
});

test("listeners are given values and targets until they are disconnected", () => {
  const heard: unknown[] = [];
  const stop = world.onAdd(Position, (_, value) => heard.push(["add", value]));
  world.onChange(Position, (_, { x }) => heard.push(["change", x]));
  world.onRemove(ChildOf, (_, value, target) => heard.push(["orphan", value, target]));
  const parent = world.spawn(Position.with({ x: 1, y: 2 }));
  stop();
  world.set(parent, Position, { x: 3 });
  world.modified(parent, Position);
  world.spawn(Position, pair(ChildOf, parent));
  world.clear();
  expect(heard).toEqual([
    ["add", { x: 1, y: 2 }],
    ["change", 3],
    ["change", 3],
    ["orphan", undefined, parent],
  ]);
});

test("a listener's exception reaches the caller as a cause, once the change is complete", () => {
  const thrown = new Error("no room");
  const e = world.spawn();
  world.onAdd(Frozen, () => {
    throw thrown;
  });
  world.onAdd(Frozen, () => expect(failure(() => world.get(e, Health)).cause).toBeUndefined());
  const error = failure(() => world.add(e, Frozen));
  expect([error.message, error.cause, world.has(e, Frozen)]).toEqual(["no room", thrown, true]);
  expect(failure(() => world.get(e, Health)).cause).toBeUndefined();
});

test("listeners that never stop setting each other off are an error, and no crash", () => {
  world.onAdd(Frozen, () => world.query(Frozen).each(() => world.spawn(Frozen)));
  expect(() => world.spawn(Frozen)).toThrow("nested over 100 deep");
  expect(world.alive(world.spawn(Position))).toBe(true);
});

test("a local entity stays as it is through a rewind", () => {
  const history = world.history(2);
  history.capture();
  const spark = world.spawn(Local, Position.with({ x: 4 }));
  history.rewind();
  expect(world.get(spark, Position).x).toBe(4);
});

test("after dispose() each use of the world and its parts is an error", () => {
  const e = world.spawn(Position);
  const query = world.query(Position);
  const [watch, schedule, history] = [query.watch(), world.schedule(), world.history(1)];
  query.each(() => expect(failure(() => world.dispose()).code).toBe("locked"));
  world.dispose();
  for (const use of [
    () => world.spawn(),
    () => world.has(e, Position),
    () => world.get(e, Position),
    () => world.size,
    () => query.each(() => {}),
    () => query.runs(() => {}),
    () => watch.size,
    () => schedule.step(1),
    () => history.capture(),
  ])
    expect(failure(use).code).toBe("disposed");
  query.dispose();
});

test("disposing of worlds gives all their memory back", async () => {
  const memoryAfter = async (rounds: number) => {
    let bytes = 0;
    for (let i = 0; i < rounds; ++i) {
      const other = await createWorld();
      other.spawnMany(
        20_000,
        Position,
        Name.with({ value: "a name too long to be stored in place" }),
      );
      other.history(2).capture();
      other.query(Position).runs((_, { x }) => {
        bytes = x.buffer.byteLength;
      });
      other.dispose();
    }
    return bytes;
  };
  expect(await memoryAfter(3)).toBe(await memoryAfter(30));
});
