// How the adapter reports a fault of the game's.

/** A fault of the game's, in boardgame.io's words. `method` names the game's function to look at. */
export class GameError extends Error {
  constructor(message, method) {
    super(message);
    Object.assign(this, { method, isRefusal: true });
  }
}

/** Return a phrase such as `"0", "1" or "2"`. */
export const oneOf = (players) =>
  players
    .map((id) => `"${id}"`)
    .join(", ")
    .replace(/, (?=[^,]*$)/, " or ");
