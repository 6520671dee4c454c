// Finding the packages and the settings of the rules' project.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Refusal } from "./guard.mjs";

const require = createRequire(import.meta.url);

/** Return the file of the package that is installed nearest to one of `folders`, or null. */
export function findPackage(name, folders) {
  try {
    return require.resolve(name, { paths: folders });
  } catch {
    return null;
  }
}

export function requirePackage(name, folders) {
  const found = findPackage(name, folders);
  if (!found) throw new Refusal(`can't find the package ${name}: run  npm install ${name.split("/")[0]}`);
  return require(found);
}

/** Return a list of the nearest file of this name in `folder` or above it, which is empty if there is none. */
export function nearest(folder, name) {
  if (existsSync(join(folder, name))) return [join(folder, name)];
  return dirname(folder) === folder ? [] : nearest(dirname(folder), name);
}

/** Return the error for an import of `name`, in the `source` of `file`, that leads nowhere. */
export function unresolved(name, file, source) {
  const line = source.split("\n").findIndex((text) => text.includes(name)) + 1;
  const refusal = new Error(`can't find "${name}": check the path, or run  npm install`);
  return Object.assign(refusal, { isRefusal: true, unresolved: name, place: { file, line: line || 1 } });
}
