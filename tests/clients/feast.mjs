// The twin of feast.py.
import { shuffled } from "./hands.mjs";

const SEATS = { four: 4, teams: 4, sealed: 3, coop: 3, alone: 1, puzzle: 1, blind: 5, open: 3 };
const SECRET = ["four", "teams", "sealed", "coop"];
const ONE_SIDE = ["coop", "alone", "puzzle"];
const [DECK, GOAL] = [[...Array(16).keys()], 8];

export class Feast {
  constructor(board) {
    this.board = board;
  }

  newState(seed) {
    const [seats, deck] = [SEATS[this.board], shuffled(DECK, this.board === "open" ? 123456789012 : seed)];
    const hands = Array.from({ length: seats }, () => deck.splice(0, seats > 1 ? 3 : 4));
    return new Spread(this.board, hands, [], hands.map(() => 0), 0, 0);
  }
}

class Spread {
  constructor(board, hands, table, points, seat, turn) {
    Object.assign(this, { board, hands, table, points, seat, turn });
  }

  toMove() {
    const holders = [...this.hands.keys()].filter((seat) => this.hands[seat].length);
    if (!holders.length || Math.max(...this.points) >= GOAL) return null;
    if (this.board === "sealed" && this.turn % 2 === 0) return holders.reverse();
    return holders.find((seat) => seat >= this.seat) ?? holders[0];
  }

  legalActions(seat) {
    return [...this.hands[seat]].sort((a, b) => a - b);
  }

  gain(card) {
    return ((card + 3 * this.table.length) % 7) - 1;
  }

  actionFeatures(seat) {
    return this.legalActions(seat).map((card) => [this.gain(card) / 3, card % 5 === 0]);
  }

  actionName(card, seat) {
    return `place ${this.legalActions(seat).indexOf(card)}`;
  }

  actionMark(card, seat) {
    return (card + seat) % 6 === 0 ? "never" : null;
  }

  play(move) {
    for (const [key, card] of typeof move === "object" ? Object.entries(move) : [[this.toMove(), move]]) {
      const seat = Number(key);
      this.hands[seat].splice(this.hands[seat].indexOf(card), 1);
      this.points[seat] += this.gain(card);
      this.table.push(card);
      this.seat = card % 5 === 0 ? seat : seat + 1;
    }
    this.turn++;
  }

  scores() {
    if (this.board === "puzzle") return null;
    return this.board === "alone" ? this.points[0] : this.points;
  }

  winner() {
    const best = Math.max(...this.points);
    if (ONE_SIDE.includes(this.board) && best < GOAL) return null;
    return [...this.points.keys()].filter((seat) => this.points[seat] === best);
  }

  observation(seat) {
    return this.board === "blind" ? null : { hand: this.legalActions(seat), table: this.table, points: this.points };
  }

  searchCopy(seed, seat) {
    const seen = [...this.hands[seat], ...this.table];
    const unseen = shuffled(DECK.filter((card) => !seen.includes(card)), seed);
    const isKnown = (other) => other === seat || !SECRET.includes(this.board);
    const hands = this.hands.map((hand, other) => hand.map((card) => (isKnown(other) ? card : unseen.pop())));
    return new Spread(this.board, hands, [...this.table], [...this.points], this.seat, this.turn);
  }
}
