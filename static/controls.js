// Turns links and forms into changes of the state. Their attributes come from carrotpy.web.pages.address.

import { on } from "./base.js";
import { typed } from "./morph.js";
import { isSettled, request, settled, wanted } from "./state.js";

export const opensElsewhere = (event) => event.ctrlKey || event.metaKey || event.altKey || event.shiftKey;

export function set(values, name, list) {
  values.delete(name);
  for (const value of list) values.append(name, value);
}

/** What a link or a form does, apart from its controls. Only the names that it sets are read from its address. */
function changeOf(element) {
  const { sets, adds, drops } = element.dataset;
  const own = new URLSearchParams(element.search ?? element.elements.state.value);
  const names = sets.split(" ").filter(Boolean);
  return {
    alone: "alone" in element.dataset,
    chooses: own.has("group") && (names.includes("group") || new URLSearchParams(adds).has("group")),
    apply(values) {
      for (const name of names) set(values, name, own.getAll(name));
      for (const pair of new URLSearchParams(adds)) if (!values.has(...pair)) values.append(...pair);
      for (const pair of new URLSearchParams(drops)) values.delete(...pair);
    },
  };
}

/** The state that a link or a form leads to from here. */
function destination(element) {
  const values = wanted();
  changeOf(element).apply(values);
  return String(values);
}

on("click", "a[data-sets]", (link, event) => {
  if ("leaves" in link.dataset) link.search = destination(link);
  else if (!opensElsewhere(event)) {
    event.preventDefault();
    request(changeOf(link));
  }
});

// A download is of what is on screen, so it waits until the screen has caught up. So does a change of language.
on("click", "[data-waits]", async (element, event) => {
  if (isSettled() || opensElsewhere(event)) return;
  event.preventDefault();
  await settled();
  element.click();
});

function isValid(control) {
  if (control.checkValidity()) return true;
  control.closest("details")?.setAttribute("open", "");
  return control.reportValidity();
}

/** A choice goes back to what is in force. Typed text stays, and is marked as not in force. */
function refuse(control) {
  if (!control.matches("select, [type=checkbox]")) return (control.ariaInvalid = true);
  typed.delete(control);
  if (control.type === "checkbox") control.checked = control.defaultChecked;
  else for (const option of control.options) option.selected = option.defaultSelected;
}

/** Send a form's own change with the values of some of its controls. */
function submit(form, controls, submitter) {
  if (!controls.every(isValid)) return;
  const base = changeOf(form);
  const data = new FormData(form, submitter);
  const valueOf = (control) => (control.type === "checkbox" ? control.checked : control.value);
  const sent = new Map(controls.map((control) => [control, valueOf(control)]));
  const names = [...controls, submitter].map((control) => control?.name).filter(Boolean);
  const done = (ok) => {
    for (const [control, value] of sent) {
      if (valueOf(control) !== value) continue; // typed on since
      if (ok) typed.delete(control);
      else if ("live" in form.dataset) refuse(control);
    }
  };
  if (form.method === "post") {
    const values = Object.fromEntries([...data.keys()].map((name) => [name, data.getAll(name)]));
    return request({ ...base, post: { action: form.getAttribute("action"), values }, alone: true, chooses: true, done });
  }
  const apply = (values) => {
    base.apply(values);
    for (const name of names) set(values, name, data.getAll(name));
  };
  request({ ...base, apply, done });
}

const isOurs = (control) => control.form?.matches("[data-sets]") && control.type !== "range";

on("input", "input, select, textarea", (control) => {
  if (isOurs(control)) typed.add(control);
  control.ariaInvalid = null;
});

on("change", "form[data-live] [name]", (control) => {
  typed.add(control);
  control.ariaInvalid = control.checkValidity() ? null : true;
  submit(control.form, [control]);
});

on("submit", "form[data-sets]", (form, event) => {
  if ("leaves" in form.dataset) {
    form.elements.state.value = destination(form);
    return;
  }
  event.preventDefault();
  const isSent = (control) => control.type !== "hidden" && (typed.has(control) || !("live" in form.dataset));
  const controls = [...form.elements].filter((control) => control.name && control.type !== "submit");
  submit(form, controls.filter(isSent), event.submitter);
});

// The browser cannot point at a bad value that is folded away.
on("invalid", "details :is(input, select, textarea)", (control) => (control.closest("details").open = true));

function isAltered(control) {
  if (control.type === "checkbox") return control.checked !== control.defaultChecked;
  if (!control.options) return control.value !== control.defaultValue;
  return control.selectedIndex !== Math.max(0, [...control.options].findIndex((option) => option.defaultSelected));
}

// What was typed or chosen before this script came.
for (const control of document.querySelectorAll("input, select, textarea")) {
  if (!isOurs(control) || !isAltered(control)) continue;
  typed.add(control);
  const isFinished = control.matches("select, [type=checkbox], :not(:focus)");
  if ("live" in control.form.dataset && isFinished) submit(control.form, [control]);
}
