import { afterEach, beforeEach, expect, test } from "vitest";
import { createWorld, type Entity, mut, pair, type World } from "weft-ecs";
import { type Feed, loadNet, type Publisher, type Replica } from "weft-ecs/net";
import { loadSearch } from "weft-ecs/search";
import { components, Owes, Place } from "./army.js";
import { Frozen, failure, Health, Position, Velocity, world } from "./fixture.js";
import { writtenByCpp } from "./native.js";

const search = await loadSearch();
const net = await loadNet();
let client: World;
beforeEach(async () => {
  client = await createWorld({ components: [Position, Velocity, Health, Frozen, ...components] });
});
afterEach(() => client.dispose());

function exchange(publisher: Publisher, feed: Feed, replica: Replica, lost = () => false) {
  publisher.tick();
  for (const packet of feed.write()) if (!lost()) replica.read(packet);
  const ack = replica.writeAck();
  if (ack !== null) feed.readAck(ack);
}

test("a replica catches up with writes through views, over a link that loses packets", () => {
  const all = world.spawnMany(2000, Position);
  const publisher = net.publisher(world, { components: [Position] });
  const [feed, replica] = [publisher.feed(), net.replica(client)];
  const query = world.query(mut(Position));
  let sent = 0;
  for (let frame = 0; frame < 100; ++frame) {
    if (frame < 10)
      query.runs((count, p) => {
        for (let i = 0; i < count; ++i) p.x[i] += i;
      });
    exchange(publisher, feed, replica, () => ++sent % 3 === 0);
  }
  const copies = all.map((e) => replica.toLocal(e) as Entity);
  expect(client.getMany(copies, Position, "x")).toEqual(world.getMany(all, Position, "x"));
  expect(replica.toServer(copies[5])).toBe(all[5]);
  expect(failure(() => replica.read(new Uint8Array(40))).code).toBe("data");
});

test("interests, owners, resources and quantised floats decide what arrives", () => {
  const [near, far] = world.spawnMany(2, Position.withArrays({ x: [1.3, 90] }), Health);
  world.setResource(Velocity, { x: 9.8 });
  const publisher = net.publisher(world, {
    components: [Position],
    ownerOnly: [Health],
    resources: [Velocity],
    quantised: [{ component: Position, field: "x", low: 0, high: 255, bits: 8 }],
  });
  const [feed, replica] = [publisher.feed({ packetBytes: 500 }), net.replica(client)];
  const departed: unknown[] = [];
  replica.onDeparture((e, died) => departed.push([replica.toServer(e), died]));
  feed.setInterest({
    index: search.spatialIndex(world, Position, ["x", "y"]),
    centre: [0, 0],
    radius: 5,
  });
  exchange(publisher, feed, replica);
  const copy = replica.toLocal(near) as Entity;
  expect([client.size, client.has(copy, Health), client.resource(Velocity)]).toEqual([
    1,
    false,
    world.resource(Velocity),
  ]);
  expect(client.get(copy, Position).x).toBeCloseTo(1, 1);

  world.add(far, Frozen);
  feed.setInterest(world.query(Frozen));
  feed.setOwned([far]);
  exchange(publisher, feed, replica);
  expect(client.has(replica.toLocal(far) as Entity, Health)).toBe(true);
  feed.clearInterests();
  world.destroy(far);
  exchange(publisher, feed, replica);
  expect([departed, client.size]).toEqual([
    [
      [near, false],
      [far, true],
    ],
    1,
  ]);
  replica.clear();
  expect(client.size).toBe(0);
});

test("a predicted entity keeps its own value until it is reconciled", () => {
  const e = world.spawn(Position);
  const publisher = net.publisher(world, { components: [Position] });
  const [feed, replica] = [publisher.feed(), net.replica(client, { interpolated: [Position] })];
  exchange(publisher, feed, replica);
  const copy = replica.toLocal(e) as Entity;
  replica.predict(copy);
  world.set(e, Position, { x: 10 });
  exchange(publisher, feed, replica);
  expect([client.get(copy, Position).x, replica.correction(), replica.lastTick()]).toEqual([
    0, 2, 2,
  ]);
  expect([replica.valueAt(copy, Position, 1.5)?.x, replica.valueAt(copy, Health)]).toEqual([
    5,
    undefined,
  ]);
  replica.reconcile();
  expect([client.get(copy, Position).x, replica.correction()]).toEqual([10, null]);
});

test("a replica reads the packets of a server in C++", () => {
  const replica = net.replica(client);
  for (const packet of writtenByCpp().packets) replica.read(packet);
  const debtors = client.query(pair(Owes, "*")).entities();
  const chief = client.target(debtors[0], Owes) as Entity;
  const fourth = debtors.find((e) => client.get(e, Place).x === 3) as Entity;
  expect([debtors.length, client.get(chief, Place).y]).toEqual([50, -2]);
  expect(client.get(fourth, pair(Owes, chief)).gold).toBe(4.5);
});
