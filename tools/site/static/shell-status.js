// What the shell itself says: that work is going on, or that something is wrong.

const SHOWN_AFTER_MS = 600;
const QUIET_FOR_MS = 2000;
const TICK_MS = 250;
const progress = document.getElementById("progress");
const jobs = new Set();
let lastBusy = 0;

export function showTrouble(text) {
  Object.assign(document.getElementById("trouble"), { textContent: text, hidden: false });
}

export function showDoing(words) {
  for (const job of jobs) job.words = words;
}

export async function whileBusy(words, work) {
  const job = { words, since: Date.now() };
  jobs.add(job);
  try {
    return await work;
  } finally {
    jobs.delete(job);
    tick();
  }
}

export async function whenQuiet() {
  do await new Promise((resolve) => setTimeout(resolve, TICK_MS));
  while (Date.now() - lastBusy < QUIET_FOR_MS);
}

function tick() {
  const [job] = jobs;
  const waited = job ? Date.now() - job.since : 0;
  progress.hidden = waited < SHOWN_AFTER_MS;
  if (progress.hidden) return;
  lastBusy = Date.now();
  progress.lastChild.textContent = `${job.words}…${waited < 3000 ? "" : ` ${Math.floor(waited / 1000)} s`}`;
  navigator.serviceWorker.controller?.postMessage("stay"); // Firefox stops one that hears nothing
}

setInterval(tick, TICK_MS);
