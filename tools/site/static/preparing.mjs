// Runs one step of the site's build in Pyodide, under Node, on the folder that it is started in.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const step = process.argv[2];
const { loadPyodide } = await import(pathToFileURL("pyodide/pyodide.mjs"));
const stdLibURL = step === "compile" ? undefined : resolve("whole_stdlib.zip");
const env = { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1", PYTHONNODEBUGRANGES: "1" };
const pyodide = await loadPyodide({ stdLibURL, env });
pyodide.mountNodeFS("/build", ".");
const textOf = (file) => readFileSync(file, "utf-8");
const from = (script, name) => pyodide.runPython(`${textOf(script)}\n${name}`);
const installAssets = () => from("assets.py", "install")(textOf("assets.json"), (file) => `/build/assets/${file}`);
const warming = () => pyodide.pyimport("wainwright.tools.site.warming");

const STEPS = {
  compile: () => from("compiling.py", "compile_all")("/build/sources", "/build/assets"),
  warm() {
    const finder = installAssets();
    warming().fill_the_cache("/build", finder);
  },
  try() {
    const finder = installAssets();
    const atStart = pyodide.runPython("' '.join(sys.modules)");
    warming().list_what_is_needed("/build", finder, atStart);
  },
  compress: () => from("compiling.py", "compress_all")(textOf("assets.json"), "/build/assets"),
};

try {
  STEPS[step]();
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
