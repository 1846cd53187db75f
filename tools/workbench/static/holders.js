// Parts that are picked in two steps: the thing that they are in, and then themselves.

import { typed } from "./morph.js";

const optionsOf = (list) => [...(list?.options ?? [])];
// Safari shows an option that is hidden, so those that are not on offer are taken out of the list.
const setAside = new WeakMap();

function answer(field, value) {
  field.value = value;
  typed.add(field);
}

/** Leave in a list only what is within the holder. Returns those options. */
function offerWithin(list, holder) {
  const chosen = list.value;
  const present = optionsOf(list);
  const absent = (setAside.get(list) ?? []).filter((option) => !present.some(({ value }) => value === option.value));
  const parts = [...present, ...absent].filter((option) => "within" in option.dataset);
  const within = parts.filter((option) => option.dataset.within === holder);
  setAside.set(list, parts);
  list.replaceChildren(present[0], ...within);
  list.value = chosen;
  if (list.value !== chosen || list.selectedIndex < 0) answer(list, "");
  return within;
}

/** Offer the parts of the chosen holder, and pick its first. No other list offers the holder itself. */
function narrow(chooser) {
  const list = chooser.form.elements[chooser.dataset.narrows];
  const [first] = offerWithin(list, chooser.value);
  list.options[0].disabled = Boolean(first && chooser.value);
  if (list.options[0].disabled && !list.value) answer(list, first.value);
  for (const other of chooser.form.querySelectorAll("select[name]")) {
    if (other === list) continue;
    const own = optionsOf(other).find((option) => option.value && option.value === chooser.value);
    for (const option of other.options) option.disabled = option === own;
    const rest = optionsOf(other).filter((option) => option.value && !option.disabled);
    if (own && (own.selected || (!other.value && rest.length === 1))) answer(other, rest.length === 1 ? rest[0].value : "");
  }
}

/** Some boxes are about the part that another names. They show only if it has parts to offer. */
function showWhatIsAbout(form, name) {
  const boxes = [...form.querySelectorAll("[data-about]")].filter((box) => box.dataset.about === name);
  const fields = boxes.map((box) => box.querySelector("[name]"));
  const lists = fields.filter((field) => setAside.has(field) || field.querySelector("[data-within]"));
  const offered = lists.flatMap((list) => offerWithin(list, form.elements[name]?.value));
  for (const box of boxes) box.hidden = !offered.length;
  for (const field of offered.length ? [] : fields) field.value = "";
  // What was saved in a box that is not shown is left alone, unless the part is changed.
  for (const field of fields) field.disabled = !offered.length && !typed.has(form.elements[name]);
}

/** Bring a form's lists into line with the holders that are chosen. */
export function followHolders(form) {
  form.querySelectorAll("[data-narrows]").forEach(narrow);
  const names = [...form.querySelectorAll("[data-about]")].map((box) => box.dataset.about);
  for (const name of new Set(names)) showWhatIsAbout(form, name);
}

/** Each holder has its own answers. One that has none yet starts from empty boxes. */
export function recall(chooser) {
  const answers = JSON.parse(chooser.selectedOptions[0].dataset.answers ?? "{}");
  offerWithin(chooser.form.elements[chooser.dataset.narrows], chooser.value);
  for (const name of chooser.dataset.keeps.split(" ")) {
    const field = chooser.form.elements[`input-${name}`];
    if (field && (name in answers || !field.options)) answer(field, answers[name] ?? "");
  }
}
