// The Node side of web_games.py:  node web_games.mjs FILE EXPORT FOLDER
import assert from "node:assert/strict";
import { writeSync } from "node:fs";
import { resolve } from "node:path";
import { libraryFor } from "../envs/hosted/node/boardgame-host/hosted.mjs";
import { rollingAfter, stateIn } from "../envs/hosted/node/boardgame/library.mjs";
import { reduxAction } from "../envs/hosted/node/boardgame/options.mjs";
import { adapt } from "../envs/hosted/node/boardgame/rules.mjs";
import { draw } from "../envs/hosted/node/draw.mjs";
import { guard } from "../envs/hosted/node/guard.mjs";
import { load } from "../envs/hosted/node/load.mjs";

const [MOVES, ROUNDS, MOST_MOVES_IN_GAME] = [4000, 4, 1000];
const [file, exported, folder] = process.argv.slice(2);

// The library runs as in a finished page: in production, with Node's own length of stack traces, and here with no undo.
const { stackTraceLimit } = Error;
guard();
Error.stackTraceLimit = stackTraceLimit;
const game = (await load(resolve(file), [folder])).module[exported];
const internal = libraryFor(game, [resolve(file), folder]);
const rules = new (adapt(game, internal))(game.ladderproof?.boards?.[0]);
const Snapshot = rules.newState(0).position.real.constructor;
const reducer = internal.CreateGameReducer({ game: Snapshot.library.rules });

/** Play a random game, finding the legal moves as a tournament does, and return each `[player, option]` that was made. */
function randomGame(seed) {
  const [state, moves] = [rules.newState(seed), []];
  for (let ply = 0; state.toMove() !== null && ply < MOST_MOVES_IN_GAME; ply++) {
    const [legal, { mover, real }] = [state.legalActions(), state.position];
    const action = legal[draw(seed, ply) % legal.length];
    const option = state.moveOf(action);
    state.play(action);
    if (state.position.real !== real) moves.push([mover, option]);
  }
  return moves;
}

const games = [];
let moveCount = 0;
while (moveCount < MOVES) moveCount += games[games.push(randomGame(games.length)) - 1].length;
const starts = games.map((_, seed) => Snapshot.start(seed));

const byReducer = (state, [player, option]) => rollingAfter(state, () => reducer(state, reduxAction(player, option)));
const ways = {
  reducer: () => games.map((moves, seed) => moves.reduce(byReducer, structuredClone(starts[seed].state))),
  quick: () =>
    games.map((moves, seed) => moves.reduce((snapshot, move) => snapshot.after(...move), starts[seed]).state),
  withLegal: () => games.map((_, seed) => randomGame(seed)),
};

// The ways take turns, and each counts with its best round, so that neither pays for warming up.
const [seconds, results] = [{}, {}];
for (let round = 0; round < ROUNDS; round++) {
  for (const [name, way] of Object.entries(ways)) {
    const before = process.cpuUsage();
    results[name] = way();
    const { user, system } = process.cpuUsage(before);
    seconds[name] = Math.min(seconds[name] ?? Infinity, (user + system) / 1e6);
  }
}

const endings = (states) => JSON.stringify(states.map((state) => [new Snapshot(stateIn(state)).standing(), state.ctx]));
assert.equal(endings(results.quick), endings(results.reducer));
const figures = {
  "moves a CPU second, by the reducer": moveCount / seconds.reducer,
  "moves a CPU second, by the quick path": moveCount / seconds.quick,
  "the quick path, in reducers": seconds.reducer / seconds.quick,
  "moves a CPU second, finding the legal ones too": moveCount / seconds.withLegal,
};
writeSync(1, JSON.stringify(figures));
process.reallyExit(0);
