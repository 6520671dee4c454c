// An option is a move or an event, with its arguments: `{ move, args }` or `{ event, args }`.
import { GameError } from "./errors.mjs";

/** The legal options, which `ai.enumerate` may have given, as a map by their text. */
export function optionsIn(listed = []) {
  const options = Array.isArray(listed) && listed.map(optionOf);
  if (!options || options.some(({ move, event }) => typeof (move ?? event) !== "string")) {
    const fix = 'return a list such as [{ move: "take", args: [2] }, { event: "endTurn" }]';
    throw new GameError(`ai.enumerate gave ${JSON.stringify(listed)?.slice(0, 200)}: ${fix}`, "enumerate");
  }
  return new Map(options.map((option) => [textOf(option), option]));
}

/** boardgame.io's bots also take Redux actions. */
function optionOf(listed) {
  const { type, payload } = listed ?? {};
  const { move, event, args } = payload
    ? { [type === "GAME_EVENT" ? "event" : "move"]: payload.type, args: payload.args }
    : (listed ?? {});
  return { move, event, args: args ?? [] };
}

export const textOf = ({ move, event, args }) => `${move ?? event}(${JSON.stringify([].concat(args)).slice(1, -1)})`;

export function reduxAction(playerID, { move, event, args }, credentials) {
  return { type: move ? "MAKE_MOVE" : "GAME_EVENT", payload: { type: move ?? event, args, playerID, credentials } };
}
