// Serves rules in JavaScript or TypeScript. docs/reference/game-protocol.md is the specification.
//   node host.mjs module|boardgame.io FILE EXPORT FOLDER...
// Packages are looked for beside FILE, and then in each FOLDER.
import { resolve } from "node:path";
import { adapt } from "./boardgame.mjs";
import { call, guard, nextRequest, Refusal, reply, replyWith, setDice, watch } from "./guard.mjs";
import { load, requireFrom } from "./load.mjs";
import { playTables } from "./tables.mjs";
import { areFeatures, deepCopy, plain, Rows, wireActions } from "./values.mjs";

const TRAITS = `name version boards defaultBoards features hiddenInformation luckInPlainView
  playsForScore numActions length`.split(/\s+/);
const METHODS = `toMove legalActions play winner scores actionFeatures actionName observation
  searchCopy grid render metrics`.split(/\s+/);

const [kind, file, exported, ...folders] = process.argv.slice(2);
const games = new Map();
/** By slot. A state's legal actions are kept until its next move. */
const [states, legals] = [[], []];
const packer = new Rows();
let Game;

async function hello({ seconds }) {
  watch(seconds);
  const { module, files, extras } = await call("import", () => load(resolve(file), folders));
  Game = module[exported] ?? module.default?.[exported];
  if (!Game) {
    const names = Object.keys({ ...module.default, ...module }).join(", ") || "nothing";
    throw new Refusal(`${file} exports no ${exported}, but ${names}: name one, or add the word "export"`);
  }
  if (kind === "boardgame.io") {
    Game = adapt(Game, requireFrom("boardgame.io/internal", [resolve(file), ...folders]), exported);
  } else if (Game.moves && !Game.newState) {
    throw new Refusal(`${exported} is a boardgame.io game: name it as boardgame.io:${file}:${exported}`);
  }
  const about = traitsOf(Game.boards ? {} : gameOn("default"));
  const boardNames = Game.boardName && Array.from(about.boards ?? [], (board) => Game.boardName(board));
  const language = kind === "module" ? "javascript" : kind;
  return { protocol: 1, language, can: ["chances", "copies", "games", "watchdog"], files, extras, boardNames, ...about };
}

/** The game's own, or else its class's. Every class has a `length`, so that one is no trait. */
function traitsOf(game) {
  const fixed = (key) => (key === "length" && !Object.getOwnPropertyDescriptor(Game, key)?.writable ? undefined : Game[key]);
  const traits = Object.fromEntries(TRAITS.map((key) => [key, game[key] ?? fixed(key)]));
  // A bundler may rename a class, but never what it is exported as.
  const isNamed = game.name || Object.getOwnPropertyDescriptor(Game, "name")?.writable || exported === "default";
  return { ...traits, name: isNamed ? traits.name : exported };
}

function gameOn(board) {
  if (!games.has(board)) {
    const given = board === "default" ? [] : [board];
    const make = () => (typeof Game !== "function" ? Game : Game.prototype ? new Game(...given) : Game(...given));
    const game = call("constructor", make);
    if (typeof game?.newState !== "function") {
      throw new Refusal(`${exported} has no newState(seed): name the game's class, whose newState returns the state`);
    }
    games.set(board, game);
  }
  return games.get(board);
}

function describe({ board }) {
  const game = gameOn(board);
  const state = call("newState", game.newState, game, 0);
  const methods = METHODS.filter((name) => typeof state?.[name] === "function");
  return { ...traitsOf(game), methods, rendersForSeats: state?.render?.length > 0 };
}

const invoke = (state, name, argument) => call(name, state[name], state, argument);

function legalOf(state) {
  const given = invoke(state, "legalActions");
  const isList = typeof given === "object" && given?.[Symbol.iterator];
  return isList ? call("legalActions", Array.from, Array, given) : given;
}

const legalIn = (slot) => (legals[slot] ??= legalOf(states[slot]));
const isOver = (slot) => (invoke(states[slot], "toMove") ?? null) === null;

function play(slot, index) {
  const legal = legalIn(slot);
  if (!(index < legal?.length)) {
    throw new Refusal("a copy of the game, or a replay of it, has other legal actions", "legalActions");
  }
  invoke(states[slot], "play", legal[index]);
  legals[slot] = null;
}

const DEEDS = {
  start(slots, seeds, board) {
    const game = gameOn(board);
    slots.forEach((slot, k) => {
      [states[slot], legals[slot]] = [call("newState", game.newState, game, seeds[k]), null];
    });
  },
  copy(slots, seeds, sources) {
    slots.forEach((slot, k) => {
      const [state, legal] = [states[sources[k]], legals[sources[k]]];
      const twin = state.searchCopy ? invoke(state, "searchCopy", seeds[k]) : call("copy", deepCopy, null, state);
      if (twin === state || typeof twin?.toMove !== "function") {
        throw new Refusal("searchCopy() gave no new state: return one, and leave this one alone", "searchCopy");
      }
      // An action that is an object may belong to the original.
      [states[slot], legals[slot]] = [twin, legal?.every?.((action) => typeof action !== "object") ? legal : null];
    });
  },
  play: (slots, indices) => slots.forEach((slot, k) => play(slot, indices[k])),
};

function answer(name, slot, seat) {
  const state = states[slot];
  if (name === "legalActions") return isOver(slot) ? null : wireActions((legals[slot] = legalOf(state)));
  if (name === "actionName") return legalIn(slot).map((action) => String(invoke(state, name, action)));
  return plain(invoke(state, name, seat), name);
}

function step({ do: deeds, slots, ask, seats, chances, width }) {
  for (const [deed, ...lists] of deeds) DEEDS[deed](...lists);
  const answers = { picks: chances && [] };
  for (const chance of chances ?? []) {
    if (isOver(slots[0]) || !legalIn(slots[0])?.length) break;
    answers.picks.push(Math.floor(chance * legalIn(slots[0]).length));
    play(slots[0], answers.picks.at(-1));
  }
  for (const name of ask) {
    answers[name] = name === "actionFeatures" ? features(slots, width) : slots.map((slot, k) => answer(name, slot, seats?.[k]));
  }
  return answers;
}

/** Packed if they have the right shape, and else as they are, for Python to say what is wrong. */
function features(slots, width) {
  const given = (slot) => invoke(states[slot], "actionFeatures");
  const fit = slots.every((slot) => {
    const [count, rows] = [legalIn(slot).length, given(slot)];
    const fits = areFeatures(rows, count, width);
    if (fits) packer.add(rows);
    return fits;
  });
  const text = packer.take();
  return fit ? text : slots.map(given);
}

const REQUESTS = {
  hello,
  board: describe,
  step,
  games: (request) => playTables(gameOn(request.board), request, invoke, legalOf),
};

guard();
for (let request; (request = nextRequest()); ) {
  setDice(request.type === "hello" || request.type === "board");
  try {
    reply(await REQUESTS[request.type](request));
  } catch (error) {
    replyWith(error);
  }
}
process.reallyExit(0); // The rules may have left a timer running.
