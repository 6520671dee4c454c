// Serves rules in JavaScript or TypeScript. docs/reference/game-protocol.md is the specification.
//   node host.mjs module|boardgame.io FILE EXPORT FOLDER...
// Packages are looked for beside FILE, and then in each FOLDER.
import { resolve } from "node:path";
import { takeOpenedFiles, watchFiles } from "./data_files.mjs";
import { call, guard, nextRequest, Refusal, reply, replyWith, setDice, watch } from "./guard.mjs";
import { load, loadBoardgame } from "./load.mjs";
import { storedData, withPartOf } from "./stored.mjs";
import { playTables } from "./tables.mjs";
import { areFeatures, deepCopy, plain, Rows, wireAction } from "./values.mjs";

const TRAITS = `name version boards defaultBoards features hiddenInformation luckInPlainView
  inPlainView partlyShown showsEverything playsForScore numActions length tunables piecesAtOnce`.split(/\s+/);
const METHODS = `toMove legalActions play winner scores actionFeatures actionName actionMark observation
  searchCopy grid render metrics give`.split(/\s+/);

const [kind, file, exported, ...folders] = process.argv.slice(2);
const games = new Map();
/** This has the `Held` state in each slot. */
const held = [];
const packer = new Rows();
let Game;
/** These are the files of the rules' own modules. */
let code;

async function hello({ seconds }) {
  watch(seconds);
  watchFiles();
  const { module, files, extras } = await call("import", () => load(resolve(file), folders));
  code = files;
  Game = module[exported] ?? module.default?.[exported];
  if (!Game) {
    const names = Object.keys({ ...module.default, ...module }).join(", ") || "nothing";
    throw new Refusal(`${file} exports no ${exported}, but ${names}: name one, or add the word "export"`);
  }
  if (kind === "boardgame.io") {
    Game = loadBoardgame(Game, exported, [resolve(file), ...folders]);
  } else if (Game.moves && !Game.newState) {
    throw new Refusal(`${exported} is a boardgame.io game: name it as boardgame.io:${file}:${exported}`);
  }
  if (Game.tunables instanceof Map) {
    throw new Refusal(`${exported}'s tunables must be a plain object, and not a Map: wrap them in Object.fromEntries()`);
  }
  const about = traitsOf(Game.boards ? {} : gameOn("default"));
  const boardNames = Game.boardName && Array.from(about.boards ?? [], (board) => Game.boardName(board));
  const language = kind === "module" ? "javascript" : kind;
  const can = ["chances", "copies", "games", "marks", "storedData", "watchdog"];
  return { protocol: 1, language, can, files, extras, boardNames, ...about };
}

/** Return the game's traits, or else its class's. The `length` that every class has is not a trait. */
function traitsOf(game) {
  const fixed = (key) => (key === "length" && !Object.getOwnPropertyDescriptor(Game, key)?.writable ? undefined : Game[key]);
  const traits = Object.fromEntries(TRAITS.map((key) => [key, game[key] ?? fixed(key)]));
  // A bundler may rename a class, but never what it is exported as.
  const isNamed = game.name || Object.getOwnPropertyDescriptor(Game, "name")?.writable || exported === "default";
  return { ...traits, name: isNamed ? traits.name : exported };
}

const defaults = () => Object.fromEntries(Object.entries(Game.tunables).map(([name, each]) => [name, each?.default]));

function gameOn(board, numbers = Game.tunables && defaults()) {
  const key = JSON.stringify([board, numbers]);
  if (!games.has(key)) {
    const own = board === "default" ? undefined : board;
    const given = numbers ? [own, numbers] : own === undefined ? [] : [own];
    const make = () => (typeof Game !== "function" ? Game : Game.prototype ? new Game(...given) : Game(...given));
    const game = call("constructor", make);
    if (typeof game?.newState !== "function") {
      throw new Refusal(`${exported} has no newState(seed): name the game's class, whose newState returns the state`);
    }
    if (game.tunables && (game === Game || !Game.tunables)) {
      throw new Refusal(`${exported}'s tunables must be static, on a class with a constructor(board, numbers)`);
    }
    games.set(key, game);
  }
  return games.get(key);
}

function describe({ board, numbers }) {
  const game = gameOn(board, numbers);
  const state = call("newState", game.newState, game, 0);
  const methods = METHODS.filter((name) => typeof state?.[name] === "function");
  const pieces = methods.includes("give") ? (game.pieces ?? Game.pieces) : undefined;
  return { ...traitsOf(game), methods, pieces, rendersForSeats: state?.render?.length > 0 };
}

const invoke = (state, name, argument) => call(name, state[name], state, argument);

function legalOf(state) {
  const given = invoke(state, "legalActions");
  if (Array.isArray(given)) return given.slice(); // The rules may change their own as they play.
  return typeof given === "object" && given?.[Symbol.iterator] ? call("legalActions", Array.from, Array, given) : given;
}

