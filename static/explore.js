// Choosing groups, and keeping the focus and the scroll position where the user would look for them.

import { on } from "./base.js";
import { opensElsewhere, set } from "./controls.js";
import { typed } from "./morph.js";
import "./sliders.js";
import { request, wanted, workspace } from "./state.js";

const byId = (id) => document.getElementById(id);
const phone = matchMedia("(width < 48rem)");

/** `how` is "only", "add" or "drop". `then` is where the user goes next: to the "results", or their "first". */
function choose(key, how, then) {
  const apply = (values) => {
    const others = how === "only" ? [] : values.getAll("group").filter((other) => other !== key);
    set(values, "group", how === "drop" ? others : [...others, key]);
    for (const name of ["page", "whole"]) values.delete(name);
  };
  request({ apply, chooses: how !== "drop", then: how === "only" && then });
}

let lastClicked = null;

on("click", "a[data-group]", (link, event) => {
  if (opensElsewhere(event) && !event.shiftKey) return;
  event.preventDefault();
  const { group } = link.dataset;
  const isChosen = link.matches("[aria-current], .chosen > .toggle");
  const byKeyboard = event.detail === 0;
  if (event.shiftKey || link.matches(".toggle")) choose(group, isChosen ? "drop" : "add");
  else if (event.detail > 1 && lastClicked) choose(lastClicked, "only", "results"); // the tree may have shifted
  else choose(group, isChosen && !byKeyboard ? "drop" : "only", byKeyboard ? "first" : "results");
  if (event.detail === 1) lastClicked = group;
});

// Arrow keys move among the groups, and about the map. Space adds a group to the choice, or takes it out.
on("keydown", "a.group, a.tile, .map a", (link, event) => {
  const table = link.closest(".map");
  const row = table ? link.closest("tr").querySelectorAll("a").length : 1;
  const step = { ArrowUp: -row, ArrowDown: row, ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (event.altKey || !(step || (event.key === " " && !table))) return;
  event.preventDefault();
  if (!step) return choose(link.dataset.group, link.ariaCurrent ? "drop" : "add");
  const links = [...(table ?? byId("clusters")).querySelectorAll("a:not(.toggle)")];
  links[links.indexOf(link) + step]?.focus();
});

on("keydown", "#results", (_, event) => {
  if (event.key !== "Escape") return;
  (workspace.querySelector("#clusters [aria-current]") ?? workspace.querySelector("#clusters a"))?.focus();
});

const chosenBranch = () => workspace.querySelector(".tree .chosen");

// Only the tree scrolls, and no further than it takes to show the chosen group with its subgroups.
function revealChosen() {
  const branch = chosenBranch()?.getBoundingClientRect();
  if (!branch) return;
  const frame = byId("clusters").getBoundingClientRect();
  const keyHeight = workspace.querySelector(".key")?.offsetHeight ?? 0;
  byId("clusters").scrollTop += Math.min(branch.top - frame.top - keyHeight, Math.max(0, branch.bottom - frame.bottom));
}

// Closing a long result moves all that follows it.
function revealTop(element) {
  if (element.getBoundingClientRect().top < 0) element.scrollIntoView();
}

const look = () => ({
  listing: byId("listing").dataset.showing,
  branch: `${chosenBranch()?.id} ${chosenBranch()?.querySelectorAll("li").length}`,
  hasFocus: workspace.contains(document.activeElement),
  focused: document.activeElement,
  whole: workspace.querySelector(".hits > .whole"),
});

let before = look();
workspace.addEventListener("showing", () => (before = look()));

workspace.addEventListener("shown", ({ detail: changes }) => {
  if (changes.every((change) => change.slider)) return;
  const now = look();
  const { then } = changes.at(-1);
  const results = byId("results");
  if (then === "first" && before.focused.matches("[data-group]")) {
    results.querySelector(".hits > li")?.focus({ preventScroll: true });
  } else if (before.hasFocus && !now.hasFocus) byId("results-title").focus({ preventScroll: true });
  if (now.branch !== before.branch && workspace.querySelectorAll(".tree .chosen").length === 1) revealChosen();
  const isPast = now.listing !== before.listing && results.getBoundingClientRect().top < 0;
  if (isPast || (then && phone.matches)) results.scrollIntoView();
  else if (now.whole !== before.whole) revealTop(now.whole ?? before.whole);
});

// What stands outside the workspace follows it.
workspace.addEventListener("shown", () => {
  document.title = `${workspace.querySelector("h1").textContent} · carrotpy`;
  const find = byId("find");
  if (find && !typed.has(find)) find.value = wanted().get("find") ?? "";
});

revealChosen();
if (phone.matches && !scrollY && workspace.querySelector("#clusters [aria-current]")) byId("results").scrollIntoView();
