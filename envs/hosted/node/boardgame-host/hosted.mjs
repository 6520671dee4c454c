// What only the host needs for a boardgame.io game: the installed version must be one that the adapter
// knows and that the game was written for, and messages must name the game's functions and not ours.
import { givesOneContext } from "../boardgame/library.mjs";
import { adapt } from "../boardgame/rules.mjs";
import { Refusal, useWording } from "../guard.mjs";
import { requirePackage } from "../packages.mjs";
import { notesOn, requireHiddenParts } from "./notes.mjs";

const [OLDEST_VERSION, NEWEST_VERSION] = [39, 50];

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
const NAMES_WITH_ARGS = { "ai.enumerate": "ladderproof.args", enumerate: "args" };

/** Return how the host's messages speak of a game, whose moves may come from `ladderproof.args`. */
function wordingFor(game) {
  const inOwnTerms = (name) => (game.ladderproof?.args && NAMES_WITH_ARGS[name]) || name;
  return {
    callName: (method, move) => (method === "play" && move ? `the move ${move}` : inOwnTerms(CALLS[method]?.[0])),
    ownMethod: (method) => inOwnTerms(method in CALLS ? CALLS[method][1] : method),
    privateFields: "Keep plain objects and arrays in G",
  };
}

/** Return the module "boardgame.io/internal" that is installed nearest to `folders`, unless it does not suit `game`. */
export function libraryFor(game, folders) {
  const { version } = requirePackage("boardgame.io/package.json", folders);
  const minor = Number(/^0\.(\d+)\.\d+$/.exec(version)?.[1]);
  if (!(minor >= OLDEST_VERSION && minor <= NEWEST_VERSION)) {
    const problem = `boardgame.io ${version} is installed, and Ladderproof plays 0.${OLDEST_VERSION} to 0.${NEWEST_VERSION}`;
    throw new Refusal(`${problem}: run  npm install boardgame.io@${writtenFor(game) === "0.50" ? "0.50" : "0.49"}`);
  }
  const internal = requirePackage("boardgame.io/internal", folders);
  const [wanted, installed] = [writtenFor(game), givesOneContext(internal) ? "0.50" : "0.49"];
  if (wanted && wanted !== installed) {
    const parameters = { 0.49: "(G, ctx, ...args)", "0.50": "({ G, ctx }, ...args)" };
    const problem = `its moves take ${parameters[wanted]}, as in boardgame.io ${wanted}, but ${version} is installed`;
    throw new Refusal(`${problem}: run  npm install boardgame.io@${wanted}, or let them take ${parameters[installed]}`);
  }
  if (installed === "0.50" && game.playerView?.length > 1) {
    const problem = `playerView takes (G, ctx, playerID), as in boardgame.io 0.49, so under ${version} it hides nothing`;
    throw new Refusal(`${problem}: let it take ({ G, ctx, playerID })`, "playerView");
  }
  return internal;
}

/** Return the class that plays `game`, on the boardgame.io that is installed nearest to `folders`. */
export function hostedBoardgame(game, name, folders) {
  useWording(wordingFor(game));
  const { hidden, args } = game.ladderproof ?? {};
  const Rules = adapt(game, libraryFor(game, folders), name);
  return class extends Rules {
    static name = Rules.name;

    constructor(...setting) {
      super(...setting);
      if (hidden) requireHiddenParts(this, hidden);
    }

    /** Return sentences for `check-game` on whatever looks wrong with the moves. */
    notes() {
      return args ? notesOn(this, args).map(({ text }) => text) : [];
    }
  };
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
