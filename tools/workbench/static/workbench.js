// What the pages do. Each behaviour hangs on a data- attribute, so the templates say where it applies.

import { fill, get, inTurn, loadWithin, post, reload, restore, showRegions, watchTheDisk } from "./server.js";

const { file } = document.body.dataset;
const WATCH_EVERY_MS = 1500;
const EFFECTS_AT_ONCE = 4;
const waiting = new Set();

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.post) return;
  event.preventDefault();
  inTurn(() => post(event.target, event.submitter));
});

document.addEventListener("input", ({ target }) => {
  const form = target.form;
  if (target.dataset.filter) filter(target);
  if (target.id === "metric") {
    document.cookie = `metric=${Number(target.checked)}; path=/; max-age=31536000; samesite=strict`;
    inTurn(reload);
  }
  if (form?.matches("[data-go]")) form.submit();
  if (!form?.matches("[data-live]") || waiting.has(form)) return;
  if (form.matches("[data-unsaved]")) form.dataset.unsaved = "typed";
  // Keys pressed while one edit is on its way go together in the next.
  waiting.add(form);
  inTurn(() => waiting.delete(form) && post(form));
});

function filter(box) {
  const words = box.value.toLowerCase().split(/\s+/);
  const items = document.getElementById(box.dataset.filter)?.querySelectorAll("button, li, .switch") ?? [];
  for (const item of items) {
    const text = `${item.textContent} ${item.dataset.also ?? ""}`.toLowerCase();
    item.hidden = !words.every((word) => text.includes(word));
  }
}

document.addEventListener("click", async (event) => {
  const opener = event.target.closest("[data-get]");
  const figure = event.target.closest("[data-path]");
  const why = document.getElementById("why");
  if (opener) {
    const region = document.getElementById(opener.dataset.into);
    await fill(region, opener.dataset.get);
    region.querySelector("select, input:not([type=hidden]), button")?.focus();
  } else if (figure && why && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    history.pushState(null, "", figure.href);
    for (const each of document.querySelectorAll("#sheet a")) each.classList.toggle("chosen", each === figure);
    await fill(why, `/audit/why${location.search}`);
    why.scrollTop = 0;
  }
});

addEventListener("popstate", () => location.reload());

document.addEventListener("keydown", (event) => {
  const way = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key?.toLowerCase()];
  const isTyping = event.target.matches("textarea, input:not([type=checkbox])");
  if (way && (event.ctrlKey || event.metaKey) && !isTyping) document.getElementById(way)?.click();
  if (event.key === "Enter" && event.target.dataset.filter === "fitting") {
    document.querySelector("#fitting button:not([hidden])")?.click();
  }
});

async function showEffects() {
  const ids = [...document.querySelectorAll("[data-effect]")].map((each) => each.dataset.effect);
  while (ids.length) {
    const query = new URLSearchParams({ file, ids: ids.splice(0, EFFECTS_AT_ONCE).join(",") });
    await inTurn(async () => showRegions((await (await get(`/variants/effects?${query}`)).json()).regions));
  }
}

restore();
loadWithin(document);
showEffects();
if (file) setInterval(() => document.hidden || inTurn(watchTheDisk), WATCH_EVERY_MS);
