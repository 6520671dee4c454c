// chess.js as a Ladderproof game. A move is its text, such as "Nf3".
import { Chess } from "chess.js";

const WORTH = { p: 1, n: 3, b: 3, r: 5, q: 9, k: 0 };

export class ChessGame {
  static name = "chess";
  static features = ["takes", "exposes", "checks", "mates", "promotes"];
  newState() { return new Position(new Chess()); }
}

class Position {
  constructor(chess) { this.chess = chess; }
  // Sorted, since chess.js may list the moves of a copy in another order.
  legalActions() { return (this.moves ??= this.chess.moves().sort()); }
  toMove() { return this.legalActions().length && !this.chess.isDraw() ? "wb".indexOf(this.chess.turn()) : null; }
  play(move) { this.chess.move(move); this.moves = null; }
  winner() { return this.chess.isCheckmate() ? "bw".indexOf(this.chess.turn()) : null; }
  observation() { return this.chess.board().flat().map((piece) => piece && piece.color + piece.type); }
  render() { return this.chess.ascii(); }
  // The copy forgets which positions have come up, so search sees a repetition late.
  searchCopy() { return new Position(new Chess(this.chess.fen())); }

  actionFeatures() {
    const them = this.chess.turn() === "w" ? "b" : "w";
    return this.legalActions().map((move) => {
      const square = move.match(/[a-h][1-8]/g)?.at(-1);
      const taken = move.includes("x") ? WORTH[this.chess.get(square)?.type ?? "p"] : 0;
      const risked = square && this.chess.isAttacked(square, them) ? WORTH[move.match(/^[NBRQK]/)?.[0].toLowerCase() ?? "p"] : 0;
      return [taken / 9, risked / 9, move.includes("+"), move.includes("#"), move.includes("=Q")];
    });
  }
}
