// Holds exported networks to their vectors, with two of tests/support/small_games.py ported:
//   node check-networks.mjs tiers.js tiers.vectors.json NAME DEALS
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const port = await import(pathToFileURL(process.argv[2]).href);
const vectors = JSON.parse(readFileSync(process.argv[3], "utf8"));
const CARDS = "ace two three four five six seven eight".split(" ");

class Picks {
  ply = 0;
  points = [0, 0];
  toMove() { return this.ply < 12 ? ((this.ply + 1) >> 1) % 2 : null; }
  legalActions() { return [0, 1, 2, 3, 4, 5]; }
  actionFeatures() { return this.legalActions().map((action) => [action / 5]); }
  gain(action) { return action; }
  play(action) { this.points[this.toMove()] += this.gain(action); this.ply++; }
  scores() { return this.points; }
  winner() { return this.points[0] === this.points[1] ? null : Number(this.points[1] > this.points[0]); }
  searchCopy() { return Object.assign(new this.constructor(), structuredClone({ ...this })); }
}

class Hands extends Picks {
  table = [];
  toMove() { return this.ply < 6 ? this.ply % 2 : null; }
  legalActions() { return this.hands[this.ply % 2].map((_, index) => index); }
  actionName(action) { return `lay ${this.hands[this.ply % 2][action]}`; }
  gain(action) {
    this.table.push(...this.hands[this.ply % 2].splice(action, 1));
    return CARDS.indexOf(this.table.at(-1));
  }
  observation(seat) { return { hand: this.hands[seat], table: this.table, lead: this.points[seat] / 7 || null, sums: this.points }; }
  searchCopy(seed) {
    const twin = super.searchCopy();
    const theirs = twin.hands[1 - (this.ply % 2)].sort();
    twin.hands[1 - (this.ply % 2)] = theirs.map((_, k) => theirs[(k + (seed % theirs.length)) % theirs.length]);
    return twin;
  }
}

function starts() {
  if (process.argv[4] !== "HANDS") return [new Picks()];
  return JSON.parse(process.argv[5]).map((hands) => Object.assign(new Hands(), { hands }));
}

let checked = 0;
for (const { board, seed, ply, moves, observation, tiers } of vectors.positions) {
  const state = starts().find((start) => {
    moves.forEach((move) => start.play(move));
    return JSON.stringify(start.observation?.(start.toMove()) ?? null) === JSON.stringify(observation);
  });
  for (const { name, scores, move } of tiers) {
    if (name !== "table") {
      assert.deepEqual(port.networkScores(name, board, state, seed, ply).map(String), scores);
    }
    assert.equal(port.chooseAction(name, board, state, seed, ply), move);
    checked++;
  }
}
console.log(checked);
