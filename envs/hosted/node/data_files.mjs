// Noticing which files the rules open with `fs`, so that a run is not resumed across an edit to one.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { dirname, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";

const OURS = dirname(fileURLToPath(import.meta.url)) + sep;
const SYSTEM = /^\/(dev|proc|sys)\//;
const [read, written] = [new Set(), new Set()];

/** Record every file that is opened with `fs` from now on. Call this before the rules are imported. */
export function watchFiles() {
  const byFlags = (flags) => (typeof flags === "string" && !flags.includes("r") ? written : read);
  const kinds = { readFile: () => read, open: byFlags, writeFile: () => written, appendFile: () => written };
  for (const [name, kindOf] of Object.entries(kinds)) {
    for (const [owner, key] of [[fs, name], [fs, `${name}Sync`], [fs.promises, name]]) {
      const original = owner[key];
      owner[key] = (file, ...more) => {
        if (typeof file === "string" || file?.protocol === "file:") {
          kindOf(more[0]).add(typeof file === "string" ? resolve(file) : fileURLToPath(file));
        }
        return original(file, ...more);
      };
    }
  }
  syncBuiltinESMExports();
}

/**
 * Return a reply's keys that list the files opened since the last call, as paths from the folder of `main`.
 * `code` are the rules' own modules, which Node's loader reads with `fs` too.
 */
export function takeOpenedFiles(main, code) {
  if (!read.size && !written.size) return {};
  const isData = (file) => !code.includes(file) && !file.startsWith(OURS) && !SYSTEM.test(file) && !file.includes("node_modules");
  const take = (files) => {
    const names = [...files].filter(isData).map((file) => relative(dirname(main), file));
    files.clear();
    return names;
  };
  return { opened: { read: take(read), written: take(written) } };
}
