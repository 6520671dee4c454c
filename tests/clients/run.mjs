// node run.mjs check FOLDER [GAME]: the self-check of FOLDER/tiers.js, with GAME's rules or none.
// node run.mjs dial FOLDER: a game of Kalah with the dial, slices and analysis, as dial.mjs describes.
// node run.mjs tell FOLDER listen|default: its move in each of FOLDER/cases.json, and what it tells.
// node run.mjs play FOLDER CHANCE: each tier's moves in a game of Feast on "sealed", where a seat's seed is its number.
// node run.mjs ask FOLDER SEAT|none: the first move of "table" in such a game.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { dialGame } from "./dial.mjs";
import { Feast } from "./feast.mjs";
import { Hands } from "./hands.mjs";
import { FeaturedKalah as Kalah } from "./kalah.mjs";
import { Maze } from "./maze.mjs";

const [task, folder, argument] = process.argv.slice(2);
const tiers = createRequire(import.meta.url)(resolve(folder, "tiers.js"));

if (task === "check") {
  const Game = { feast: Feast, hands: Hands, kalah: Kalah, maze: Maze }[argument];
  const vectors = JSON.parse(readFileSync(resolve(folder, "tiers.vectors.json"), "utf8"));
  const rules = Game && ((board, seed) => new Game(board).newState(seed));
  console.log(JSON.stringify(tiers.checkVectors(vectors, rules)));
} else if (task === "tell") {
  let told;
  if (argument === "listen") tiers.onUnknown(({ tier, kind, text }) => told.push(`${tier}, ${kind}: ${text}`));
  const cases = JSON.parse(readFileSync(resolve(folder, "cases.json"), "utf8")).map((each) => {
    const state = {
      toMove: () => each.seat,
      legalActions: () => each.legal,
      actionFeatures: () => each.features,
      actionName: (action) => each.names[each.legal.indexOf(action)],
      observation: () => each.observation,
      scores: () => each.points,
    };
    told = [];
    return { move: each.legal.indexOf(tiers.chooseAction(each.tier, each.board, state, 0, 0)), told };
  });
  console.log(JSON.stringify({ cases }));
} else if (task === "play") {
  const games = tiers.TIER_NAMES.map((tier) => {
    const [state, moves] = [new Feast("sealed").newState(Number(argument)), []];
    for (let movers; (movers = state.toMove()) !== null; ) {
      const moveOf = (seat) => tiers.chooseAction(tier, "sealed", state, seat, moves.length, seat);
      const move = Array.isArray(movers) ? Object.fromEntries(movers.map((seat) => [seat, moveOf(seat)])) : moveOf(movers);
      state.play(move);
      moves.push(...(Array.isArray(movers) ? Object.values(move) : [move]));
    }
    return moves;
  });
  console.log(JSON.stringify({ games }));
} else if (task === "ask") {
  const seat = argument === "none" ? undefined : Number(argument);
  console.log(JSON.stringify({ move: tiers.chooseAction("table", "sealed", new Feast("sealed").newState(0), 0, 0, seat) }));
} else {
  console.log(JSON.stringify(await dialGame(tiers, new Kalah(6))));
}
