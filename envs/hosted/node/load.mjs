// Importing the rules, and finding every file that they import.
// Node imports JavaScript itself. esbuild, if it is installed, bundles TypeScript and whatever else
// Node can't take.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import Module from "node:module";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { hostedBoardgame } from "./boardgame-host.mjs";
import { placeIn, Refusal } from "./guard.mjs";

const GLOBAL = [join(dirname(process.execPath), "../lib"), dirname(process.execPath)];
const SETTINGS = ["package.json", "tsconfig.json", "jsconfig.json"];
const INSTALL_ESBUILD = "npm install --save-dev esbuild";
/** Node's codes for a kind of file, or a piece of TypeScript, that only a bundler takes. */
const NEEDS_BUNDLER = /^ERR_(UNKNOWN_FILE_EXTENSION|UNSUPPORTED_TYPESCRIPT_SYNTAX|UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING)$/;

function find(name, folders) {
  try {
    return Module.createRequire(import.meta.url).resolve(name, { paths: folders });
  } catch {
    return null;
  }
}

function requireFrom(name, folders) {
  const found = find(name, folders);
  if (!found) throw new Refusal(`can't find the package ${name}: run  npm install ${name.split("/")[0]}`);
  return Module.createRequire(import.meta.url)(found);
}

/** Return the class that plays a boardgame.io game, on the boardgame.io that is installed nearest to `folders`. */
export function loadBoardgame(game, name, folders) {
  return hostedBoardgame(game, name, (module) => requireFrom(module, folders));
}

/** Import the rules, and return the `module`, its `files`, and the `extras`: settings that a copy of them needs. */
export async function load(file, folders) {
  const places = [dirname(file), ...folders, ...GLOBAL];
  const canBundle = find("esbuild", places);
  const bundle = () => bundled(requireFrom("esbuild", places), file, folders);
  const isTyped = /\.[cm]?tsx?$/i.test(file);
  if (isTyped && !canBundle && !process.features.typescript) {
    throw new Refusal(`Node ${process.version} can't read TypeScript: beside ${file}, run  ${INSTALL_ESBUILD}`);
  }
  const extras = SETTINGS.flatMap((name) => nearest(dirname(file), name));
  const afterFailure = (error) => (canBundle ? bundle() : Promise.reject(withBundlerAdvice(error, extras)));
  const { module, files } = await (isTyped && canBundle ? bundle() : imported(file, folders).catch(afterFailure));
  return { module, files: [...new Set(files)], extras };
}

/** Return the error of an import that Node could not make, with the advice to install esbuild if that could help. */
function withBundlerAdvice(error, settings) {
  const advised = (text) => new Refusal(`${text}: run  ${INSTALL_ESBUILD}`, null, error.place ?? placeIn(error.stack));
  const mayGivePaths = (name) => name.endsWith("config.json") && /"(paths|baseUrl|extends)"/.test(readFileSync(name, "utf8"));
  const config = settings.find(mayGivePaths);
  if (config && error?.unresolved && !error.unresolved.startsWith(".")) {
    const problem = `can't find "${error.unresolved}". If it is a package, run  npm install`;
    return advised(`${problem}. If ${basename(config)} gives its path, that needs a bundler`);
  }
  if (error instanceof SyntaxError && /does not provide an export named|Named export .* not found/.test(error.message)) {
    const [problem] = error.message.split(/\. |\n/);
    return advised(`${problem}. Check the name. If it is a type, or a part of a JSON or CommonJS file, that needs a bundler`);
  }
  return NEEDS_BUNDLER.test(error?.code) ? advised(`${error.message.split("\n")[0]}. That needs a bundler`) : error;
}

function nearest(folder, name) {
  if (existsSync(join(folder, name))) return [join(folder, name)];
  return dirname(folder) === folder ? [] : nearest(dirname(folder), name);
}

async function imported(file, folders) {
  if (!Module.register) throw new Refusal(`Node ${process.version} is too old: install version 20.6 or later`);
  Module.register("./hooks.mjs", import.meta.url, { data: folders });
  const list = async () => (await import(`ladderproof:files?${performance.now()}`)).default;
  try {
    const module = await import(pathToFileURL(file));
    return { module, files: [...(await list()), ...Object.keys(Module.createRequire(file).cache)] };
  } catch (error) {
    throw (error instanceof SyntaxError && misspelt(await list(), error)) || error;
  }
}

/** Node says where a module's syntax is wrong only when it is about to exit. */
function misspelt(files, error) {
  for (const file of files.filter((name) => /\.m?js$/.test(name)).reverse()) {
    const options = { input: readFileSync(file), encoding: "utf8" };
    const line = /^\[stdin\]:(\d+)/.exec(spawnSync(process.execPath, ["--input-type=module", "--check"], options).stderr);
    if (line) return new Refusal(`is not valid JavaScript: ${error.message}`, null, { file, line: Number(line[1]) });
  }
}

/** Bundle the rules with esbuild and run them as if in the file's place, so that they find the file's data. */
async function bundled(esbuild, file, folders) {
  const scratch = mkdtempSync(join(tmpdir(), "ladderproof-rules-"));
  const [outfile, url] = [join(scratch, "rules.mjs"), JSON.stringify(pathToFileURL(file))];
  const folder = JSON.stringify(dirname(file));
  try {
    const { metafile } = await esbuild.build({
      entryPoints: [file],
      outfile,
      bundle: true,
      platform: "node",
      format: "esm",
      target: `node${process.versions.node}`,
      sourcemap: "inline",
      sourcesContent: false,
      metafile: true,
      logLevel: "silent",
      nodePaths: folders.map((each) => join(each, "node_modules")),
      define: { "import.meta.url": url, "import.meta.dirname": folder, __dirname: folder },
      banner: { js: `const require = (await import("node:module")).createRequire(${url});` },
    });
    const files = Object.keys(metafile.inputs).map((name) => resolve(name)).filter(existsSync);
    return { module: await import(pathToFileURL(outfile)), files };
  } catch (error) {
    const { text, location } = error?.errors?.[0] ?? {};
    const fix = /^Could not resolve/.test(text) ? ": check the path, or run  npm install" : "";
    throw text ? new Refusal(text + fix, null, location && { file: resolve(location.file), line: location.line }) : error;
  } finally {
    await esbuild.stop?.();
    rmSync(scratch, { recursive: true });
  }
}
