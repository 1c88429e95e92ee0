// The sliders. Each input holds the real value, while its drawing and the pointer follow the slider's scale.

import { on } from "./base.js";
import { set } from "./controls.js";
import { request, wanted, workspace } from "./state.js";

const KEY_STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -5, PageUp: 5 };
const LOGARITHMIC_STEPS = 50;
const SLOP = 6; // pixels that a finger may stray before it counts as a drag

const clamp = (place) => Math.min(1, Math.max(0, place));

class Slider {
  constructor(element) {
    this.element = element;
    this.input = element.querySelector("input");
    this.low = Number(element.dataset.low);
    this.high = Number(this.input.max);
    this.decimals = Number(element.dataset.decimals);
    this.automatic = Number(element.dataset.automatic);
  }

  static all() {
    return [...document.querySelectorAll(".slider")].map((element) => new Slider(element));
  }

  /** Null while the value is automatic. */
  get given() {
    const text = wanted().get(this.input.name);
    return text ? Number(text) : null;
  }

  get value() {
    return this.given ?? this.automatic;
  }

  placeOf(value) {
    const within = Math.max(value, this.low);
    return clamp(this.low ? Math.log(within / this.low) / Math.log(this.high / this.low) : within / this.high);
  }

  valueAt(place) {
    const value = this.low ? this.low * (this.high / this.low) ** clamp(place) : clamp(place) * this.high;
    return Number(value.toFixed(this.decimals));
  }

  follow(x) {
    const { left, width } = this.element.querySelector("svg").getBoundingClientRect();
    this.give(this.valueAt((x - left) / width));
  }

  step(steps) {
    const unit = 10 ** -this.decimals;
    const near = this.valueAt(this.placeOf(this.value + steps * unit)); // so that rounding never undoes a step
    const far = this.low ? this.valueAt(this.placeOf(this.value) + steps / LOGARITHMIC_STEPS) : near;
    const value = steps > 0 ? Math.max(near, far) : Math.min(near, far);
    if (Math.sign(value - this.value) === Math.sign(steps)) this.give(value);
  }

  give(value) {
    const { name } = this.input;
    if (value !== this.given) request({ slider: name, apply: (values) => set(values, name, value === null ? [] : [value]) });
    this.draw();
  }

  draw() {
    const { value, given, input } = this;
    const part = (selector) => this.element.querySelector(selector);
    const digits = { minimumFractionDigits: this.decimals, maximumFractionDigits: 20 };
    input.value = value;
    input.defaultValue = input.value;
    for (const shape of this.element.querySelectorAll("[data-place]")) {
      shape.setAttribute(shape.dataset.place, `${100 * this.placeOf(value)}%`);
    }
    part(".value").textContent = input.ariaValueText = value.toLocaleString(document.documentElement.lang, digits);
    part(".automatic").ariaPressed = given === null;
  }
}

function onSlider(type, selector, handle) {
  on(type, `.slider ${selector}:enabled`, (part, event) => handle(new Slider(part.closest(".slider")), event));
}

// The browser reads the pointer on a linear scale, and moves the thumb under a finger that only scrolls.
// So its values count only when no pointer is down: they are then from Home, End or a screen reader.
let press = null;

for (const type of ["input", "change"]) {
  onSlider(type, "input", (slider) => {
    const { value, defaultValue } = slider.input;
    if (press || value === defaultValue) slider.draw();
    else slider.give(Number(value));
  });
}

onSlider("pointerdown", "input", (slider, event) => {
  if (event.button !== 0) return;
  press = { input: slider.input, x: event.clientX, y: event.clientY, drags: event.pointerType !== "touch" };
  if (press.drags) slider.follow(press.x);
});

const pressed = () => press?.input && new Slider(press.input.closest(".slider"));

addEventListener("pointermove", ({ clientX, clientY }) => {
  if (!press) return;
  press.drags ||= Math.abs(clientX - press.x) > Math.max(SLOP, Math.abs(clientY - press.y));
  if (press.drags) pressed()?.follow(clientX);
});

function endPress() {
  const ended = press;
  if (ended) ended.input = null;
  setTimeout(() => press === ended && (press = null)); // after the browser's last `change`
}

addEventListener("pointerup", ({ clientX, clientY, pointerType }) => {
  if (press && (press.drags || Math.abs(clientY - press.y) <= SLOP)) pressed()?.follow(clientX);
  if (pointerType !== "touch") endPress();
});
addEventListener("pointercancel", ({ pointerType }) => {
  if (pointerType !== "touch") endPress();
  else if (press) press.input = null; // the page scrolls, and the finger is still down
});
for (const type of ["touchend", "touchcancel"]) addEventListener(type, endPress);

onSlider("keydown", "input", (slider, event) => {
  press = null;
  if (event.altKey || !(event.key in KEY_STEPS || event.key === "Enter")) return;
  event.preventDefault();
  if (event.key !== "Enter") slider.step(KEY_STEPS[event.key]);
});

onSlider("click", ".automatic", (slider, event) => {
  event.preventDefault();
  slider.give(null);
});

workspace.addEventListener("shown", () => Slider.all().forEach((slider) => slider.draw()));

// A slider may have been moved before this script came.
for (const slider of Slider.all()) {
  const { value, defaultValue } = slider.input;
  if (Number(value) === Math.min(Number(defaultValue), slider.high)) slider.draw();
  else slider.give(Number(value));
}
