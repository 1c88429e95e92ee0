// What every page does: show that it is waiting, say when a request fails, and copy text.

const alertBox = document.getElementById("alert");

export function on(type, selector, handle) {
  const listener = (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  };
  document.addEventListener(type, listener, true);
}

function showWaiting(element, event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  document.body.classList.add("loading");
  element.querySelector(".busy")?.replaceChildren(element.dataset.busy);
}

export function dismiss() {
  alertBox.replaceChildren();
}

/** Show why a request failed. Our own replies name the place for their message; a proxy's do not. */
export function warn(reply, retry) {
  const isOurs = reply.getResponseHeader("HX-Retarget") === "#alert";
  alertBox.innerHTML = isOurs ? reply.responseText : document.getElementById("unreachable").innerHTML;
  const button = alertBox.querySelector(".retry");
  button.hidden = !retry;
  button.onclick = retry;
}

on("submit", "form[data-busy]", showWaiting);
on("click", "a[data-busy]", showWaiting);
alertBox.addEventListener("click", ({ target }) => target.closest("button") && dismiss());
addEventListener("keydown", ({ key }) => key === "Escape" && dismiss());

// A file that is too large is refused here, before the wait for sending it.
on("change", ".drop", (form) => {
  const size = [...form.elements.file.files].reduce((sum, file) => sum + file.size, 0);
  const isTooLarge = size > Number(form.dataset.limit);
  form.querySelector(".too-large").hidden = !isTooLarge;
  if (isTooLarge) form.elements.file.value = "";
  else if (form.checkValidity()) form.requestSubmit();
});

// Back may bring the page out of memory just as it was left, and then the same file would be no change.
addEventListener("pageshow", () => {
  document.body.classList.remove("loading");
  for (const status of document.querySelectorAll("[data-busy] .busy")) status.replaceChildren();
  for (const form of document.querySelectorAll(".drop")) form.elements.file.value = "";
});

// htmx itself ignores failed replies. The workspace reads its own.
document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (target.id === "workspace") return;
  if (detail.successful) dismiss();
  else warn(detail.xhr);
});

on("click", "[data-copy]", async (button) => {
  const source = document.getElementById(button.dataset.copy);
  // Only https and localhost have a clipboard. Elsewhere the text is selected, ready for Ctrl+C.
  if (!navigator.clipboard) return getSelection().selectAllChildren(source);
  await navigator.clipboard.writeText(source.textContent);
  button.dataset.label ??= button.textContent;
  button.textContent = button.dataset.done;
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
});
