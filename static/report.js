// Narrows the documents of a report to a group, or to some words. The report has this script inside it.

const byId = (id) => document.getElementById(id);
const results = [...document.querySelectorAll(".hits > li")].map((item) => ({
  item,
  groups: [...item.querySelectorAll("[data-group]")].map((tag) => tag.dataset.group),
  text: item.textContent.toLowerCase(),
}));
let chosen = null;

function narrow() {
  const words = byId("find").value.toLowerCase().split(/\s+/);
  for (const { item, groups, text } of results) {
    item.hidden = (chosen !== null && !groups.includes(chosen)) || !words.every((word) => text.includes(word));
  }
  const count = results.filter(({ item }) => !item.hidden).length;
  byId("shown").textContent = count.toLocaleString(document.documentElement.lang);
}

function choose(link) {
  chosen = link.ariaCurrent ? null : link.dataset.group;
  for (const other of document.querySelectorAll(".group, .tile")) {
    other.ariaCurrent = other.dataset.group === chosen ? "true" : null;
    other.parentElement.classList.toggle("chosen", other.dataset.group === chosen);
  }
  const title = byId("results-title");
  title.textContent = chosen === null ? title.dataset.all : (link.querySelector(".label") ?? link).textContent;
  narrow();
  byId("results").scrollIntoView();
}

byId("find").addEventListener("input", narrow);
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-group]");
  if (!link) return;
  event.preventDefault();
  choose(link);
});
