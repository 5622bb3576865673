// Editing and time travel, in a small world that keeps changing.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  answer,
  downloaded,
  edit,
  field,
  holds,
  loses,
  open,
  page,
  picture,
  press,
  refreshes,
  sees,
  useProgram,
} from "./browser.js";

describe("a small world", () => {
  const host = useProgram("tests/inspector/inspector_host", "small");

  test("address: Back and reload keep the entity, the tab and the query", async () => {
    await page.fill("#query", "Health");
    await open("pilot");
    await page.locator("#detail .field .link", { hasText: "ship" }).click();
    await sees("#incoming", /Follows from \(2\).*drone \d+v1.*drone \d+v1/);
    await press("Graph");
    await page.reload();
    await sees("#graph-lines", "Follows");
    await sees("#detail-name", "ship");
    await page.goBack();
    await page.goBack();
    await sees("#detail-name", "pilot");
    await sees("#matches", /in red.*in blue/);
    assert.equal(await page.inputValue("#query"), "Health");
  });

  test("narrow: the header and the banner stay on a small screen", async () => {
    await open("pilot");
    for (const width of [400, 800]) {
      await page.setViewportSize({ width, height: 600 });
      await field("log").scrollIntoViewIfNeeded();
      assert.equal((await page.locator("header").boundingBox())?.y, 0);
      assert(await page.evaluate(() => document.body.scrollWidth <= innerWidth));
      await picture(`narrow-${width}`);
    }
  });

  test("fields: enums are picked, lists resized, and long values read", async () => {
    await open("pilot");
    await field("stance").selectOption("angry");
    await field("stance").selectOption("Other...");
    await edit("stance", "alert|angry");
    await page.locator("#detail select").waitFor();
    await press("36 more");
    await page.locator("dialog").getByLabel("[99]", { exact: true }).waitFor();
    await picture("long-list");
    await press("Close");
    await edit("stops", "2");
    await loses("#detail .field", "stops[2]");
    await press("Show all");
    await sees("dialog pre", /-the end$/);
    await press("Close");
    await page.fill("#query", "Orders");
    await sees("#matches", "stance: alert|angry, leader: 1v1, stops: 2");
  });

  test("blur: an edit that is refused after the user has moved on says so", async () => {
    await open("ship");
    await page.fill("#search", "");
    await edit("y", ".5");
    await holds("y", "0.5");
    await field("y").fill("far");
    await page.locator("#tree .pick", { hasText: "pilot" }).click();
    await sees("#notice", "'far' is not a value of type f32");
  });

  test("steady: rows stay under the pointer, and go on once it has left", async () => {
    await page.fill("#query", "Spark");
    const handles = () => page.locator("#matches .pick .handle").allTextContents();
    await page.locator("#matches tbody").waitFor();
    await page.mouse.click(450, 300);
    await refreshes("query");
    const before = await handles();
    await refreshes("query");
    assert.deepEqual(await handles(), before);
    await page.locator("#matches .gone").nth(1).waitFor();
    await page.mouse.move(0, 0);
    await page.locator("#matches .gone").nth(1).waitFor({ state: "detached" });
  });

  test("complete: a query is completed, and shows what was matched", async () => {
    await page.locator("#query").pressSequentially("(foll");
    await sees(".offers", "Follows");
    await page.keyboard.press("Tab");
    await page.keyboard.type(", *)");
    await sees("#matches tbody tr", /drone.*ship 1v1 \{distance: 5\}/);
    await page.fill("#query", "(Follows, $lead), Velocity($lead), (ChildOf, re");
    await sees(".offers", "red");
    await picture("offers");
    for (const key of ["ArrowDown", "Enter", ")"]) await page.keyboard.press(key);
    await sees("#matches .pager", "1–1 of 1");
    await sees("#matches table", /\$lead.*ship 1v1.*x: 60/);
  });

  test("structure: entities are made, moved and destroyed, and that is undone", async () => {
    await answer("Spawn", "<b>crate</b>");
    await sees("#detail-name", "<b>crate</b>");
    await answer("Add", "Helth");
    await sees("dialog .problem", "Did you mean 'Health'?");
    await press("Cancel");
    await answer("Add", "Velocity");
    await sees("#detail h3", "Velocity");
    await answer("Add", "Follows", "pilot");
    await sees("#detail h3", "(Follows, pilot");
    await press("Remove Velocity");
    await loses("#detail h3", "Velocity");
    await answer("Move", "red");
    await sees("#ancestors", "red");
    await answer("Rename", "box");
    await sees("#detail-name", "box");
    await press("Duplicate");
    await press("Reveal in tree");
    const boxes = page.locator("#tree .children .pick", { hasText: "box" });
    await boxes.nth(1).dragTo(page.locator("#tree .pick", { hasText: "blue" }));
    await sees("#ancestors", "blue");
    assert.equal((await downloaded("Download tree")).entities[0].name, "box");

    await press("Destroy");
    await sees("#detail-note", "not alive");
    await press("Undo");
    await sees("#detail h3", "(Follows, pilot");
    await page.keyboard.press("Control+z");
    await sees("#ancestors", "red");
    await page.keyboard.press("Control+Shift+z");
    await sees("#ancestors", "blue");
    assert.equal(await page.locator("b").count(), 0);
  });

  test("prefab: an override is shown, reverted and applied", async () => {
    await press("Prefabs");
    await page.locator("#matches .pick", { hasText: "drone" }).click();
    await press("Instantiate linked");
    await sees("#instance", "No overrides");
    await edit("hp", "50");
    await sees(".override", "Health.hp 50 (prefab: 30)");
    await press("Revert Health.hp");
    await holds("hp", "30");
    await edit("hp", "70");
    await page.fill("#query", "Health, (Follows, *)");
    await press("Apply Health.hp");
    await sees("#matches tr", /in blue.*hp: 70/);
    await loses(".override", "Health.hp");
  });

  test("time: a frame is scrubbed to, compared, plotted and resumed from", async () => {
    await open("ship");
    await press("Plot x");
    await sees(".plot", /ship: Position.x\d/);
    await page.locator("#scrub").fill("-10");
    await sees("#frame-label", /^History frame/);
    await sees("#detail .changed", /^x.*was \d/);
    assert(!(await field("x").isEditable()));
    const x = await field("x").inputValue();
    await press("Changes");
    await sees("#changed tr", new RegExp(`ship 1v1Position.x: [\\d.]+ → ${x}`));
    await sees("#changed", "spawned");
    await picture("changes");
    await press("Rewind to here");
    await loses("#detail .changed", "was");
    await holds("x", x);
    await press("Earlier frame");
    await press("Earlier frame");
    await press("Resume from here");
    await sees("#status", /entities, frame/);
  });

  test("stopped: the page says so, and what was asked meanwhile is not done later", async () => {
    await open("pilot");
    host.process.kill("SIGSTOP");
    await press("Destroy");
    await sees("#trouble", "may be at a breakpoint");
    await page.waitForTimeout(500);
    await picture("breakpoint");
    host.process.kill("SIGCONT");
    await sees("#notice", /nothing was done|does not answer/);
    await loses("#trouble", /./);
    await refreshes("entity");
    await sees("#detail h3", "Orders");
  });
});
