// The one current state: the address of what is on screen, and the changes that have not been answered yet.
//
// A control never sends a state of its own. It adds a change, and every request is made here, one at a time,
// from the shown address and the pending changes. A reply settles exactly the changes that were sent for it.
// If it fails they are taken back, so that the controls, the groups and the address agree again.
//
// A change is an object with any of:
//   apply(values)  edits the state's URLSearchParams
//   post           {action, values} for a form that the server acts on
//   alone          it depends on the order of changes, so it shares no request and is never sent twice
//   slider         the name of the slider that moved; a later move replaces it
//   chooses        it names groups, which the server must look up in the state that was then on screen
//   isHistory      it came from Back or Forward
//   done(ok)       called once it is answered

import { dismiss, warn } from "./base.js";
import "./morph.js";

const ADDRESS_PAUSE = 150; // browsers refuse to change the address much more often
const LONGEST_PRESS = 1000;
const POLLING_PAUSE = 200;

export const workspace = document.getElementById("workspace");
const status = document.getElementById("status");

const shown = () => workspace.dataset.state;
let pending = [];
let sending = [];
let running = null;

/** The state that the page will have once every change is answered. */
export function wanted(changes = pending) {
  const values = new URLSearchParams(shown());
  for (const change of changes) change.apply?.(values);
  return values;
}

export const isSettled = () => !running;
export const settled = () => running ?? Promise.resolve();

export function request(change) {
  change.seen ??= shown();
  const last = pending.at(-1);
  if (change.slider && change.slider === last?.slider && !sending.includes(last)) pending.pop();
  pending.push(change);
  // A drag lets each reply arrive. Anything else need not wait for a slow one: it is asked for again.
  if (!change.slider && !change.alone && !sending[0]?.alone) htmx.trigger(workspace, "htmx:abort");
  running ??= run();
}

async function run() {
  while (pending.length) {
    workspace.ariaBusy = true;
    const end = pending.findIndex((change) => change.alone);
    const changes = (sending = pending.slice(0, end < 0 ? pending.length : end || 1));
    const reply = await send(changes);
    await release;
    sending = [];
    if (!reply || pending[0] !== changes[0]) continue;
    const isWaiting = reply.status === 202; // a model is at work, and the reply says how far it is
    status.innerHTML = isWaiting ? reply.responseText : "";
    if (isWaiting) await new Promise((resolve) => setTimeout(resolve, POLLING_PAUSE));
    else receive(reply, changes);
  }
  workspace.ariaBusy = running = null;
}

/** The finished XMLHttpRequest, or null if it was abandoned. */
async function send(changes) {
  const { post } = changes[0];
  const state = wanted(changes);
  const context = {
    source: workspace,
    headers: { "X-Seen": changes.findLast((change) => change.chooses)?.seen ?? shown() },
    values: post && { ...post.values, state: String(state) },
    handler() {},
  };
  let reply;
  const keep = ({ detail }) => {
    reply = detail.xhr;
    reply.addEventListener("abort", () => (reply = null));
  };
  workspace.addEventListener("htmx:beforeSend", keep, { once: true });
  await htmx.ajax(post ? "POST" : "GET", post?.action ?? `${location.pathname}?${state}`, context).catch(() => {});
  return reply;
}

function receive(reply, changes) {
  const elsewhere = reply.getResponseHeader("HX-Redirect");
  if (elsewhere) {
    pending = [];
    return location.assign(elsewhere);
  }
  const ok = reply.status === 200 && reply.getResponseHeader("Content-Location") !== null;
  if (reply.status === 400 && changes.length > 1) {
    for (const change of changes) change.alone = true; // to find the one that is at fault, and keep the rest
    return;
  }
  pending = pending.slice(changes.length);
  for (const change of changes) change.done?.(ok);
  if (ok) {
    workspace.dispatchEvent(new Event("showing"));
    htmx.swap(workspace, reply.responseText, { swapStyle: "morph", settleDelay: 0 }, { contextElement: workspace });
    if (changes.some((change) => !change.predatesFailure)) dismiss();
  } else {
    warn(reply, reply.status === 400 ? null : () => changes.forEach(request));
    for (const change of pending) change.predatesFailure = true; // its success must not hide the message
  }
  remember(ok && changes.every((change) => change.isHistory), ok && changes.every((change) => change.slider));
  workspace.dispatchEvent(new CustomEvent("shown", { detail: ok ? changes : [] }));
}

// A reply waits while a link or a button is pressed, or it could take the click's target away.
let release = null;
addEventListener("pointerdown", (event) => {
  if (event.button !== 0 || !event.target.closest("a, button, summary")) return;
  release = new Promise((resolve) => {
    for (const type of ["click", "pointercancel"]) addEventListener(type, () => setTimeout(resolve), { once: true });
    setTimeout(resolve, LONGEST_PRESS);
  });
});

// The browser's address follows the screen. Slider moves in a row make one entry in the history.
let entry = { search: location.search, bySlider: false, time: 0 };
let lateWrite = null;

function remember(inPlace, bySlider) {
  const search = `?${shown()}`;
  const continues = bySlider && entry.bySlider;
  const write = (method) => {
    clearTimeout(lateWrite?.timer);
    lateWrite = null;
    history[method](null, "", search);
    entry = { search: location.search, bySlider, time: performance.now() };
  };
  if (continues) {
    clearTimeout(lateWrite?.timer);
    const flush = () => write("replaceState");
    lateWrite = { flush, timer: setTimeout(flush, entry.time + ADDRESS_PAUSE - performance.now()) };
    return;
  }
  lateWrite?.flush();
  if (search !== location.search) write(inPlace ? "replaceState" : "pushState");
}

addEventListener("popstate", () => {
  if (location.search === entry.search) return; // only the fragment has changed
  clearTimeout(lateWrite?.timer);
  lateWrite = null;
  const { search } = (entry = { search: location.search, bySlider: false, time: 0 });
  const apply = (values) => {
    for (const name of [...values.keys()]) values.delete(name);
    for (const pair of new URLSearchParams(search)) values.append(...pair);
  };
  for (const change of pending.splice(0)) change.done?.(true);
  htmx.trigger(workspace, "htmx:abort");
  request({ apply, isHistory: true, chooses: true, seen: "" });
});

remember(true, false);
