// Bringing the page into line with a fresh copy, without disturbing what the GM is doing.

/** Fields with something in them that the server does not have yet. */
export const typed = new Set();

/** What the file held when a fresh copy was last seen, whatever has been typed since. */
export function savedIn(field) {
  if (field.options) return [...field.options].find((option) => option.defaultSelected)?.text ?? "";
  return field.type === "checkbox" ? (field.defaultChecked ? "ticked" : "") : (field.defaultValue ?? "");
}

/** A draft is all of its form's answers, and not only those that were typed last. */
export function isInADraft(field) {
  const isWhole = field.type !== "hidden" && field.form?.matches("[data-previews]");
  return typed.has(field) || Boolean(isWhole && drafted.has(field.form));
}

let drafted = new Set();
export const noteDrafts = () => (drafted = new Set([...typed].map((field) => field.form)));

const FIELDS = "input, select, textarea";
// These belong to the reader, or to a script.
const UNTOUCHED = ["open", "aria-busy", "inert", "data-wanted"];

/** Returns the fields that had something typed in them, and are no longer on the page. */
export function morph(old, fresh) {
  const focused = document.activeElement;
  const before = [...typed].filter((field) => field.isConnected);
  noteDrafts();
  update(old, fresh);
  if (focused?.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
  for (const field of typed) if (!field.isConnected) typed.delete(field);
  return before.filter((field) => !field.isConnected);
}

function update(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.matches(".error[data-kept], #saved, [data-frozen], .floating:not([hidden])")) return;
  if (old.matches("[data-live]") && drafted.has(old.closest("form"))) return;
  const source = old.matches(FIELDS) && isInADraft(old) ? old : fresh;
  const { value, checked } = source;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const wanted = fresh.getAttribute(name);
    if (UNTOUCHED.includes(name) || wanted === old.getAttribute(name)) continue;
    wanted === null ? old.removeAttribute(name) : old.setAttribute(name, wanted);
  }
  if (!old.matches("[data-kept]")) updateChildren(old, fresh);
  if (old.matches("[type=checkbox]")) old.checked = checked;
  else if (old.matches(FIELDS) && old.value !== value) old.value = value;
}

// A form's `id` property is hidden by any field that it has of that name.
const idOf = (node) => node.getAttribute?.("id");

/** A node with an id is the same node wherever it has gone; the others go by their order. */
function updateChildren(old, fresh) {
  const unnamed = [...old.childNodes].filter((node) => !idOf(node));
  const pairs = [...fresh.childNodes].map((node) => {
    if (idOf(node)) return [document.getElementById(idOf(node)), node];
    const at = unnamed.findIndex((candidate) => candidate.nodeName === node.nodeName);
    return [at < 0 ? null : unnamed.splice(at, 1)[0], node];
  });
  const wanted = pairs.map(([twin, node]) => {
    if (twin?.nodeName !== node.nodeName || twin.contains(old)) return document.adoptNode(node);
    update(twin, node);
    return twin;
  });
  const staying = new Set(wanted);
  for (const node of [...old.childNodes]) if (!staying.has(node)) node.remove();
  let next = old.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else old.insertBefore(node, next);
  }
}
