// Node's import hooks. They list the files, and take imports as bundlers do: with no ending, of a
// folder, of JSON, and in a .js file whatever its package.json says.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const files = [];
let folders;

export function initialize(data) {
  folders = data;
}

export async function resolve(name, context, next) {
  if (name.startsWith("ladderproof:files")) {
    const code = `export default ${JSON.stringify(files)}`;
    return { url: `data:text/javascript,${encodeURIComponent(code)}`, shortCircuit: true };
  }
  try {
    return await next(name, context);
  } catch (error) {
    if (!context.parentURL?.startsWith("file:")) throw error;
    const file = fileURLToPath(context.parentURL);
    const paths = name.startsWith(".") ? [dirname(file)] : [dirname(file), ...folders];
    for (const spelling of [name, `${name}.mjs`, `${name.replace(/\.js$/, "")}.ts`, `${name}/index.ts`, `${name}.tsx`, `${name}.jsx`]) {
      try {
        return await next(pathToFileURL(createRequire(file).resolve(spelling, { paths })).href, context);
      } catch {
        // Another spelling of the path may still resolve.
      }
    }
    const line = readFileSync(file, "utf8").split("\n").findIndex((text) => text.includes(name)) + 1;
    const refusal = new Error(`can't find "${name}": check the path, or run  npm install`);
    throw Object.assign(refusal, { isRefusal: true, unresolved: name, place: { file, line: line || 1 } });
  }
}

export async function load(url, context, next) {
  if (!url.startsWith("file:")) return next(url, context);
  const file = fileURLToPath(url);
  files.push(file);
  if (file.endsWith(".json")) return { format: "json", source: readFileSync(file), shortCircuit: true };
  const source = /\.[jt]s$/.test(file) && !file.includes("node_modules") ? readFileSync(file, "utf8") : "";
  if (!/^\s*(import|export)[\s{]/m.test(source)) return next(url, context);
  return next(url, { ...context, format: file.endsWith(".ts") ? "module-typescript" : "module" });
}
