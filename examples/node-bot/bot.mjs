// A Cell Division bot: it takes the square that touches the most cells of either colour.
import { createInterface } from "node:readline";

function choose({ board: size, moves, legal, seed, ply }) {
  const touches = (a, b) =>
    Math.abs(Math.floor(a / size) - Math.floor(b / size)) <= 1 &&
    Math.abs((a % size) - (b % size)) <= 1;
  const scores = legal.map((square) => moves.filter((move) => touches(square, move)).length);
  const best = legal.filter((_, i) => scores[i] === Math.max(...scores));
  // Ties go to the request's seed. Math.random() would make the tournament unrepeatable.
  return best[(Math.floor(seed / 64) + ply) % best.length];
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  if (request.type === "move") console.log(JSON.stringify({ move: choose(request) }));
}
