// Talking to the server. It renders and escapes all HTML; this only puts the pieces in place.

const page = document.body.dataset;
const LOST = "The workbench is not answering. Is wain serve still running?";
let turn = Promise.resolve();

/** Run tasks one after another, so that each edit starts from the stamp of the last. */
export function inTurn(task) {
  return (turn = turn.then(task).catch(() => announce(LOST)));
}

export function announce(text) {
  const banner = document.getElementById("banner");
  banner.textContent = text;
  banner.hidden = !text;
}

/** Load the page again, keeping the focus and how far each panel is scrolled. */
export function reload(notice = "") {
  const scrolls = [...document.querySelectorAll(".panel")].map((panel) => panel.scrollTop);
  sessionStorage.kept = JSON.stringify({ notice, scrolls, focus: document.activeElement.id });
  location.reload();
  return new Promise(() => {});
}

export function restore() {
  const { notice = "", scrolls = [], focus = "" } = JSON.parse(sessionStorage.kept ?? "{}");
  sessionStorage.removeItem("kept");
  document.querySelectorAll(".panel").forEach((panel, n) => (panel.scrollTop = scrolls[n] ?? 0));
  document.getElementById(focus)?.focus({ preventScroll: true });
  announce(notice);
}

export function get(address) {
  return fetch(address, { headers: { "X-Fragment": "1" } });
}

export async function fill(element, address) {
  element.dataset.wanted = address;
  element.ariaBusy = "true";
  const response = await get(address);
  const html = response.status === 422 ? (await response.json()).error : await response.text();
  if (element.dataset.wanted !== address) return;
  element.innerHTML = html;
  element.ariaBusy = null;
  loadWithin(element);
}

export function loadWithin(parent) {
  for (const element of parent.querySelectorAll("[data-load]")) fill(element, element.dataset.load);
}

export function showRegions(regions) {
  const says = (figure) => `${figure.dataset.path} ${figure.text}`;
  const before = new Set([...document.querySelectorAll("#sheet a")].map(says));
  for (const [id, html] of Object.entries(regions)) {
    const region = document.getElementById(id);
    if (region) region.innerHTML = html;
  }
  for (const figure of regions.sheet ? document.querySelectorAll("#sheet a") : []) {
    figure.classList.toggle("changed", !before.has(says(figure)));
  }
}

export async function post(form, submitter) {
  form.ariaBusy = submitter ? "true" : null;
  const body = { file: page.file ?? "", stamp: page.stamp, ...Object.fromEntries(new FormData(form)) };
  if (submitter?.name) body[submitter.name] = submitter.value;
  const response = await fetch(form.dataset.post, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  }).finally(() => (form.ariaBusy = null));
  if (response.status === 409) return changedOnDisk(form.dataset.ifStale ?? "Your last edit was not saved.");
  const answer = await response.json();
  if (answer.go !== undefined) return answer.go ? location.assign(answer.go) : reload();
  const error = form.querySelector(".error");
  if (error) error.innerHTML = answer.error ?? "";
  if (answer.error) {
    for (const box of form.querySelectorAll("[role=switch]")) box.checked = box.defaultChecked;
    form.querySelector("#preview")?.replaceChildren();
    return;
  }
  page.stamp = answer.stamp;
  for (const way of ["undo", "redo"]) document.getElementById(way).disabled = !answer[way];
  showRegions(answer.regions);
}

function changedOnDisk(more = "") {
  if (document.querySelector("[data-unsaved=typed]")) {
    return announce("The file has changed on disk. Copy what you have typed, then reload this page.");
  }
  return reload(`The file changed on disk, and has been loaded again. ${more}`);
}

export async function watchTheDisk() {
  const response = await get(`/stamp?${new URLSearchParams({ file: page.file })}`);
  if (document.getElementById("banner").textContent === LOST) announce("");
  if (response.ok && (await response.json()).stamp !== page.stamp) await changedOnDisk();
}
