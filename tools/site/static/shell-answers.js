// Answers that were prepared when the site was built: the workbench's scripts and styles, and the
// pages that are shown until Python is up.

const PREFIX = "/-prefix-";
const files = new Map();

function json(name) {
  if (!files.has(name)) files.set(name, fetch(new URL(`${name}.json`, import.meta.url)).then((response) => response.json()));
  return files.get(name);
}

async function groupFor({ method, address, isNavigation, headers }, isUp, hasFiles) {
  const group = method === "GET" && (await json("answers"))[address];
  if (group === "static") return group;
  const isAFragment = headers.some(([name]) => name.toLowerCase() === "x-fragment");
  // A page that was prepared asks for itself again at once, and that must reach Python.
  if (!group || isUp || !(isNavigation || isAFragment) || document.cookie.split("; ").includes("metric=1")) return null;
  if (address === "/") return hasFiles ? "campaign" : "home";
  return group === "home" && hasFiles ? null : group;
}

export async function preparedAnswer(request, prefix, isUp, hasFiles) {
  try {
    const group = await groupFor(request, isUp, hasFiles);
    const answer = group && (await json(`answers-${group}`))[request.address];
    return answer ? JSON.parse(JSON.stringify(answer).replaceAll(PREFIX, () => prefix)) : null;
  } catch {
    return null; // Python can answer anything
  }
}
