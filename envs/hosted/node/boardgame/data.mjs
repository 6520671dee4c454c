// Copying and comparing plain data.

export function isPlainObject(value) {
  if (typeof value !== "object" || value === null) return false;
  const kind = Object.getPrototypeOf(value);
  return kind === Object.prototype || kind === null;
}

export const sameData = (one, other) => one === other || JSON.stringify(one) === JSON.stringify(other);

/** A copy of the plain objects and arrays in `value`. Functions are shared, and `other` gives any other object's copy. */
export function copyOf(value, other = shared) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    const copy = value.slice();
    for (let index = 0; index < copy.length; index++) {
      if (typeof copy[index] === "object") copy[index] = copyOf(copy[index], other);
    }
    return copy;
  }
  if (!isPlainObject(value)) return other(value);
  const copy = { ...value };
  for (const key in copy) if (typeof copy[key] === "object") copy[key] = copyOf(copy[key], other);
  return copy;
}

const shared = (instance) => instance;

export class NotPlainData extends Error {}

function refused() {
  throw new NotPlainData();
}

/** A copy that shares no object with `value`. Throw `NotPlainData` if that holds an instance of a class. */
export const plainCopyOf = (value) => copyOf(value, refused);

/** Each class instance in the data: the `instance`, its `path`, and the `text` of its contents. */
export function instancesIn(data) {
  const [found, keys] = [[], []];
  const visit = (holder) => {
    for (const key of Object.keys(holder)) {
      const value = holder[key];
      if (typeof value !== "object" || value === null) continue;
      keys.push(key);
      if (Array.isArray(value) || isPlainObject(value)) visit(value);
      else found.push({ instance: value, path: keys.join("."), text: contentsOf(value) });
      keys.pop();
    }
  };
  visit(data);
  return found;
}

/** Return an instance's contents as text, which shows whether it has changed. The instance may refer to itself. */
export function contentsOf(instance) {
  const met = new Set();
  return JSON.stringify(instance, (_, value) => {
    if (typeof value === "bigint") return String(value);
    if (typeof value !== "object" || value === null) return value;
    if (met.has(value)) return null;
    met.add(value);
    return value instanceof Map || value instanceof Set ? [...value] : value;
  });
}
