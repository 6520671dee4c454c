// Loading rules one file at a time through the compiler of a project that has no esbuild: TypeScript, or else Babel.
import { readFileSync, statSync } from "node:fs";
import Module from "node:module";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { needsStandIn, standInFor } from "./browser.mjs";
import { Refusal } from "./guard.mjs";
import { findPackage, nearest, requirePackage, unresolved } from "./packages.mjs";

const CODE_ENDINGS = [".ts", ".tsx", ".mts", ".js", ".jsx", ".mjs", ".cjs"];
const SPELLINGS = ["", ...CODE_ENDINGS, ".json", ...CODE_ENDINGS.map((ending) => `/index${ending}`)];
const BABEL = ["@babel/core", "@babel/preset-react", "@babel/plugin-transform-modules-commonjs"];
/** Rules that were written for Vite may read this as `import.meta.env`. */
export const VITE_ENV = { MODE: "production", PROD: true, DEV: false, BASE_URL: "/" };

/** Return a function that makes the compiler that is installed in `places`, or null if there is none. */
export function findCompiler(places) {
  if (findPackage("typescript", places)) return (config) => typescript(requirePackage("typescript", places), config);
  if (!BABEL.every((name) => findPackage(name, places))) return null;
  return (config) => babel(...BABEL.map((name) => requirePackage(name, places)), config);
}

/** A compiler has the project's `options`, and `compile(source, file)`, which gives CommonJS with a source map. */
function typescript(ts, config) {
  const noSources = { ...ts.sys, readDirectory: () => [] };
  const given = config && ts.readConfigFile(config, ts.sys.readFile).config;
  const options = given ? ts.parseJsonConfigFileContent(given, noSources, dirname(config)).options : {};
  const compilerOptions = {
    module: ts.ModuleKind.CommonJS,
    target: ts.ScriptTarget.ES2019,
    jsx: ts.JsxEmit.React,
    esModuleInterop: true,
    inlineSourceMap: true,
    experimentalDecorators: options.experimentalDecorators,
    useDefineForClassFields: options.useDefineForClassFields,
  };
  function compile(source, file) {
    const fileName = file.replace(/\.[mc]ts$/, ".ts").replace(/\.[mc]js$/, ".js");
    const { outputText, diagnostics } = ts.transpileModule(source, {
      compilerOptions,
      fileName,
      reportDiagnostics: true,
    });
    const fault = diagnostics.find((each) => each.file);
    if (!fault) return outputText;
    const place = { file, line: fault.file.getLineAndCharacterOfPosition(fault.start).line + 1 };
    throw new Refusal(ts.flattenDiagnosticMessageText(fault.messageText, " "), null, place);
  }
  return { options, compile };
}

function babel(core, react, commonJs, config) {
  const settings = { presets: [react], plugins: [commonJs], babelrc: false, configFile: false, sourceMaps: "inline" };
  const options = (config && JSON.parse(readFileSync(config, "utf8")).compilerOptions) || {};
  return { options, compile: (source, filename) => core.transformSync(source, { ...settings, filename }).code };
}

/** Load the rules with the compiler that `makeCompiler` gives, and return the `module` and its `files`. */
export function compiled(makeCompiler, main, folders) {
  const [config] = ["tsconfig.json", "jsconfig.json"].flatMap((name) => nearest(dirname(main), name));
  const { options, compile } = makeCompiler(config);
  const [modules, packages] = [new Map(), []];

  /** Return the paths, without their endings, at which the project itself may have the module `name`. */
  function stemsOf(name, importer) {
    if (name.startsWith(".")) return [resolve(dirname(importer), name)];
    if (!config) return [];
    const base = resolve(dirname(config), options.baseUrl ?? options.pathsBasePath ?? ".");
    const mapped = Object.entries(options.paths ?? {}).flatMap(([pattern, targets]) => {
      const [head, tail] = pattern.split("*");
      const fits = tail === undefined ? name === head : name.startsWith(head) && name.endsWith(tail);
      return fits
        ? targets.map((target) => target.replace("*", name.slice(head.length, name.length - (tail?.length ?? 0))))
        : [];
    });
    return [...mapped, ...(options.baseUrl ? [name] : [])].map((path) => resolve(base, path));
  }

  function imported(name, importer, source) {
    if (needsStandIn(name)) return standInFor(name);
    // TypeScript lets an import of a .ts file end in .js.
    const stems = stemsOf(name, importer).flatMap((stem) => [stem, stem.replace(/\.js$/, "")]);
    const own = stems.flatMap((stem) => SPELLINGS.map((ending) => stem + ending)).find(isFile);
    if (own) return loaded(resolve(own));
    const found = findPackage(name, [dirname(importer), ...folders]);
    if (!found) throw unresolved(name, importer, source);
    if (!Module.isBuiltin(found)) packages.push(found);
    return Module.createRequire(importer)(found);
  }

  function loaded(file) {
    if (modules.has(file)) return modules.get(file).exports;
    const [module, source] = [new Module(file), readFileSync(file, "utf8")];
    modules.set(file, module);
    if (file.endsWith(".json")) return (module.exports = Module.createRequire(file)(file));
    Object.assign(module, { filename: file, require: (name) => imported(name, file, source) });
    const meta = `(${JSON.stringify({ url: pathToFileURL(file), dirname: dirname(file), env: VITE_ENV })})`;
    module._compile(compile(source.replaceAll("import.meta", meta), file), file);
    return module.exports;
  }

  globalThis.React ??= standInFor("react"); // JSX needs no import in newer projects.
  const module = loaded(main);
  return { module, files: [...modules.keys(), ...packages] };
}

const isFile = (path) => statSync(path, { throwIfNoEntry: false })?.isFile();
