// An htmx swap that changes the page in place, so that focus, scroll positions and typed text outlast a reply.

/** The controls whose value the server has not seen yet. A reply leaves them alone. */
export const typed = new Set();

const isKept = (element, name) => name === "open" || (name === "aria-invalid" && typed.has(element));

function morph(node, next) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.data !== next.data) node.data = next.data;
    return;
  }
  const draft = typed.has(node) && { value: node.value, checked: node.checked };
  for (const name of node.getAttributeNames()) {
    if (!next.hasAttribute(name) && !isKept(node, name)) node.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  const { value, checked } = draft || next;
  morphChildren(node, next);
  if (!node.matches("input, select, textarea")) return;
  if (node.value !== value) node.value = value;
  if (node.type === "checkbox") node.checked = checked;
}

// A child is matched by its id, or else with the next one of its kind that has none.
function morphChildren(parent, next) {
  const idOf = (node) => node.getAttribute?.("id") ?? "";
  const named = new Map([...parent.children].map((child) => [idOf(child), child]));
  const matches = (node, wanted) => node?.nodeName === wanted.nodeName && idOf(node) === idOf(wanted);
  const wantedIds = new Set([...next.children].map(idOf));
  for (const [id, child] of named) if (id && !wantedIds.has(id)) child.remove();

  let place = parent.firstChild;
  for (const wanted of [...next.childNodes]) {
    while (place?.nodeType === Node.TEXT_NODE && wanted.nodeType !== Node.TEXT_NODE) place = without(place);
    const known = idOf(wanted) ? named.get(idOf(wanted)) : place;
    if (!matches(known, wanted)) {
      parent.insertBefore(wanted, place);
      continue;
    }
    if (known.contains(document.activeElement)) while (place && place !== known) place = without(place);
    if (known === place) place = place.nextSibling;
    else parent.insertBefore(known, place);
    morph(known, wanted);
  }
  while (place) place = without(place);
}

function without(node) {
  const following = node.nextSibling;
  node.remove();
  return following;
}

htmx.defineExtension("morph", {
  isInlineSwap: (style) => style === "morph",
  handleSwap(style, target, fragment) {
    if (style !== "morph") return false;
    const focused = document.activeElement;
    morph(target, fragment.firstElementChild);
    for (const control of typed) if (!control.isConnected) typed.delete(control);
    if (document.activeElement !== focused) document.getElementById(focused.id)?.focus({ preventScroll: true });
    return true;
  },
});
