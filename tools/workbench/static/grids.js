// Forms that grow as they are filled in, and grids that take a block from a spreadsheet.

import { followHolders } from "./holders.js";
import { typed } from "./morph.js";
import { blockOf, placed } from "./pasting.js";

const isFilled = (row) => [...row.querySelectorAll("input, select")].some((field) => (field.options ? field.selectedIndex > 0 : field.value));

/** Show the fields that the answers so far call for, and one spare row after the last that is used. */
export function reveal(form) {
  for (const element of form.querySelectorAll("[data-only-if]")) {
    const [name, ...answers] = element.dataset.onlyIf.split("|");
    element.hidden = !answers.includes(form.elements[name].value);
  }
  followHolders(form);
  for (const table of form.querySelectorAll(".grid")) {
    const rows = [...table.tBodies[0].rows];
    const last = rows.findLastIndex(isFilled);
    rows.forEach((row, number) => (row.hidden = "spare" in row.dataset && number > last + 1));
  }
}

document.addEventListener("paste", (event) => {
  const start = event.target.closest?.(".grid td");
  const text = event.clipboardData.getData("text/plain").replace(/\r\n?/g, "\n").replace(/\n$/, "");
  if (!start || !/[\t\n]/.test(text)) return;
  event.preventDefault();
  const { fills, misfit } = placed(blockOf(text), start);
  if (misfit) return event.target.form.dispatchEvent(new CustomEvent("misfit", { bubbles: true, detail: `Nothing was pasted. ${misfit}` }));
  for (const [box, cell] of fills) {
    box.value = cell;
    typed.add(box);
  }
  event.target.dispatchEvent(new Event("input", { bubbles: true }));
});

// Enter would save half a table, so here it moves down, as in a spreadsheet.
document.addEventListener("keydown", (event) => {
  const cell = event.target.matches?.("input:not([aria-autocomplete])") && event.target.closest(".grid td");
  const way = { ArrowDown: "nextElementSibling", Enter: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
  if (!cell || !way) return;
  event.preventDefault();
  cell.parentElement[way]?.cells[cell.cellIndex]?.querySelector("input")?.focus();
});
