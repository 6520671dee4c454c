// The guide's recipe for a boardgame.io client, which prints the moves that it made as JSON.
import { createRequire } from "node:module";
import { Calls } from "../code/game.mjs";
import { adapt } from "./calls.boardgame.mjs";

const require = createRequire(import.meta.url);
const internal = require("boardgame.io/internal");
const { Client } = require("boardgame.io/client");
const { chooseAction, checkVectors } = require("./calls.js");

const setup = (context) => Calls.setup(context, { board: 4, bonus: 0 });
const client = Client({ game: { ...Calls, setup, seed: 1 }, debug: false });
const moves = [];
while (!client.store.getState().ctx.gameover) {
  const state = new (adapt(Calls, internal))().at(client.store.getState());
  const { move, args } = state.moveOf(chooseAction("table", 4, state, 7, moves.length));
  client.updatePlayerID(client.store.getState().ctx.currentPlayer);
  client.moves[move].apply(null, args);
  moves.push([move, args]);
}
const rules = (board, seed) => new (adapt(Calls, internal))(board).newState(seed);
console.log(JSON.stringify({ moves, checked: checkVectors(require("./calls.vectors.json"), rules).checked > 0 }));
