import { refreshChanges } from "./changes.js";
import { refreshDetail } from "./detail.js";
import { byId, notify, onClick } from "./dom.js";
import { refreshGraph } from "./graph.js";
import { refreshMemory } from "./memory.js";
import { follow, go, place } from "./place.js";
import { refreshPlots } from "./plots.js";
import { refreshQuery } from "./query.js";
import { keepFresh, wakePanels } from "./refresh.js";
import { refreshStatus } from "./status.js";
import { refreshSystems } from "./systems.js";
import { showTimeline } from "./timeline.js";
import { refreshTree } from "./tree.js";

const tabs = [...document.querySelectorAll("nav button")].filter((e) => e instanceof HTMLElement);
for (const tab of tabs) onClick(tab, () => go({ view: tab.dataset.view }));
follow("view", () => {
  for (const tab of tabs) tab.ariaPressed = String(tab.dataset.view === place.view);
  document.querySelector("main")?.setAttribute("class", place.view);
  for (const section of document.querySelectorAll("section")) {
    section.hidden = !section.dataset.views?.split(" ").includes(place.view);
  }
});
for (const key of /** @type {const} */ (["view", "entity", "query", "search", "frame"])) {
  follow(key, wakePanels);
}

function focusEntity() {
  if (byId("detail").hidden) go({ view: "world" });
  byId("detail").focus();
}
onClick(byId("skip"), focusEntity);
onClick(byId("dismiss"), () => notify(""));
window.addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.closest("input, select, textarea");
  if (typing || document.querySelector("dialog") || event.ctrlKey || event.metaKey) return;
  const box = { "/": "search", q: "query" }[event.key];
  if (event.altKey || (!box && event.key !== "e")) return;
  event.preventDefault();
  if (!box) return focusEntity();
  go({ view: "world" });
  byId(box).focus();
});

keepFresh(() => refreshStatus().then(showTimeline));
keepFresh(refreshPlots);
keepFresh(refreshTree, ["world"]);
keepFresh(refreshQuery, ["world"]);
keepFresh(refreshDetail, ["world", "graph", "changes"]);
keepFresh(refreshGraph, ["graph"]);
keepFresh(refreshChanges, ["changes"]);
keepFresh(refreshSystems, ["systems"]);
keepFresh(refreshMemory, ["memory"]);
