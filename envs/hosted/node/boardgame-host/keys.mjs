// The keys that lead to a part of a game's data, such as ["G", "player_{id}", "hand"]. `{id}` stands for a player's id.

/** Whether `key` may be written in code without quotes. */
export const isIdentifier = (key) => /^[A-Za-z_$][\w$]*$/.test(key);

export const valueAt = (data, keys) => keys.reduce((value, key) => value?.[key], data);

/** Return the `keys` that lead to the part of the player with this `id`. */
export const keysFor = (keys, id) => keys.map((key) => key.replace("{id}", id));

/** Return code that reads the value at these `keys`, of which the first is a variable. `{id}` in a key is `id`. */
export function codeFor([first, ...keys], id) {
  const step = (key) => {
    if (key.includes("{id}"))
      return key === "{id}" ? `[${id}]` : `[${JSON.stringify(key.replace("{id}", ""))} + ${id}]`;
    return isIdentifier(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
  };
  return first + keys.map(step).join("");
}
