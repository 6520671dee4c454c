// Importing the rules, and finding every file that they import.
// Node imports JavaScript itself. TypeScript, and whatever else Node can't take, goes through the project's own esbuild,
// or else its compiler.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import Module from "node:module";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { lacksBrowser, needsStandIn, offerStandIns, pretendToBeBrowser } from "./browser.mjs";
import { compiled, findCompiler, VITE_ENV } from "./compiled.mjs";
import { placeIn, Refusal } from "./guard.mjs";
import { findPackage, nearest, requirePackage } from "./packages.mjs";

const GLOBAL = [join(dirname(process.execPath), "../lib"), dirname(process.execPath)];
const SETTINGS = ["package.json", "tsconfig.json", "jsconfig.json"];
const INSTALL_ESBUILD = "npm install --save-dev esbuild";
/** Node's codes for a kind of file, or a piece of TypeScript, that only a bundler takes. */
const NEEDS_BUNDLER = /^ERR_(UNKNOWN_FILE_EXTENSION|UNSUPPORTED_TYPESCRIPT_SYNTAX|UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING)$/;
let imports = 0;

/** Import the rules, and return the `module`, its `files`, and the `extras`: settings that a copy of them needs. */
export async function load(file, folders) {
  const extras = SETTINGS.flatMap((name) => nearest(dirname(file), name));
  const attempt = () => byAnyMeans(file, folders, extras);
  offerStandIns();
  const { module, files } = await attempt().catch((error) => {
    if (!lacksBrowser(error)) throw error;
    pretendToBeBrowser();
    return attempt();
  });
  pretendToBeBrowser();
  return { module, files: [...new Set(files)], extras };
}

async function byAnyMeans(file, folders, settings) {
  const places = [dirname(file), ...folders, ...GLOBAL];
  const canBundle = findPackage("esbuild", places);
  const bundle = () => bundled(requirePackage("esbuild", places), file, folders);
  if (/\.[cm]?tsx?$/i.test(file) && (canBundle || !process.features.typescript)) {
    if (canBundle) return bundle();
    if (findPackage("typescript", places)) return compiled(findCompiler(places), file, folders);
    const fix = `run  npm install  in its project, or if that has no typescript,  ${INSTALL_ESBUILD}`;
    throw new Refusal(`Node ${process.version} can't read TypeScript such as ${file}: ${fix}`);
  }
  return imported(file, folders).catch((error) => {
    if (lacksBrowser(error)) throw error;
    if (canBundle) return bundle();
    const makeCompiler = findCompiler(places);
    if (!makeCompiler) throw withBundlerAdvice(error, settings);
    return compiled(makeCompiler, file, folders);
  });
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

async function imported(file, folders) {
  if (!Module.register) throw new Refusal(`Node ${process.version} is too old: install version 20.6 or later`);
  if (!imports++) Module.register("./hooks.mjs", import.meta.url, { data: folders });
  const list = async () => (await import(`ladderproof:files?${performance.now()}`)).default;
  try {
    // Node remembers that a module has failed, unless it is asked for under another address.
    const module = await import(`${pathToFileURL(file)}${imports > 1 ? `?again=${imports}` : ""}`);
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

/** This plugin of esbuild's replaces assets and the interface's packages. */
const STAND_INS = {
  name: "stand-ins",
  setup(build) {
    const namespace = "stand-in";
    build.onResolve({ filter: /./ }, ({ path }) => (needsStandIn(path) ? { path, namespace } : undefined));
    build.onLoad({ filter: /./, namespace }, ({ path }) => ({
      contents: `module.exports = ladderproofStandIn(${JSON.stringify(path)});`,
    }));
  },
};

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
      define: { "import.meta.url": url, "import.meta.dirname": folder, "import.meta.env": JSON.stringify(VITE_ENV), __dirname: folder },
      loader: { ".js": "jsx" },
      jsx: "automatic",
      plugins: [STAND_INS],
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
