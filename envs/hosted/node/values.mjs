// The rules' values, as the protocol carries them.
import { Refusal } from "./guard.mjs";

/** Return an action as the protocol carries it: a whole number or text as it is, and anything else as JSON. */
export function wireAction(action) {
  return Number.isInteger(action) || typeof action === "string" ? action : JSON.stringify(action);
}

/** Return a copy of the value as JSON data, and refuse whatever JSON would silently lose. */
export function plain(value, method, depth = 0) {
  const kind = typeof value;
  if (kind === "number" ? Number.isFinite(value) : kind === "string" || kind === "boolean" || value == null) return value;
  if (kind !== "object" || value instanceof Map || value instanceof Set || value.toJSON || depth > 50) {
    const what = kind === "number" ? value : depth > 50 ? "itself" : `a ${value.constructor?.name}`;
    throw new Refusal(`${method}() holds ${what}: return arrays, objects, finite numbers and text`, method);
  }
  // Always a copy, since the rules may fill the same array again before the reply is written.
  const part = (item) => plain(item, method, depth + 1);
  if (Array.isArray(value)) return value.map(part);
  if (ArrayBuffer.isView(value)) return Array.from(value, part);
  const fields = {};
  for (const key of Object.keys(value)) fields[key] = part(value[key]);
  return fields;
}

/** Return whether these are `count` rows of `width` numbers or booleans. */
export function areFeatures(rows, count, width) {
  if (!count || rows?.length !== count) return false;
  for (let k = 0; k < count; k++) {
    const row = rows[k];
    if (row?.length !== width) return false;
    for (let at = 0; at < width; at++) if (typeof row[at] !== "number" && typeof row[at] !== "boolean") return false;
  }
  return true;
}

/** Rows of features, end to end, for Python to read without parsing. */
export class Rows {
  numbers = new Float64Array(1024);
  size = 0;

  add(rows) {
    const end = this.size + rows.length * rows[0].length;
    if (end > this.numbers.length) {
      const larger = new Float64Array(2 * end);
      larger.set(this.numbers);
      this.numbers = larger;
    }
    for (const row of rows) for (let at = 0; at < row.length; at++) this.numbers[this.size++] = row[at];
  }

  /** Return the rows in base 64, and start again. They are in single precision if that loses nothing. */
  take() {
    const doubles = this.numbers.subarray(0, this.size);
    const singles = new Float32Array(doubles);
    let same = 0;
    while (same < this.size && singles[same] === doubles[same]) same++;
    const { buffer, byteLength } = same === this.size ? singles : doubles;
    this.size = 0;
    return Buffer.from(buffer, 0, byteLength).toString("base64");
  }
}

/** Return a deep copy, which stands in for a missing `searchCopy` here and in the exported TypeScript. */
export function deepCopy(value, made = new Map()) {
  if (typeof value !== "object" || value === null) return value;
  if (made.has(value)) return made.get(value);
  const isBlock = ArrayBuffer.isView(value);
  const isFilled = Array.isArray(value) || value instanceof Map || value instanceof Set;
  const kind = Object.getPrototypeOf(value);
  const twin = isBlock ? kind.slice.call(value) : isFilled ? new kind.constructor() : Object.create(kind);
  made.set(value, twin);
  if (value instanceof Map) value.forEach((item, key) => twin.set(deepCopy(key, made), deepCopy(item, made)));
  else if (value instanceof Set) value.forEach((item) => twin.add(deepCopy(item, made)));
  else if (!isBlock) for (const key of Object.keys(value)) twin[key] = deepCopy(value[key], made);
  return twin;
}
