import { expect, test } from "vitest";
import { component, createWorld, type Entity, i32, Name, objectComponent, Prefab } from "weft-ecs";
import { loadFiles } from "weft-ecs/files";
import { components, Place, raiseArmy, Unit } from "./army.js";
import { failure, Health, Position, world } from "./fixture.js";
import { checksumInCpp, writtenByCpp } from "./native.js";

const files = await loadFiles();

test("the same world has the same checksum and the same scene in both languages", () => {
  const { checksum, scene } = writtenByCpp();
  raiseArmy(world);
  expect([files.checksum(world), files.saveScene(world)]).toEqual([checksum, scene]);
  world.set(world.lookup("chief") as Entity, Place, { y: 0 });
  expect(files.checksum(world)).not.toBe(checksum);
});

test.each(["save", "scene"] as const)("a %s from C++ loads with its checksum", (kind) => {
  const written = writtenByCpp();
  world.define(...components);
  expect(files.load(world, written[kind]).notes).toEqual([]);
  expect(files.checksum(world)).toBe(written.checksum);
  const chief = world.lookup("chief") as Entity;
  expect(world.get(world.children(chief)[1], Unit)).toMatchObject({
    title: "örc 1",
    mode: "flee",
    foe: chief,
  });
});

test("saves and scenes from here load in C++ with their checksum", () => {
  raiseArmy(world);
  const written = [
    files.save(world),
    files.save(world, { compression: 19 }),
    files.saveScene(world),
  ];
  expect(written[1].length).toBeLessThan(written[0].length);
  expect(written.map(checksumInCpp)).toEqual(written.map(() => files.checksum(world)));
});

test("a scene loads as editors on Windows save it", () => {
  raiseArmy(world);
  const checksum = files.checksum(world);
  files.load(world, `\ufeff${files.saveScene(world).replaceAll("\n", "\r\n")}`);
  expect(files.checksum(world)).toBe(checksum);
});

test("a bad file is an error that changes nothing", () => {
  raiseArmy(world);
  const [save, checksum] = [files.save(world), files.checksum(world)];
  for (const bad of [
    save.subarray(0, 100),
    save.map((byte, i) => (i === 90 ? ~byte : byte)),
    new ArrayBuffer(0),
    "{",
    "",
  ])
    expect(failure(() => files.load(world, bad)).code).toBe("data");
  expect(() => files.load(world, save, { maxEntities: 10 })).toThrow("max_entities");
  expect(() => files.load(world, undefined as never)).toThrow("a Uint8Array");
  expect(files.checksum(world)).toBe(checksum);
});

test("a component that the world does not know is an error, unless it is skipped or renamed", async () => {
  const e = world.spawn(Health.with({ hp: 3 }));
  const save = files.save(world).buffer;
  const Life = component("Life", { hp: i32 });
  const later = await createWorld({ components: [Life] });
  expect(() => files.load(later, save)).toThrow("Health");
  expect(files.load(later, save, { skipUnknown: true }).notes.join()).toContain("Health");
  files.load(later, save, { aliases: { Health: "Life" } });
  expect(later.get(e, Life).hp).toBe(3);
  later.dispose();
});

test("queries go on after a load, and a merge adds copies", () => {
  const e = world.spawn(Position.with({ x: 1 }));
  const query = world.query(Position);
  const xs = () => {
    const all: number[] = [];
    query.runs((_, p) => all.push(...p.x));
    return all;
  };
  const save = files.save(world);
  world.set(e, Position, { x: 2 });
  expect(xs()).toEqual([2]);
  files.load(world, save);
  const { entities } = files.merge(world, save);
  expect([xs(), query.entities()]).toEqual([
    [1, 1],
    [e, ...entities],
  ]);
});

test("reloading prefabs updates their linked instances", () => {
  const kind = world.spawn(Prefab, Name.with({ value: "orc" }), Health.with({ hp: 777 }));
  const scene = files.saveScene(world);
  const orc = world.instantiateLinked(kind);
  files.reloadPrefabs(world, scene.replace("777", "5"));
  expect(world.get(orc, Health).hp).toBe(5);
});

test("an object is never dropped from a save in silence", () => {
  const e = world.spawn(objectComponent("Sound", { transient: true }).with({}));
  expect(files.save(world).length).toBeGreaterThan(0);
  world.set(e, objectComponent("Mesh"), {});
  expect(() => files.save(world)).toThrow("Mesh");
});
