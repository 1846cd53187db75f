// Putting the page under its service worker. A new version takes over only here, before anything has started.

const never = new Promise(() => {});

/** Gives a service worker a job, and says whether it was done. */
export function ask(worker, job) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(job, [port2]);
  return new Promise((resolve) => { port1.onmessage = ({ data }) => resolve(data); });
}

function reload() {
  location.reload();
  return never;
}

export async function takeControl() {
  const { serviceWorker } = navigator;
  if (!serviceWorker) throw new Error("there are no service workers");
  const changed = new Promise((resolve) => serviceWorker.addEventListener("controllerchange", resolve));
  const registration = await serviceWorker.getRegistration();
  const isOurs = registration?.scope === new URL(".", location).href;
  if (!(isOurs && registration.active)) {
    await serviceWorker.register("service-worker.js");
    return changed;
  }
  // A forced reload goes past the service worker, so this page may be of another version.
  if (!serviceWorker.controller) return reload();
  if (registration.waiting && (await ask(registration.waiting, "take over"))) return changed.then(reload);
  registration.update().catch(() => {}); // there may be no network
}
