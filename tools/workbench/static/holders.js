// A part that is picked in two steps: what it is in, and then itself.

import { typed } from "./morph.js";

function answer(field, value) {
  field.value = value;
  typed.add(field);
}

/** Leave on offer only what is within the holder. No other list offers the holder itself. */
export function narrow(chooser) {
  const list = chooser.form.elements[chooser.dataset.narrows];
  for (const option of list.options) option.hidden = option.disabled = option.dataset.within !== chooser.value;
  if (list.selectedOptions[0]?.disabled) answer(list, [...list.options].find((option) => !option.disabled).value);
  for (const other of chooser.form.querySelectorAll("select[name]")) {
    const own = [...other.options].find((option) => option.value && option.value === chooser.value);
    if (other === list) continue;
    for (const option of other.options) option.disabled = option === own;
    const rest = [...other.options].filter((option) => option.value && !option.disabled);
    if (own?.selected) answer(other, rest.length === 1 ? rest[0].value : "");
  }
}

/** Each holder has its own answers. One that has none yet starts from empty boxes. */
export function recall(chooser) {
  const answers = JSON.parse(chooser.selectedOptions[0].dataset.answers ?? "{}");
  for (const name of chooser.dataset.keeps.split(" ")) {
    const field = chooser.form.elements[`input-${name}`];
    if (field && (name in answers || !field.options)) answer(field, answers[name] ?? "");
  }
}
