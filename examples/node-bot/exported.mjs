// Plays a tier of an exported module as an outside program:  node exported.mjs tiers.js hard
// Outside Cell Division, any tier but a table with no manner also needs your rules, in which the game
// is replayed. So they can't have luck or secrets:  node exported.mjs tiers.js hard rules.mjs MyGame
// To enter an exported tier in a ladder, compile the export with  tsc tiers.ts  and give a probe
// command = ["node", "exported.mjs", "tiers.js", "hard"]  and, outside Cell Division,  features = true
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const [file, tier, rulesFile, className] = process.argv.slice(2);
const tiers = await import(pathToFileURL(file).href);
const Game = rulesFile && (await import(pathToFileURL(rulesFile).href))[className ?? "default"];
if (rulesFile && !Game) throw new Error(`after ${rulesFile}, name the game's class that it exports`);

/** Return the position of a request, as a state of the rules. */
function replayed({ board, moves, legal }) {
  const state = new Game(board).newState(0);
  const actions = () => Array.from(state.legalActions());
  const failure = new Error("the game can't be replayed from its moves: it has luck or secrets, or other rules");
  if (!moves) throw failure;
  for (const move of moves) {
    const action = actions().find((each) => tiers.actionNumber(each) === move);
    if (action === undefined) throw failure;
    state.play(action);
  }
  if (String(actions().map(tiers.actionNumber)) !== String(legal)) throw failure;
  return state;
}

function reply(request) {
  const { board, moves, seed, ply } = request;
  if (Game) return { move: tiers.actionNumber(tiers.chooseAction(tier, board, replayed(request), seed, ply)) };
  if (tiers.GAME === "cell-division") return { move: tiers.chooseMove(tier, tiers.cellsAfter(board, moves), seed) };
  try {
    return tiers.answer(tier, request);
  } catch (error) {
    const fix = /chooseAction/.test(error.message) ? ". For that, add your rules' file and class to the command" : "";
    return { error: error.message + fix };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  if (request.type === "move") console.log(JSON.stringify(reply(request)));
}
