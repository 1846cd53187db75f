// Where each cell of a spreadsheet's block goes in a grid: by its headings and names, or by position.

const CELL = /(?:"((?:[^"]|"")*)"|([^\t\n]*))(\t|\n|$)/g;
const UNIT = /\s*[([]([^()[\]]+)[)\]]$/;
const isBareNumber = (text) => /^[-+]?[\d.,]+$/.test(text);
const isFigure = (text) => /^[-+$x× ]*\.?\d/.test(text);
const gist = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ").trim();
const wordsOf = (heading) => gist(heading.replace(UNIT, ""));
// The boxes for a whole row, and those that say what a new row is made from, are not cells.
const boxIn = (cell) => (cell && !cell.matches(".row-box") ? cell.querySelector("input:not([data-only-if])") : null);

/** The lines of cells in copied text, without the empty columns and lines at its end. */
export function blockOf(text) {
  const block = [[]];
  for (const [, quoted, plain, end] of text.matchAll(CELL)) {
    block.at(-1).push((quoted?.replaceAll('""', '"') ?? plain).replace(/\s+/g, " ").trim());
    if (!end) break;
    if (end === "\n") block.push([]);
  }
  const width = Math.max(...block.map((line) => line.findLastIndex(Boolean) + 1));
  return block.slice(0, block.findLastIndex((line) => line.some(Boolean)) + 1).map((line) => line.slice(0, width));
}

/** Each box with its text, as `fills`; or else why the block cannot go in, as `misfit`. */
export function placed(block, start) {
  const table = start.closest("table");
  const rows = [...table.tBodies[0].rows];
  const first = start.parentElement.sectionRowIndex;
  if (!block.length) return { fills: [] };
  if ("ownHeadings" in table.dataset) {
    // Its second row is for headings. A block that brings some goes there, while that is empty.
    const isHeaded = !block[0].some(isFigure) && block.slice(1).flat().some(isFigure);
    const isBlank = ![...rows[1].querySelectorAll("input")].some((box) => box.value);
    const isWhole = isHeaded && isBlank && first <= 2;
    return byPosition(block, rows.slice(isWhole ? 1 : first), isWhole && first === 0 ? 0 : start.cellIndex);
  }
  const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent.trim());
  const names = namesOf(rows);
  const keys = Math.max(...names.map((name) => name.length));
  const columns = block[0].map((heading) => (wordsOf(heading) ? headings.findIndex((other) => wordsOf(other) === wordsOf(heading)) : -1));
  const isHeaded = block.length > 1 && columns.some((column, at) => column >= keys && !isFigure(block[0][at]));
  const lines = isHeaded ? block.slice(1) : block;
  const named = carriedDown(lines.map((line) => line.slice(0, keys)));
  const rowsNamed = named.map((name) => rows[names.findIndex((other) => other.some(Boolean) && gist(other.join(" ")) === gist(name.join(" ")))]);
  const isNamed = keys > 0 && (isHeaded ? columns[0] < keys : lines[0].length > keys && rowsNamed[0] && !isBareNumber(lines[0][0]));
  if (!isHeaded && !isNamed) return byPosition(block, rows.slice(first), start.cellIndex);
  const stranger = isNamed ? rowsNamed.indexOf(undefined) : -1;
  if (stranger > -1) return { misfit: `This table has no row “${named[stranger].join(", ")}”. Leave it out, or paste it as a new row.` };
  const skipped = isNamed ? keys : 0;
  if (!isHeaded) return byPosition(lines.map((line) => line.slice(skipped)), rowsNamed, keys);
  if (!keys && columns[0] < 0) columns[0] = 0; // the names of new rows, under any heading
  const unknown = columns.findIndex((column, at) => at >= skipped && column < 0 && lines.some((line) => line[at]));
  if (unknown > -1) return { misfit: `This table has no column “${block[0][unknown]}”. Its columns are ${headings.slice(keys).filter(Boolean).join(", ")}.` };
  const targets = isNamed ? rowsNamed : rows.slice(first).filter((row) => !row.querySelector(".column-box"));
  if (lines.length > targets.length) return tooLong(lines, targets);
  const fills = lines.flatMap((line, number) =>
    line.map((text, at) => [at >= skipped && boxIn(targets[number].cells[columns[at]]), withUnit(text, block[0][at] ?? "", headings[columns[at]])]),
  );
  const lost = fills.find(([box, text]) => box === null && text);
  return lost ? { misfit: `There is no box for “${lost[1]}”. Leave that column out.` } : { fills: fills.filter(([box]) => box) };
}

function byPosition(block, rows, column) {
  if (block.length > rows.length) return tooLong(block, rows);
  const fills = [];
  for (const [number, line] of block.entries()) {
    const boxes = [...rows[number].cells].slice(column).map(boxIn).filter(Boolean);
    const spare = line.slice(boxes.length).find(Boolean);
    if (spare) return { misfit: `Line ${number + 1} does not fit from this cell: there is no column for “${spare}”. Paste further left, or copy fewer columns.` };
    fills.push(...line.slice(0, boxes.length).map((text, place) => [boxes[place], text]));
  }
  return { fills };
}

function tooLong(lines, rows) {
  return { misfit: `The block does not fit from this cell: there is no row for the line that begins “${lines[rows.length][0]}”. Paste further up, or copy fewer lines.` };
}

const namesOf = (rows) => carriedDown(rows.map((row) => [...row.cells].slice(0, Math.max(0, [...row.cells].findIndex((cell) => cell.matches("td")))).filter(() => !row.querySelector(".column-box")).map((cell) => cell.textContent.trim())));

/** A table leaves out a name that is the same as the one above it. */
function carriedDown(names) {
  let above = [];
  return names.map((name) => (above = name.map((word, at) => word || (name.some(Boolean) && above[at]) || "")));
}

/** A bare number takes the unit in its own heading, where that is not the grid's. */
function withUnit(text, heading, gridHeading = "") {
  const unit = heading.match(UNIT)?.[1];
  if (!unit || !isBareNumber(text) || unit === gridHeading.match(UNIT)?.[1]) return text;
  return unit.startsWith("$") ? `$${text}${unit.slice(1)}` : `${text} ${unit}`;
}
