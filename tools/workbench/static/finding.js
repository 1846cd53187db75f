// A search box with data-finds asks that address for its words, and shows the answer in the element that data-into names.

import { fill } from "./regions.js";

const answers = new WeakMap();
const regionOf = (box) => document.getElementById(box.dataset.into);

document.addEventListener("input", ({ target }) => {
  if (!target.dataset.finds) return;
  answers.set(target, fill(regionOf(target), `${target.dataset.finds}&${new URLSearchParams({ q: target.value })}`));
});

// Enter takes the best result for all that has been typed, and so it waits for the last answer.
document.addEventListener("keydown", async ({ key, target }) => {
  if (key !== "Enter" || !target.dataset.finds || !target.value.trim()) return;
  await answers.get(target);
  const region = regionOf(target);
  if (region.form) region.form.querySelector("button").focus();
  else region.querySelector("button, a")?.click();
});
