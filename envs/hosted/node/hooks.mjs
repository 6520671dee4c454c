// Node's import hooks. They list the files, and take imports as bundlers do: with no ending, of a
// folder, of JSON, of assets, and in a .js file whatever its package.json says.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { needsStandIn } from "./browser.mjs";
import { unresolved } from "./packages.mjs";

const files = [];
let folders;

export function initialize(data) {
  folders = data;
}

export async function resolve(name, context, next) {
  if (name.startsWith("ladderproof:files")) return generated(`export default ${JSON.stringify(files)}`);
  if (!context.parentURL?.startsWith("file:")) return next(name, context);
  const parent = new URL(context.parentURL);
  if (needsStandIn(name)) return generated(standInModule(name, readFileSync(parent, "utf8")));
  const found = await resolveAnySpelling(name, context, next);
  // A second attempt at the rules must load all of their modules again.
  const isAgain = parent.search.startsWith("?again") && found.url.startsWith("file:") && !found.url.includes("?");
  return isAgain ? { ...found, url: found.url + parent.search } : found;
}

const generated = (code) => ({ url: `data:text/javascript,${encodeURIComponent(code)}`, shortCircuit: true });

/** Return the code of a module that stands in for `name`, and exports whatever the `importer`'s source asks of it. */
function standInModule(name, importer) {
  const lists = [...importer.matchAll(/\{([^{}]*)\}\s*from\s*["']([^"']*)["']/g)].filter((match) => match[2] === name);
  const wanted = lists.flatMap((match) => match[1].split(",").map((each) => each.trim().split(/\s/)[0]));
  // With  import * as React, they are whatever follows that name.
  const [, whole] = RegExp(`\\* as (\\w+) from ["']${name.replace(/\W/g, "\\$&")}["']`).exec(importer) ?? [];
  if (whole) wanted.push(...Array.from(importer.matchAll(RegExp(`\\b${whole}\\.(\\w+)`, "g")), (match) => match[1]));
  const names = [...new Set(["default", ...wanted])].filter((each) => /^[\w$]+$/.test(each));
  const exported = names.map((each) => `value as ${each}`).join(", ");
  return `const value = ladderproofStandIn(${JSON.stringify(name)}); export { ${exported} };`;
}

async function resolveAnySpelling(name, context, next) {
  try {
    return await next(name, context);
  } catch {
    const file = fileURLToPath(context.parentURL);
    const paths = name.startsWith(".") ? [dirname(file)] : [dirname(file), ...folders];
    for (const spelling of [
      name,
      `${name}.mjs`,
      `${name.replace(/\.js$/, "")}.ts`,
      `${name}/index.ts`,
      `${name}.tsx`,
      `${name}.jsx`,
    ]) {
      try {
        return await next(pathToFileURL(createRequire(file).resolve(spelling, { paths })).href, context);
      } catch {
        // Another spelling of the path may still resolve.
      }
    }
    throw unresolved(name, file, readFileSync(file, "utf8"));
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
