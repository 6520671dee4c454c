// What only the host needs for a boardgame.io game: the installed version must be one that the adapter
// knows and that the game was written for, and messages must name the game's functions and not ours.
import { adapt, takesOneContext } from "./boardgame.mjs";
import { Refusal, useWording } from "./guard.mjs";

const KNOWN_VERSIONS = /^0\.(49|50)\.\d+$/;

/** For each method of the adapter, this has its name in a message, and the game's function to look at. */
const CALLS = {
  constructor: ["the game"],
  newState: ["setup", "setup"],
  toMove: ["ai.enumerate", "enumerate"],
  legalActions: ["ai.enumerate", "enumerate"],
  play: ["a move"],
  pendingChoices: ["ai.enumerate", "enumerate"],
  winner: ["ladderproof.winner", "winner"],
  scores: ["ladderproof.scores", "scores"],
  actionFeatures: ["ladderproof.actionFeatures", "actionFeatures"],
  actionMark: ["ladderproof.actionMark", "actionMark"],
  observation: ["the player's view (G after playerView, or ladderproof.observation)", "playerView"],
  render: ["ladderproof.render", "render"],
  searchCopy: ["ladderproof.redraw", "redraw"],
  copy: ["copying G"],
  storedData: ["reading G"],
};

const WORDING = {
  callName: (method, move) => (method === "play" && move ? `the move ${move}` : CALLS[method]?.[0]),
  ownMethod: (method) => (method in CALLS ? CALLS[method][1] : method),
  seededDice: "take all chance from boardgame.io's `random`, as in random.Die(6) or random.Shuffle(cards)",
  privateFields: "Keep plain objects and arrays in G",
};

/** Return the class that plays `game`. `requirePackage` finds a module of the installed boardgame.io. */
export function hostedBoardgame(game, name, requirePackage) {
  useWording(WORDING);
  const { version } = requirePackage("boardgame.io/package.json");
  if (!KNOWN_VERSIONS.test(version)) {
    const upgrade = writtenFor(game) === "0.50" ? "0.50" : "0.49";
    throw new Refusal(
      `boardgame.io ${version} is installed, and Ladderproof plays 0.49 and 0.50: run  npm install boardgame.io@${upgrade}`,
    );
  }
  const internal = requirePackage("boardgame.io/internal");
  const [wanted, installed] = [writtenFor(game), takesOneContext(internal) ? "0.50" : "0.49"];
  if (wanted && wanted !== installed) {
    const parameters = { 0.49: "(G, ctx, ...args)", "0.50": "({ G, ctx }, ...args)" };
    const problem = `its moves take ${parameters[wanted]}, as in boardgame.io ${wanted}, but ${version} is installed`;
    throw new Refusal(`${problem}: run  npm install boardgame.io@${wanted}, or let them take ${parameters[installed]}`);
  }
  if (installed === "0.50" && game.playerView?.length > 1) {
    const problem = `playerView takes (G, ctx, playerID), as in boardgame.io 0.49, so under ${version} it hides nothing`;
    throw new Refusal(`${problem}: let it take ({ G, ctx, playerID })`, "playerView");
  }
  return adapt(game, internal, name);
}

/** Return "0.49" or "0.50", by how the game's functions name their parameters, or null if that is unclear. */
function writtenFor(game) {
  const { moves, turn, phases, endIf, onEnd } = game;
  const parameters = functionsIn({ moves, turn, phases, endIf, onEnd }).map(parametersOf);
  const isOld = parameters.some((text) => /^_?G\d*\b|^\w+\s*,\s*_?ctx\d*\b/.test(text));
  const isNew = parameters.some((text) => /^\{[^}]*\b(G|ctx)\b/.test(text));
  return isOld === isNew ? null : isOld ? "0.49" : "0.50";
}

/** A turn's `order` is left out, since it is often the installed library's own. */
function functionsIn(config) {
  if (typeof config === "function") return [config];
  if (typeof config !== "object" || config === null) return [];
  return Object.entries(config).flatMap(([key, part]) =>
    key === "order" && typeof part === "object" ? [] : functionsIn(part),
  );
}

/** Return the function's source, from its first parameter on. */
const parametersOf = (method) => String(method).replace(/^[\w\s$]*\(\s*/, "");
