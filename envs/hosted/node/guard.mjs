// The host's lines in and out, and the one way into a user's code.
// However a call ends, the reply gives the user's own file and line.
import { readSync, writeSync } from "node:fs";
import { dirname, sep } from "node:path";
import { Readable, Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { restartDice, seededRandom } from "./chance.mjs";

const OURS = dirname(fileURLToPath(import.meta.url)) + sep;
/** So many characters of the rules' prints are sent with one reply, and by one host in all. */
const [MOST_PRINTED, MOST_PRINTED_IN_ALL] = [2000, 4000];
const DEEPEST_STACK = 100;
/** Importing and setting up may take this many times as long as a move. */
const SET_UP = 4;

/** The watchdog reads this: the count of calls so far, and the running call's multiple of the time limit, or 0. */
const pulse = new Int32Array(new SharedArrayBuffer(8));
let [doing, argument, printed, firstPrint, sofar] = ["", undefined, "", undefined, {}];

/** How messages speak of the user's code. A framework's adapter puts its own words in their place. */
let wording = {
  /** What to call one of the interface's methods, if not by its name. `move` is the action that is being played. */
  callName: (method, move) => (method === "play" && move !== undefined ? `play(${move})` : undefined),
  /** The user's function to look at, for a fault in one of the interface's methods. */
  ownMethod: (method) => method,
  privateFields: "A state with #private fields needs a searchCopy(seed)",
};

export function useWording(words) {
  wording = words;
}

/** A mistake in the rules that the host itself found. `method` is where to look, if no line is known. */
export class Refusal extends Error {
  constructor(message, method, place) {
    super(message);
    Object.assign(this, { method, place });
  }
}

/** Call the user's `method` with `given`, and after it any `seat`. */
export function call(name, method, self, given, seat) {
  doing = name;
  argument = given;
  restartDice();
  pulse[0]++;
  pulse[1] = name === "import" || name === "constructor" || name === "notes" ? SET_UP : 1;
  const result = seat === undefined ? method.call(self, given) : method.call(self, given, seat);
  if (result instanceof Promise && name !== "import") {
    result.catch(() => {});
    throw new Refusal(`${name}() is async: rules must answer at once`, name);
  }
  return result;
}

/** Send whatever the rules print into the next reply, seed their dice, and keep them from ending the process. */
export function guard() {
  Math.random = seededRandom; // Libraries such as lodash keep the function that they find as they load.
  Error.stackTraceLimit = DEEPEST_STACK;
  process.setSourceMapsEnabled(true);
  process.env.NODE_ENV ??= "production"; // Libraries leave out their slow checks.
  let room = MOST_PRINTED_IN_ALL;
  const write = (chunk, _, done) => {
    if (room > 0) {
      firstPrint ??= placeNow() ?? {};
      const text = String(chunk).slice(0, Math.max(MOST_PRINTED - printed.length, 0));
      room -= text.length;
      printed += room > 0 ? text : `${text}\n(Whatever else the rules print is left out.)`;
    }
    done();
  };
  // Node's own stream would wait for the event loop, which never turns while we serve.
  const output = Object.assign(new Writable({ write }), {
    write: (chunk) => !write(chunk, null, () => {}),
  });
  for (const name of ["stdout", "stderr"]) Object.defineProperty(process, name, { value: output });
  // Opening Node's own stdin, as `import process` does, would make it non-blocking and break our reads.
  Object.defineProperty(process, "stdin", { value: Readable.from([]) });
  globalThis.console = new console.Console(output);
  process.exit = () => {
    throw new Refusal(`${called()} tried to end the process: return or throw instead`, doing);
  };
  process.on("uncaughtException", (error) => {
    replyWith(error);
    process.reallyExit(1);
  });
}

/** Start the watchdog. `seconds` is the time limit for one call of the rules, or null for none. */
export function watch(seconds) {
  if (!seconds) return;
  // The watchdog calls this on top of the stack of whatever is running.
  globalThis.ladderproofStalled = () => {
    reply({ ...sofar, stalled: called(), method: wording.ownMethod(doing), ...placeNow() });
    process.reallyExit(1);
  };
  const options = { workerData: { pulse, seconds }, stdout: true, stderr: true };
  new Worker(new URL("watchdog.mjs", import.meta.url), options).unref();
}

/** Have the reply include `answers`, as they then stand, even if this request fails. Return them. */
export function keep(answers) {
  return (sofar = answers);
}

function called() {
  if (doing === "import") return "importing the rules";
  const name = wording.callName(doing, typeof argument === "object" ? undefined : argument);
  return name ?? (doing === "copy" ? "copying a state that has no searchCopy(seed)" : `${doing}()`);
}

/** Return the place in the user's code that is running, even where errors have been told to gather no stack. */
function placeNow() {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = DEEPEST_STACK;
  const { stack } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  return placeIn(stack);
}

/** Return the file and line of the innermost call in a stack trace that is the user's. */
export function placeIn(stack) {
  for (const [, where, line] of String(stack).matchAll(/(?:^|\(|at (?:async )?)((?:file:|\/|[A-Za-z]:\\).*?):(\d+)(?::\d+)?\)?$/gm)) {
    const file = where.startsWith("file:") ? fileURLToPath(where) : where;
    if (!file.startsWith(OURS) && !/[\\/]node_modules[\\/]/.test(file)) return { file, line: Number(line) };
  }
}

export function replyWith(error) {
  const isOurs = error instanceof Refusal || error?.isRefusal;
  const hint = /private member/.test(error?.message) ? `. ${wording.privateFields}` : "";
  const text = isOurs
    ? error.message.replace(/^(\w+)\(\)/, (call, method) => wording.callName(method) ?? call)
    : `${called()} threw ${error instanceof Error ? error : JSON.stringify(error)}${hint}`;
  reply({ ...sofar, error: text, method: wording.ownMethod(isOurs ? error.method : doing), ...(error?.place ?? placeIn(error?.stack)) });
}

export function reply(answers) {
  pulse[1] = 0;
  if (printed) answers.printed = { text: printed, ...firstPrint };
  // Base 64 needs no escapes, and looking for them is slow.
  const packed = typeof answers.actionFeatures === "string" && answers.actionFeatures;
  const text = JSON.stringify(packed ? { ...answers, actionFeatures: undefined, packed: true } : answers);
  const line = Buffer.from(`${packed ? `${text.slice(0, -1)},"actionFeatures":"${packed}"}` : text}\n`);
  [printed, sofar] = ["", {}];
  for (let at = 0; at < line.length; ) at += writeSync(1, line, at);
}

let input = Buffer.alloc(1 << 16);

/** Return the next request, or null at the end of input. None comes before the last has been answered. */
export function nextRequest() {
  for (let size = 0; ; ) {
    if (size === input.length) input = Buffer.concat([input, input]);
    const count = readSync(0, input, size, input.length - size, null);
    if (!count) return null;
    if (input[(size += count) - 1] === 10) return JSON.parse(input.toString("utf8", 0, size));
  }
}
