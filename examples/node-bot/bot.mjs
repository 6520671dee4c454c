// A Cell Division bot: it takes the square that touches the most of its own cells.
import { createInterface } from "node:readline";

function choose({ board: size, moves, legal, seat, seed, ply }) {
  const touches = (a, b) =>
    Math.abs(Math.floor(a / size) - Math.floor(b / size)) <= 1 &&
    Math.abs((a % size) - (b % size)) <= 1;
  const mine = moves.filter((_, i) => i % 2 === seat);
  const scores = legal.map((square) => mine.filter((cell) => touches(square, cell)).length);
  const best = legal.filter((_, i) => scores[i] === Math.max(...scores));
  // Ties go to the request's seed. Math.random() would make the tournament unrepeatable.
  return best[(seed % 65521 + ply) % best.length];
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  if (request.type === "move") console.log(JSON.stringify({ move: choose(request) }));
}
