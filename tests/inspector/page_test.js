// Looking around in a world of a million entities.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { edit, field, open, page, press, refreshes, sees, useProgram } from "./browser.js";

describe("a million entities", () => {
  const host = useProgram("tests/inspector/inspector_host");

  test("browse: a million entities come a page at a time, and branches open", async () => {
    await sees("#status", "1,000,000 entities");
    await sees("#tree .pager", "1–50 of 999,937");
    assert.equal(await page.locator("#tree .pick").count(), 50);
    await press("Last page");
    await sees("#tree .pager", "999,901–999,937 of 999,937");
    await press("First page");

    await press("Children of 0v1");
    await press("Children of 1v1");
    await sees("#tree .children .children", "turret");
    await page.locator("#tree .children").getByLabel("Next page").first().click();
    await sees("#tree .children .pager", "51–61 of 61");
    await page.locator("#tree .pick", { hasText: "escort 55" }).click();
    await sees("#ancestors", "fleet");
    await page.locator("h3", { hasText: "Follows" }).getByRole("button", { name: /^ship/ }).click();
    await sees("#detail-name", "ship");
  });

  test("reveal: the tree opens at an entity far into the world", async () => {
    await page.fill("#search", "777777v1");
    await page.locator("#tree .pick", { hasText: "777777v1" }).click();
    await press("Reveal in tree");
    await sees("#tree .pager", /77\d,\d+–/);
    await sees("#tree .pick:focus", "777777v1");
    await open("escort 58");
    await press("Reveal in tree");
    await sees("#tree .children .pick:focus", "escort 58");
  });

  test("keys: a few presses of Tab reach the entity, and the focus outlasts a refresh", async () => {
    await page.fill("#query", "Position");
    await sees("#matches .pager", "1–50");
    await page.locator("#tree .pick").first().focus();
    await page.keyboard.press("ArrowRight");
    await sees("#tree .children", "escort 1");
    for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
    await sees("#detail-name", "escort 1");
    await refreshes("tree");
    await sees("#tree .pick:focus", "escort 1");
    for (let presses = 0; (await page.locator("#detail :focus").count()) === 0; presses++) {
      assert(presses < 10);
      await page.keyboard.press("Tab");
    }
  });

  test("search: a name far into the world is found, and so is a handle", async () => {
    await page.fill("#search", "LAST aster");
    await sees("#tree .pick", "the last asteroid");
    assert.equal(await page.locator("#tree .pick").count(), 1);
    await page.fill("#search", "777777v1");
    await sees("#tree .pick", "777777v1");
    await page.fill("#search", "escort");
    await sees("#tree .pick", "escort 1");
    await press("Next page");
    await sees("#tree .pager", "51–60");
  });

  test("query: results are live, and a mistake is marked", async () => {
    await page.fill("#query", "Position, Velocty");
    await sees("#mistake-message", "Column 11");
    await sees("#mistake-message", "Did you mean 'Velocity'?");
    assert.equal(await page.textContent("#mistake mark"), "Velocty");

    await page.fill("#query", "Position, (Follows, fleet/ship)");
    await sees("#matches .pager", "1–50 of 60");
    const cell = page.locator("#matches .value").first();
    const before = (await cell.textContent()) ?? "";
    assert.match(before, /^x: [\d.]+, y: [\d.]+$/);
    await cell.filter({ hasNotText: before }).waitFor();
  });

  test("edit: a good value reaches the systems, and a bad one changes nothing", async () => {
    await page.fill("#query", "Health");
    await open("turret");
    await edit("hp", "300");
    await sees("#detail .problem", "from 0 to 255");
    await field("shielded").check();
    await sees("#matches tr", /turret.*hp: 40, shielded: true/);
    assert.equal(await field("hp").inputValue(), "300");

    await edit("hp", "0");
    await sees("#detail h3", "Wrecked");
    assert.equal(await field("hp").getAttribute("aria-invalid"), "false");
  });

  test("markup: names and strings are shown as text", async () => {
    const markup = `<img src=x onerror="document.title='broken'"><b>bold</b>`;
    await open(markup);
    await sees("#detail h3", `(Follows, ${markup} 64v1)`);
    assert.equal(await field("value").inputValue(), markup);
    await page.fill("#query", "Name, (Follows, 64v1)");
    await sees("#matches th", markup);
    await page.fill("#query", '"<b>nobody</b>"');
    await sees("#mistake-message", "<b>nobody</b>");
    await edit("distance", "<b>far</b>");
    await sees("#detail .problem", "<b>far</b>");
    await press("Systems");
    await sees("#phases", "<i>count</i>");
    assert.equal(await page.locator("img, b, i").count(), 0);
    assert.equal(await page.title(), "Weft inspector");
  });

  test("systems: a paused program steps once, and frames are plotted", async () => {
    await press("Pause");
    await sees("#status", "paused");
    await press("Resources");
    const frames = Number(await field("frames").inputValue());
    await press("Step");
    await sees("#status", `paused after frame ${(frames + 1).toLocaleString("en")}`);
    await press("Resources");
    assert.equal(Number(await field("frames").inputValue()), frames + 1);
    await press("Resume");

    await press("Systems");
    await sees("#phases tbody", /physics.*move.*50,060/);
    await sees("#frame-summary", /\d+ frames: mean/);
  });

  test("memory: components have their costs, and the map advises compaction", async () => {
    await press("Memory");
    await sees("#costs tr", /Position999,997.*MiB/);
    await sees("#verdict", /compact\(\) would help. Misplaced entities: 50,000\./);
    await page.hover("#map", { position: { x: 100, y: 100 } });
    await sees("#page-note", /Position: 1,024 entities in/);
  });

  test("gone: the page says so when the program ends", async () => {
    await sees("#status", "entities");
    host.process.stdin.end();
    assert.deepEqual(await host.ended, [0, null]);
    await sees("#trouble", "does not answer");
  });
});
