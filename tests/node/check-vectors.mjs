// Holds a compiled export to its vectors:  node check-vectors.mjs tiers.js tiers.vectors.json
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const port = await import(pathToFileURL(process.argv[2]).href);
const vectors = JSON.parse(readFileSync(process.argv[3], "utf8"));

for (const { seed, index, value } of vectors.draws) assert.equal(port.draw(seed, index), value);
for (const { board, seed, ply, moves, legal, features, tiers } of vectors.positions) {
  const cells = port.cellsAfter?.(board, moves);
  if (cells) assert.deepEqual(port.moveFeatures(cells), features);
  for (const { name, scores, move } of tiers) {
    assert.deepEqual(port.exactScores(name, board, features, ply).map(String), scores);
    assert.equal(legal[port.chooseIndex(name, board, features, seed, ply)], move);
    if (cells) assert.equal(port.chooseMove(name, cells, seed), move);
  }
}
console.log(vectors.positions.length);
