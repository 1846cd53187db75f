// The page's side of the service worker. A tab runs the version that it started with, until it is loaded again.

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
  // A forced reload goes past the service worker, so this page may be of a version that is not kept.
  if (!serviceWorker.controller) return new Promise(() => location.reload());
  registration.update().catch(() => {}); // there may be no network
}

/** Has the rest of this version fetched. It resolves only if all of it is then kept. */
export function keepForOffline() {
  const { port1, port2 } = new MessageChannel();
  navigator.serviceWorker.controller.postMessage({ version: new URL(".", import.meta.url).href }, [port2]);
  return new Promise((resolve) => { port1.onmessage = resolve; });
}
