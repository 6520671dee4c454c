// Whole games between two weights tables. docs/reference/ports.md is the specification.
import { draw } from "./draw.mjs";
import { keep } from "./guard.mjs";
import { areFeatures, wireAction } from "./values.mjs";

const FEATURE_SCALE = 5644800;
const [OPENING, CHANCE] = [2, 3];
const MILLISECONDS = 500;

const ODDS = [];
for (let next = 1n << 30n; next; next = (next * 4278222805n) >> 32n) ODDS.push(Number(next));

/** Return a move's score in fixed point, or NaN where the sum would not be exact. */
function score(weights, row) {
  let total = 0;
  let reach = 0;
  for (let k = 0; k < weights.length; k++) {
    const scaled = row[k] * FEATURE_SCALE;
    const nearest = Math.round(scaled);
    const term = weights[k] * (nearest - scaled === 0.5 && nearest % 2 ? nearest - 1 : nearest);
    total += term;
    reach += Math.abs(term);
  }
  return reach < 2 ** 52 ? total : NaN;
}

/** Return the odds of a move that is `gap` behind the best. BigInt is slow, so it is used only where rounding matters. */
function odds(gap, temperature) {
  let step = (gap * 256) / (temperature * FEATURE_SCALE);
  if (gap && Math.abs(step - Math.round(step)) < 1e-9) {
    step = Number((BigInt(gap) << 8n) / (BigInt(temperature) * BigInt(FEATURE_SCALE)));
  }
  return step < ODDS.length ? ODDS[Math.floor(step)] : 0;
}

/** Return the index of the move that a table picks from these scores, or -1 if a score is NaN. */
function pick(scores, temperature, seed, ply) {
  const best = scores.reduce((a, b) => Math.max(a, b));
  if (!temperature && scores.indexOf(best) === scores.lastIndexOf(best)) return scores.indexOf(best);
  if (Number.isNaN(best)) return -1;
  let total = 0;
  const running = scores.map((each) => (total += temperature ? odds(best - each, temperature) : Number(each === best)));
  const drawn = draw(seed, ply) % total;
  return running.findIndex((sum) => sum > drawn);
}

/**
 * Play games between two tables, but stop at an odd answer. Python then plays that game, and reports the fault.
 * `start` gives a `Held` game for a seed.
 */
export function playTables(start, { tables, seeds, opening, cap, scores: hasScore, simultaneous }) {
  const [answers, began] = [keep({ games: [] }), performance.now()];

  function choose(game, table, count, seed, ply) {
    const phase = Number(ply >= table.switch);
    const weights = table.weights[phase];
    if (!weights.some(Boolean)) return pick(new Array(count).fill(0), table.temperatures[phase], seed, ply);
    const rows = game.forMover("actionFeatures");
    if (!areFeatures(rows, count, weights.length)) return -1;
    return pick(rows.map((row) => score(weights, row)), table.temperatures[phase], seed, ply);
  }

  for (const own of seeds) {
    const [game, moves] = [start(own[CHANCE]), []];
    while (game.seat !== null && moves.length < cap) {
      const [seat, ply] = [game.seat, moves.length];
      if ((seat !== 0 && seat !== 1) || (game.isRound && !simultaneous)) return answers;
      const { legal } = game;
      if (!Array.isArray(legal) || !legal.length) return answers;
      const index =
        ply < opening ? draw(own[OPENING], ply) % legal.length : choose(game, tables[seat], legal.length, own[seat], ply);
      if (index < 0) return answers;
      moves.push(wireAction(legal[index]));
      game.play(index);
    }
    const result = (name) => game.answer(name) ?? null;
    answers.games.push(game.seat === null ? { moves, winner: result("winner"), scores: hasScore ? result("scores") : [0, 0] } : { moves });
    if (performance.now() > began + MILLISECONDS) break;
  }
  return answers;
}
