// The worker in which Python runs. It answers one request at a time, and answers an edit only once
// the browser has stored it.

import { loadPyodide } from "./pyodide.mjs";
import * as store from "./store.js";

const here = (name) => new URL(name, import.meta.url).href;
const tell = (doing) => postMessage({ doing });
let revision = "";

async function download(name) {
  const response = await fetch(here(name));
  if (!response.ok) throw new Error(`${name} could not be fetched`);
  return response;
}

/** Python cannot wait in the middle of an import, so this request blocks. It gives nothing if it fails. */
function downloadNow(name) {
  tell("Loading more of the engine");
  const request = new XMLHttpRequest();
  request.open("GET", here(name), false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return undefined;
  }
  tell("Working");
  return request.status === 200 ? request.response : undefined;
}

async function start() {
  const loading = loadPyodide({ indexURL: here("."), env: { PYTHONDONTWRITEBYTECODE: "1" } });
  const [index, finder] = await Promise.all(["assets.json", "assets.py"].map(async (name) => (await download(name)).text()));
  const names = JSON.parse(index).filter((asset) => asset.is_first).map((asset) => asset.file);
  const first = new Map(await Promise.all(names.map(async (name) => [name, await (await download(name)).arrayBuffer()])));
  const pyodide = await loading;
  const assets = pyodide.runPython(`${finder}\ninstall`)(index, (name) => {
    const contents = first.get(name) ?? downloadNow(name);
    if (contents) pyodide.FS.writeFile(`/lib/${name}`, new Uint8Array(contents), { canOwn: true });
    return contents && `/lib/${name}`;
  });
  const module = pyodide.pyimport("wainwright.tools.site.host");
  module.use_the_warm_cache(assets.load.copy());
  return { pyodide, host: module.Host("/campaign", await store.machine().catch(() => crypto.randomUUID())) };
}

/** A result of Python's, as plain data. */
function taken(proxy) {
  const value = proxy.toJs({ dict_converter: (entries) => new Map(entries) });
  proxy.destroy();
  return value;
}

/** Follows what other tabs have saved. If the browser has cleared the store, this tab's files go back in. */
async function catchUp({ pyodide, host }) {
  const stored = await store.read(revision);
  if (stored.files && !stored.revision) {
    revision = await store.write("", taken(host.files()));
  } else if (stored.files) {
    const files = pyodide.toPy(stored.files);
    host.load(files);
    files.destroy();
    revision = stored.revision;
  }
}

function notStored(error) {
  if (error instanceof store.Overtaken) return [409, "Another tab saved a change at the same moment. Try again."];
  if (error?.name === "QuotaExceededError") return [507, "This browser’s storage is full. Back up the campaign, and make some room on the device."];
  return [507, "This browser would not store it. Allow this site to keep data, or use a window that is not private."];
}

async function answer({ body, ...request }) {
  const python = await started;
  const { pyodide, host } = python;
  await catchUp(python).catch(() => {}); // what is in memory can still be read, and no save will pass
  const sent = pyodide.toPy(new Uint8Array(body));
  const [status, headers, contents, changes] = taken(host.answer(JSON.stringify(request), sent));
  sent.destroy();
  try {
    if (changes.size) {
      revision = await store.write(revision, changes);
      host.keep();
    }
    return { status, headers, body: contents, isASave: changes.size > 0 };
  } catch (error) {
    host.take_back();
    // A backup is most needed when the store is full, so it is given though it cannot be noted.
    if (request.method === "GET") return { status, headers, body: contents };
    const [failure, why] = notStored(error);
    return { status: failure, headers: [["Content-Type", "application/json"]], body: JSON.stringify({ error: `<p>${why}</p>` }) };
  }
}

// Pyodide does not pass on its failure to fetch a file.
onunhandledrejection = (event) => {
  event.preventDefault();
  postMessage({ failure: String(event.reason) });
};

const started = start();
let queue = started.then(() => postMessage({ isUp: true }), (error) => postMessage({ failure: String(error) }));

onmessage = ({ data, ports: [port] }) => {
  queue = queue.then(() => answer(data)).then(
    (reply) => port.postMessage(reply),
    (error) => {
      postMessage({ failure: String(error) });
      port.postMessage({});
    },
  );
};
