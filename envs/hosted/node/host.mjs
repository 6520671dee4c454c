// Serves rules in JavaScript or TypeScript. docs/reference/game-protocol.md is the specification.
//   node host.mjs module|boardgame.io|survey FILE EXPORT FOLDER...
// Packages are looked for beside FILE, and then in each FOLDER. A survey serves no game, but writes glue for `init`.
import { resolve } from "node:path";
import { takeOpenedFiles, watchFiles } from "./data_files.mjs";
import { call, guard, nextRequest, Refusal, reply, replyWith, watch } from "./guard.mjs";
import { Held, mayListSeats } from "./held.mjs";
import { load } from "./load.mjs";
import { playTables } from "./tables.mjs";
import { areFeatures, plain, Rows } from "./values.mjs";

const TRAITS = `name version boards defaultBoards features hiddenInformation luckInPlainView
  inPlainView partlyShown showsEverything playsForScore numActions length tunables piecesAtOnce
  seats teams simultaneous listsSlowly`.split(/\s+/);
const METHODS = `toMove legalActions play winner scores actionFeatures actionName actionMark observation
  searchCopy grid render metrics give`.split(/\s+/);
const USUAL_SEATS = 2;

const [kind, file, exported, ...folders] = process.argv.slice(2);
// Each kind of host imports only what it needs, and before the rules, whose imports are listed as their files.
const { hostedBoardgame, libraryFor } = kind === "module" ? {} : await import("./boardgame-host/hosted.mjs");
const { gamesIn, guessGlue } = kind === "survey" ? await import("./boardgame-host/glue.mjs") : {};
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
  if (kind === "survey" && !exported) return { protocol: 1, games: gamesIn(module) };
  if (!Game) {
    const names = Object.keys({ ...module.default, ...module }).join(", ") || "nothing";
    throw new Refusal(`${file} exports no ${exported}, but ${names}: name one, or add the word "export"`);
  }
  if (kind === "survey") return { protocol: 1, can: ["watchdog"], hasKey: "ladderproof" in Game, listsMoves: Boolean(Game.ai?.enumerate) };
  if (kind === "boardgame.io") {
    Game = hostedBoardgame(Game, exported, [resolve(file), ...folders]);
  } else if (Game.moves && !Game.newState) {
    throw new Refusal(`${exported} is a boardgame.io game: name it as boardgame.io:${file}:${exported}`);
  }
  if (Game.tunables instanceof Map) {
    throw new Refusal(`${exported}'s tunables must be a plain object, and not a Map: wrap them in Object.fromEntries()`);
  }
  const about = traitsOf(Game.boards ? {} : gameOn("default"));
  const boardNames = Game.boardName && Array.from(about.boards ?? [], (board) => Game.boardName(board));
  const language = kind === "module" ? "javascript" : kind;
  const can = ["chances", "copies", "games", "marks", "storedData", "watchdog", ...(kind === "boardgame.io" ? ["notes"] : [])];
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
  if (kind === "boardgame.io" || mayListSeats(state)) methods.push("pendingChoices");
  const pieces = methods.includes("give") ? (game.pieces ?? Game.pieces) : undefined;
  return { ...traitsOf(game), methods, pieces, rendersForSeats: state?.render?.length > 0 };
}

/** Return a function that starts a game on this board from a seed. */
function starterOn(board, numbers) {
  const game = gameOn(board, numbers);
  const seats = game.seats ?? Game.seats ?? USUAL_SEATS;
  return (seed) => Held.start(game, seats, seed);
}

const DEEDS = {
  start(slots, seeds, board, numbers) {
    const start = starterOn(board, numbers);
    slots.forEach((slot, k) => (held[slot] = start(seeds[k])));
  },
  play: (slots, indices) => slots.forEach((slot, k) => held[slot].play(indices[k])),
  give: (slots, gifts) => slots.forEach((slot, k) => held[slot].give(...gifts[k])),
  copy: (slots, seeds, sources) => slots.forEach((slot, k) => (held[slot] = held[sources[k]].copy(seeds[k]))),
  graft: (slots, paths, sources, donors) =>
    slots.forEach((slot, k) => (held[slot] = held[sources[k]].graft(held[donors[k]], paths[k]))),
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
    if (!game.hasMover || !game.legal?.length) break;
    picks.push(Math.floor(chance * game.legal.length));
    game.play(picks.at(-1));
  }
  return picks;
}

/** Return the states' features: packed in one text if they have the right shape, and otherwise as they are. */
function features(asked, width) {
  const given = (each) => (each.hasMover ? each.forMover("actionFeatures") : null);
  const fit = asked.every((each) => {
    if (!each.hasMover) return true;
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
  glue: ({ players }) => guessGlue(Game, libraryFor(Game, [resolve(file), ...folders]), players),
  notes: ({ board, numbers }) => ({ notes: call("notes", () => gameOn(board, numbers).notes()) }),
  step,
  games: (request) => playTables(starterOn(request.board, request.numbers), request),
};

guard();
for (let request; (request = nextRequest()); ) {
  try {
    const answers = REQUESTS[request.type](request);
    reply(request.type === "hello" ? await answers : { ...answers, ...takeOpenedFiles(resolve(file), code) });
  } catch (error) {
    replyWith(error);
  }
}
process.reallyExit(0); // The rules may have left a timer running.
