// Reading and rearranging the data that a state stores, for admission's experiments.
// docs/reference/game-protocol.md specifies the tree, under `storedData`.
import { Session } from "node:inspector";
import { deepCopy } from "./values.mjs";

/** Objects that lie deeper than this inside a state are not looked into. */
const DEEPEST = 12;
const PRIVATE_MEMBER = /\.#[\w$]/;
const classesWithPrivateMembers = new Map();

/** Return the state's data as a tree, or null if it is held in its methods' closures. */
export function storedData(state) {
  if (state.storedData) return tree(state.storedData(), []);
  return Object.hasOwn(state, "play") ? null : tree(state, []);
}

function tree(value, enclosing) {
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  if (typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "function") return `<function ${numberOf(value)}>`;
  if (typeof value !== "object" || value === null || isGame(value)) return null;
  if (enclosing.length > DEEPEST || enclosing.includes(value)) return null;
  const inside = [...enclosing, value];
  const part = (item) => tree(item, inside);
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value, part);
  if (value instanceof Set) return { $set: Array.from(value, part) };
  const entries = value instanceof Map ? [...value] : [...Object.entries(value), ...privateFields(value)];
  return Object.fromEntries(entries.map(([key, item]) => [String(key), part(item)]));
}

const functionNumbers = new WeakMap();
let functionsMet = 0;

/** What a closure holds can't be read, but a copy that shares the closure has kept all of it. */
function numberOf(closure) {
  if (!functionNumbers.has(closure)) functionNumbers.set(closure, ++functionsMet);
  return functionNumbers.get(closure);
}

/** A state may refer to its game, which holds the same for every state. */
const isGame = (value) => typeof value.newState === "function";

function hasPrivateMembers(value) {
  for (let kind = value.constructor; typeof kind === "function"; kind = Object.getPrototypeOf(kind)) {
    if (!classesWithPrivateMembers.has(kind)) classesWithPrivateMembers.set(kind, PRIVATE_MEMBER.test(String(kind)));
    if (classesWithPrivateMembers.get(kind)) return true;
  }
  return false;
}

let debuggerSession;

/** Only a debugger may read `#private` fields. Its session is inside this process, and opens no port. */
function privateFields(value) {
  if (!hasPrivateMembers(value)) return [];
  if (!debuggerSession) (debuggerSession = new Session()).connect();
  const ask = (method, details) => {
    let answer;
    debuggerSession.post(`Runtime.${method}`, { objectGroup: "stored", ...details }, (_, given) => (answer = given));
    return answer;
  };
  globalThis.ladderproofInspected = value;
  const { objectId } = ask("evaluate", { expression: "ladderproofInspected" }).result;
  const fields = (ask("getProperties", { objectId, ownProperties: true }).privateProperties ?? []).filter((field) => field.value);
  const handOver = "function (...values) { globalThis.ladderproofInspected = values; }";
  ask("callFunctionOn", { objectId, functionDeclaration: handOver, arguments: fields.map((field) => field.value) });
  ask("releaseObjectGroup");
  return fields.map((field, k) => [field.name.slice(1), globalThis.ladderproofInspected[k]]);
}

/** Return an exact copy of `state` that holds a copy of the donor's part at `path`. */
export function withPartOf(state, donor, path) {
  if ([...classesWithPrivateMembers.values()].some(Boolean)) throw new Error("#private fields can't be copied");
  const dataOf = (each) => (each.storedData ? each.storedData() : each);
  const games = Object.values(state).filter((value) => value && isGame(value));
  const copyOf = (value) => deepCopy(value, new Map(games.map((game) => [game, game])));
  const twin = copyOf(dataOf(state));
  if (path.length) {
    const holder = path.slice(0, -1).reduce(child, twin);
    const [key, part] = [ownKey(holder, path.at(-1)), copyOf(path.reduce(child, dataOf(donor)))];
    if (holder instanceof Map) holder.set(key, part);
    else holder[key] = part;
  }
  return state.withStoredData ? state.withStoredData(twin) : twin;
}

/** The tree has text for every key of a Map, and counts negative indices from a list's end. */
function ownKey(holder, key) {
  if (holder instanceof Map) return [...holder.keys()].find((own) => String(own) === key);
  return key < 0 && typeof key === "number" ? holder.length + key : key;
}

const child = (holder, key) => (holder instanceof Map ? holder.get(ownKey(holder, key)) : holder[ownKey(holder, key)]);
