// The page that stays while the workbench's own pages come and go in its frame. It holds Python, and
// answers the requests that the service worker passes to it.

import { followAddress, linkInAddress } from "./shell-address.js";
import { preparedAnswer } from "./shell-answers.js";
import "./shell-printing.js";
import { showDoing, showTrouble, whenQuiet, whileBusy } from "./shell-status.js";
import { keepForOffline, takeControl } from "./shell-versions.js";
import * as store from "./store.js";

const tab = crypto.randomUUID().replaceAll("-", "");
const prefix = `${new URL("../..", import.meta.url).pathname}tab/${tab}`;
let python;
let isUp = false;
let hasAskedToPersist = false;

function startPython() {
  python = new Worker(new URL("python.js", import.meta.url), { type: "module" });
  return new Promise((resolve) => {
    const fail = (cause) => resolve(showTrouble(`The workbench has stopped. What was saved is safe. Check that you are online, and reload this page. (${cause})`));
    python.onerror = (event) => fail(event.message ?? "a file could not be fetched");
    python.onmessage = ({ data }) => {
      if (data.doing) showDoing(data.doing);
      if (data.failure) fail(data.failure);
      if (data.isUp) resolve(isUp = true);
    };
  });
}

async function askPython({ method, address, headers, body }) {
  // No other site can name this tab, so only the pages' own headers matter. A service worker is shown no cookies.
  const own = [...headers.filter(([name]) => /^(x-|content-type$)/i.test(name)), ["Cookie", document.cookie]];
  const request = { method, prefix, address, headers: own, body, link: linkInAddress() };
  const { port1, port2 } = new MessageChannel();
  python.postMessage(request, [port2]);
  const answer = await whileBusy("Working", new Promise((resolve) => { port1.onmessage = ({ data }) => resolve(data); }));
  if (answer.isASave && !hasAskedToPersist) {
    hasAskedToPersist = true;
    navigator.storage?.persist?.();
  }
  return answer;
}

async function start() {
  await takeControl();
  // The lock tells the service worker that this tab is open.
  await new Promise((resolve) => navigator.locks.request(`wainwright tab ${tab}`, () => new Promise(resolve)));
  const starting = whileBusy("Starting the engine. You can look around meanwhile", startPython());
  const hasFiles = store.read("").then(({ revision }) => revision !== "", () => {
    showTrouble("This browser will not let the site store anything, so no work can be saved. Allow it to keep data, or use a window that is not private.");
    return false;
  });
  navigator.serviceWorker.onmessage = async ({ data: request, ports: [port] }) => {
    if (request.tab !== tab) return;
    port.postMessage((await preparedAnswer(request, prefix, isUp, await hasFiles)) ?? (await askPython(request)));
  };
  document.getElementById("opening").remove();
  followAddress(prefix);
  if (!(await starting)) return;
  document.documentElement.dataset.up = "";
  // The rest is for use offline, and can wait until the first sheet is on show.
  await whenQuiet();
  await keepForOffline();
  document.documentElement.dataset.offline = "";
}

// A page that is set aside for Back would keep its hold on the store, and a new start would wait for it.
addEventListener("pagehide", () => python?.terminate());
addEventListener("pageshow", (event) => event.persisted && location.reload());

start().catch((error) => showTrouble(`The workbench cannot start here. It needs a recent browser that lets it keep data, at an address that begins with https. (${error.message})`));
