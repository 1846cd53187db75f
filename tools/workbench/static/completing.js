// Help with typing: the search box's first results, and the labels that a formula can name.

import { fill } from "./regions.js";
import { page, scope } from "./server.js";

const MOST_OFFERED = 7;
// A search result has links in it, so it is a row of a grid, and not an option.
const CHOICE = "[role=option], #glance [role=row]:has(a)";
const asServed = new WeakMap(); // each option's first place in its list, where the likeliest come first
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const listOf = (field) => document.getElementById(field.getAttribute("aria-controls"));
const optionsOf = (field) => [...listOf(field).querySelectorAll(`:is(${CHOICE}):not([hidden])`)];

/** The words before the caret that may be the start of a label, and where they begin. */
function stub(field) {
  const before = field.value.slice(0, field.selectionStart);
  const [text] = before.split(/[-+*/^()[,<>=]|\b(?:and|or|not)\s/).slice(-1);
  return /^\s*[\d$.'"]/.test(text) ? ["", before.length] : [text.trimStart(), before.length - text.trimStart().length];
}

function offer(field) {
  const [text] = stub(field);
  const typed = wordsOf(text);
  const list = listOf(field);
  const isWanted = text.length > 1 && text !== "previous";
  const fits = (option) => typed.every((start) => wordsOf(option.textContent).some((word) => word.startsWith(start)));
  // A label that ends in the words is a sort of that thing, and is as likely as one that starts with them.
  const isAtAnEnd = (words) => [words, words.slice(-typed.length)].some((run) => run.join(" ").startsWith(typed.join(" ")));
  const rank = (words) => words.length + (isAtAnEnd(words) ? 0 : 1.5);
  const byRank = (one, other) => rank(wordsOf(one.textContent)) - rank(wordsOf(other.textContent));
  [...list.children].forEach((option, place) => asServed.has(option) || asServed.set(option, place));
  const fitting = isWanted ? [...list.children].filter(fits).sort((one, other) => byRank(one, other) || asServed.get(one) - asServed.get(other)) : [];
  const isDone = fitting[0]?.dataset.text.toLowerCase() === text.trim().toLowerCase();
  const offered = isDone ? [] : fitting.slice(0, MOST_OFFERED);
  for (const option of list.children) {
    option.hidden = !offered.includes(option);
    option.ariaSelected = null;
  }
  list.prepend(...offered);
  show(field, optionsOf(field).length > 0);
}

function show(field, isShown) {
  const list = listOf(field);
  list.hidden = !isShown;
  if (!isShown) return;
  const { top, bottom, left } = field.getBoundingClientRect();
  const fitsBelow = bottom + list.offsetHeight < innerHeight || top < list.offsetHeight;
  list.style.top = `${fitsBelow ? bottom : top - list.offsetHeight}px`;
  list.style.left = `${Math.max(0, Math.min(left, innerWidth - list.offsetWidth - 8))}px`;
}

function take(field, option) {
  if (!field.matches("[data-completes]")) return option.querySelector("a").click();
  field.setRangeText(`${option.dataset.text} `, stub(field)[1], field.selectionStart, "end");
  field.focus();
  field.dispatchEvent(new Event("input", { bubbles: true }));
  show(field, false);
}

document.addEventListener("input", async ({ target }) => {
  if (target.matches("[data-completes]")) offer(target);
  if (target.id !== "search") return;
  await fill(listOf(target), `${page.root}/search/glance?${new URLSearchParams({ ...scope, q: target.value })}`);
  show(target, Boolean(target.value.trim()) && document.activeElement === target);
});

// Before the page's own keys, since Enter and Escape mean something else while a list is open.
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (!target.matches("[aria-autocomplete]") || listOf(target).hidden) return;
  const options = optionsOf(target);
  const at = options.findIndex((option) => option.ariaSelected === "true");
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  const isTab = key === "Tab" && !event.shiftKey && target.matches("[data-completes]");
  const next = at < 0 && step < 0 ? options.length - 1 : (at + step + options.length) % options.length;
  if (step) options.forEach((option, number) => option.setAttribute("aria-selected", number === next));
  else if (key === "Escape") show(target, false);
  else if (isTab || (key === "Enter" && at >= 0)) take(target, options[Math.max(at, 0)]);
  else return key === "Enter" && show(target, false);
  event.preventDefault();
  event.stopImmediatePropagation();
}, true);

// The field keeps the focus, so that the list is still there when the click lands.
document.addEventListener("mousedown", (event) => {
  const option = event.target.closest(CHOICE);
  if (!option) return;
  event.preventDefault();
  if (option.dataset.text) take(document.activeElement, option);
});

document.addEventListener("focusout", ({ target }) => target.matches("[aria-autocomplete]") && show(target, false));
