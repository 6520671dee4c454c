// A client that makes the calls that the release offered, and prints their answers as JSON.
import { Crates } from "./crates";
import * as cells from "./cells";
import {
  FEATURES, actionNumber, answer, checkVectors, chooseAction, chooseIndex, draw, exactScores,
  networkScores, type Board, type GameState, type TierName,
} from "./tiers";

declare const require: (name: string) => any;
declare const console: { log(text: string): void };

const tiers: TierName[] = ["table", "seated", "playouts", "network", "searching"];
const board: Board = 20;
const start = () => new Crates(20).newState(0);

function game(tier: TierName): number[] {
  const state = start(), moves: number[] = [];
  while (state.toMove() !== null) {
    moves.push(chooseAction(tier, board, state satisfies GameState<number>, 7, moves.length));
    state.play(moves[moves.length - 1]);
  }
  return moves;
}

const rows = start().actionFeatures(), legal = start().legalActions();
const vectors = require("./tiers.vectors.json");
const withRules = checkVectors(vectors, (size, seed) => new Crates(size).newState(seed));
const position = cells.cellsAfter(4, [5, 10, 6]);

console.log(JSON.stringify({
  games: tiers.map(game),
  features: FEATURES,
  indices: [chooseIndex("table", board, rows, 7, 0), chooseIndex("seated", board, rows, 7, 1, 1)],
  tableScores: exactScores("table", board, rows, 0).map(String),
  logits: Array.from(networkScores("network", board, start(), 7, 0), Number),
  answer: answer("table", { board, ply: 0, seed: 7, legal, features: rows }).move,
  numbers: [draw(7, 3), actionNumber(5), actionNumber("lay ace")].map(String),
  checks: [withRules.checked > 0, withRules.skipped, checkVectors(vectors).checked > 0],
  cells: [cells.chooseMove("elite", position, 7), cells.points(position), position[0] === cells.EMPTY],
}));
