// Bringing the page into line with a fresh copy, without disturbing what the GM is doing.

/** Fields with something in them that the server does not have yet. */
export const typed = new Set();

/** What the file held when a fresh copy was last seen, whatever has been typed since. */
export const savedIn = (field) => field.defaultValue ?? "";

const FIELDS = "input, select, textarea";
// These belong to the reader, or to a script.
const UNTOUCHED = ["open", "aria-busy", "inert", "data-wanted"];

export function morph(old, fresh) {
  const focused = document.activeElement;
  update(old, fresh);
  if (focused?.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
  for (const field of typed) if (!field.isConnected) typed.delete(field);
}

function update(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.matches(".error[data-kept], #saved, [data-frozen], .floating:not([hidden])")) return;
  const source = old.matches(FIELDS) && typed.has(old) ? old : fresh;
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
    const at = unnamed.findIndex((each) => each.nodeName === node.nodeName);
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
