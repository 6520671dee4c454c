// The parts of a game's data that its author names, such as "G.deck", "G.cards.*.face" or "G.player_{id}.hand".
//
// The data is `{ G, plugins }`. In a path, `*` stands for any key or index, and `{id}` for the id of the part's owner.
import { GameError } from "./errors.mjs";

export class Path {
  #steps;

  /** `key` names the key of `ladderproof` that gave this `text`, for an error. */
  constructor(text, key) {
    if (typeof text !== "string" || !/^(G|plugins)[.[]/.test(text)) {
      throw new GameError(`ladderproof.${key} has ${JSON.stringify(text)}: write a path such as "G.deck"`, key);
    }
    this.text = text;
    this.hasOwner = text.includes("{id}");
    const literal = (step) => step.replace(/[^\w{}]/g, "\\$&");
    const matcher = (step) => (step.includes("{id}") ? RegExp(`^${literal(step).replace("{id}", "(\\d)")}$`) : step);
    this.#steps = text
      .split(/[.[\]]+/)
      .filter(Boolean)
      .map(matcher);
  }

  /** Return each place in `data` that the path names: its `keys`, its `value`, any `owner`, and the keys of its `stars`. */
  placesIn(data) {
    let places = [{ keys: [], value: data, owner: null, stars: [] }];
    for (const step of this.#steps) places = places.flatMap((place) => placesWithin(place, step));
    return places;
  }
}

function placesWithin({ keys, value, owner, stars }, step) {
  if (typeof value !== "object" || value === null) return [];
  const at = (key, more) => ({ keys: [...keys, key], value: value[key], owner, stars, ...more });
  if (step === "*") return Object.keys(value).map((key) => at(key, { stars: [...stars, key] }));
  if (typeof step === "string") return step in value ? [at(step)] : [];
  return Object.keys(value).flatMap((key) => (step.test(key) ? [at(key, { owner: step.exec(key)[1] })] : []));
}

/** Return `data` with `value` at these `keys`. Only the objects on the way there are copied. */
export function withValueAt(data, keys, value, depth = 0) {
  if (depth === keys.length) return value;
  const copy = Array.isArray(data) ? data.slice() : { ...data };
  copy[keys[depth]] = withValueAt(data[keys[depth]], keys, value, depth + 1);
  return copy;
}

/** Return a function that gives data with null at each of the parts that `ladderproof.ignored` lists. */
export function ignoring(ignored = []) {
  const paths = [ignored].flat().map((text) => new Path(text, "ignored"));
  const without = (data, path) => path.placesIn(data).reduce((rest, { keys }) => withValueAt(rest, keys, null), data);
  return (data) => paths.reduce(without, data);
}
