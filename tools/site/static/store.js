// The campaign's files, in the browser's IndexedDB. Each save is one transaction, so a tab that is
// killed leaves the old files or the new. A revision names the files as one save left them.

const NAME = `wainwright ${new URL("../..", import.meta.url).pathname}`; // other sites may share this origin

/** Another tab has saved since the files were read. */
export class Overtaken extends Error {}

let opening = null;

const resultOf = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

async function open() {
  const request = indexedDB.open(NAME, 1);
  request.onupgradeneeded = () => ["files", "facts"].forEach((name) => request.result.createObjectStore(name));
  const database = await resultOf(request);
  database.onclose = database.onversionchange = () => {
    database.close();
    opening = null;
  };
  return database;
}

async function inTransaction(mode, job) {
  try {
    const transaction = (await (opening ??= open())).transaction(["files", "facts"], mode, { durability: "strict" });
    const ended = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const done = job(transaction.objectStore("files"), transaction.objectStore("facts"));
    done.catch(() => transaction.error || transaction.abort());
    return (await Promise.all([done, ended]))[0];
  } catch (error) {
    opening = null; // Safari loses a connection without saying so
    throw error;
  }
}

/** A name for this browser's store, which is made up when it is first asked for. */
export const machine = () => inTransaction("readwrite", async (_, facts) => {
  const name = await resultOf(facts.get("machine"));
  if (name) return name;
  const fresh = crypto.randomUUID();
  facts.put(fresh, "machine");
  return fresh;
});

/** The latest revision, which is "" if nothing was ever saved; and its files, unless it is the `known` one. */
export const read = (known) => inTransaction("readonly", async (files, facts) => {
  const revision = (await resultOf(facts.get("revision"))) ?? "";
  if (revision === known) return { revision };
  const [names, contents] = await Promise.all([resultOf(files.getAllKeys()), resultOf(files.getAll())]);
  return { revision, files: new Map(names.map((name, position) => [name, contents[position]])) };
});

/** Saves changes to the `known` revision, and gives the new one. A file with no contents is removed. */
export const write = (known, changes) => inTransaction("readwrite", async (files, facts) => {
  if (((await resultOf(facts.get("revision"))) ?? "") !== known) throw new Overtaken();
  for (const [name, contents] of changes) {
    if (contents) files.put(contents, name);
    else files.delete(name);
  }
  const revision = crypto.randomUUID();
  facts.put(revision, "revision");
  return revision;
});
