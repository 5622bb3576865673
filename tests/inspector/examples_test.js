// The two games, as `--inspect` shows them.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import {
  downloaded,
  edit,
  holds,
  open,
  page,
  picture,
  press,
  sees,
  useProgram,
} from "./browser.js";

describe("the swarm at full size", () => {
  useProgram("examples/swarm/swarm", "--headless", "--inspect", "--threads", "2");

  test("swarm-threads: the waves are drawn by thread, and times outlast a pause", async () => {
    await press("Systems");
    await sees("#lanes", "Thread 2");
    await sees("#lanes", "wave 2");
    await press("Pause");
    await sees("#status", "paused");
    await press("Mean");
    await sees("#phases", "All phases");
    const means = await page.locator("#phases td:nth-child(5)").allTextContents();
    assert(Number(means[0]) > 0);
    assert.deepEqual(
      means,
      means.toSorted((a, b) => Number(b) - Number(a)),
    );
    await press("Memory");
    await sees("#costs tr", /Terrain\s*resource.*at least/);
    await picture("swarm-memory");
    await press("Systems");
  });

  test("swarm-time: an agent is followed back in time, and the game resumes there", async () => {
    await page.fill("#query", "Health, (Targets, *)");
    await page.locator("#matches .pick").first().waitFor();
    await press("Pause");
    await press("Earlier frame");
    await sees("#frame-label", /^History frame/);
    await page.locator("#matches .pick").first().click();
    await press("Plot at.x");
    await sees("#detail .changed", "was");
    await picture("swarm-entities");
    await press("Graph");
    await sees("#graph-lines", "Targets");
    await picture("swarm-graph");
    await press("Changes");
    await sees("#changed", "Clock.frame");
    await page.selectOption("#changes-of", { label: "Brain" });
    await sees("#changed", "Brain.");
    await picture("swarm-changes");
    await press("Earlier frame");
    await press("Resume from here");
    await sees("#status", /entities, frame/);
  });

  test("swarm-scene: the whole world is downloaded", async () => {
    assert((await downloaded("Download")).entities.length > 100_000);
  });
});

describe("the outpost", () => {
  const script = fileURLToPath(
    new URL("../../examples/outpost/data/skirmish.json", import.meta.url),
  );
  useProgram("examples/outpost/outpost", "--headless", "--inspect", "--script", script);

  test("outpost-prefab: a unit's override is given to its kind, and taken back", async () => {
    await page.fill("#query", "Legs, Miner, (OwnedBy, $player)");
    await page.locator("#matches .pick").first().click();
    await sees("#instance", "worker");
    await edit("speed", "99");
    await press("Apply Legs.speed");
    await sees("#matches tr:last-child:not(:has(th))", "speed: 99");
    await picture("outpost-applied");
    await press("Undo");
    await sees("#matches tr:last-child:not(:has(th))", "speed: 70");
    await press("Revert Legs.speed");
    await holds("speed", "70");
  });

  test("outpost-graph: a player's relations are drawn, and it outlives an undone destroy", async () => {
    await open("blue");
    await press("Pause");
    await press("Destroy");
    await press("Undo");
    await sees("#incoming", "OwnedBy from");
    assert((await downloaded("Download tree")).entities[0].children.length > 0);
    await page.locator("#scrub").fill("-20");
    await press("Changes");
    await sees("#changed", "Position.x");
    await picture("outpost-changes");
    await press("Resume from here");
    await press("Graph");
    await sees("#graph-lines", "AlliedWith");
    await page.locator("#dismiss").dispatchEvent("click");
  });
});