/** A state, and what it has answered since its last move. */
class Held {
  constructor(state, legal = null) {
    this.state = state;
    this.known = legal;
    this.mover = undefined;
  }

  get seat() {
    if (this.mover === undefined) this.mover = invoke(this.state, "toMove") ?? null;
    return this.mover;
  }

  get legal() {
    return (this.known ??= legalOf(this.state));
  }

  play(index) {
    if (!(index < this.legal?.length)) {
      throw new Refusal("a copy of the game, or a replay of it, has other legal actions", "legalActions");
    }
    invoke(this.state, "play", this.known[index]);
    this.known = null;
    this.mover = undefined;
  }

  give(seat, piece) {
    call("give", () => this.state.give(seat, piece));
    this.known = null;
    this.mover = undefined;
  }

  copy(seed) {
    const { state, known } = this;
    const twin = state.searchCopy ? invoke(state, "searchCopy", seed) : call("copy", deepCopy, null, state);
    if (twin === state || typeof twin?.toMove !== "function") {
      throw new Refusal("searchCopy() gave no new state: return one, and leave this one alone", "searchCopy");
    }
    // An action that is an object may belong to the original.
    return new Held(twin, known?.every?.((action) => typeof action !== "object") ? known : null);
  }

  /** Return the state's answer to one method. A senseless one is handed on, for Python to report. */
  answer(name, seat) {
    if (name === "toMove") return this.seat;
    if (name === "storedData") return call(name, storedData, null, this.state);
    if (name === "actionName") return this.legal.map((action) => String(invoke(this.state, name, action)));
    if (name === "actionMark") return this.legal.map((action) => plain(invoke(this.state, name, action), name));
    if (name === "winner" ? this.seat !== null : name === "legalActions" && this.seat === null) return null;
    if (name !== "legalActions") return plain(invoke(this.state, name, seat), name);
    this.known = null;
    return Array.isArray(this.legal) && !this.known.every(Number.isInteger) ? this.known.map(wireAction) : this.known;
  }
}

const DEEDS = {
  start(slots, seeds, board, numbers) {
    const game = gameOn(board, numbers);
    slots.forEach((slot, k) => (held[slot] = new Held(call("newState", game.newState, game, seeds[k]))));
  },
  play: (slots, indices) => slots.forEach((slot, k) => held[slot].play(indices[k])),
  give: (slots, gifts) => slots.forEach((slot, k) => held[slot].give(...gifts[k])),
  copy: (slots, seeds, sources) => slots.forEach((slot, k) => (held[slot] = held[sources[k]].copy(seeds[k]))),
  graft(slots, paths, sources, donors) {
    const graft = (k) => withPartOf(held[sources[k]].state, held[donors[k]].state, paths[k]);
    slots.forEach((slot, k) => (held[slot] = new Held(call("copy", graft, null, k))));
  },
};

function step({ do: deeds, slots, ask, seats, chances, width }) {
  for (const [deed, own, ...details] of deeds) DEEDS[deed](own, ...details);
  const asked = slots.map((slot) => held[slot]);
  const answers = { picks: chances && playAtRandom(asked[0], chances) };
  for (const name of ask) {
    answers[name] = name === "actionFeatures" ? features(asked, width) : asked.map((each, k) => each.answer(name, seats?.[k]));
  }
  return answers;
}

function playAtRandom(game, chances) {
  const picks = [];
  for (const chance of chances) {
    if (game.seat === null || !game.legal?.length) break;
    picks.push(Math.floor(chance * game.legal.length));
    game.play(picks.at(-1));
  }
  return picks;
}

/** Return the states' features: packed in one text if they have the right shape, and otherwise as they are. */
function features(asked, width) {
  const given = (each) => (each.seat === null ? null : invoke(each.state, "actionFeatures"));
  const fit = asked.every((each) => {
    if (each.seat === null) return true;
    const count = each.legal?.length;
    const rows = given(each);
    const fits = areFeatures(rows, count, width);
    if (fits) packer.add(rows);
    return fits;
  });
  const text = packer.take();
  return fit ? text : asked.map((each) => plain(given(each), "actionFeatures"));
}

const REQUESTS = {
  hello,
  board: describe,
  step,
  games: (request) => playTables(gameOn(request.board, request.numbers), request, invoke, legalOf),
};

guard();
for (let request; (request = nextRequest()); ) {
  setDice(request.type === "hello" || request.type === "board");
  try {
    const answers = REQUESTS[request.type](request);
    reply(request.type === "hello" ? await answers : { ...answers, ...takeOpenedFiles(resolve(file), code) });
  } catch (error) {
    replyWith(error);
  }
}
process.reallyExit(0); // The rules may have left a timer running.
