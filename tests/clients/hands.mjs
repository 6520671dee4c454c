// The twin of hands.py.
const CARDS = ["ace", "two", "three", "four", "五", "six", 'se"ven', "king"];
const MARKS = { 0: "never", 1: { EASY: "always", hard: "never" }, 3: { hard: "never" }, 5: "always" };

export function shuffled(given, seed) {
  const cards = [...given];
  for (let last = cards.length - 1; last > 0; last--) {
    const place = seed % (last + 1);
    seed = (seed - place) / (last + 1);
    [cards[last], cards[place]] = [cards[place], cards[last]];
  }
  return cards;
}

export class Hands {
  static boards = ["places", "words", "blind"];
  static features = ["points", "half", "king"];
  static hiddenInformation = true;

  constructor(board) {
    this.board = board;
  }

  newState(seed) {
    const deck = shuffled([0, 1, 2, 3, 4, 5, 6, 7], seed);
    return new Deal(this.board, [deck.slice(0, 4), deck.slice(4)], [], [0, 0], 0);
  }
}

class Deal {
  constructor(board, hands, table, points, seat) {
    Object.assign(this, { board, hands, table, points, seat });
  }

  toMove() {
    return this.table.length < 6 ? this.seat : null;
  }

  legalActions() {
    return this.hands[this.seat].map((card, k) => (this.board === "words" ? `lay ${CARDS[card]}` : k));
  }

  actionName(action) {
    return this.board === "words" ? action : CARDS[this.hands[this.seat][action]];
  }

  actionMark(action) {
    return MARKS[this.hands[this.seat][this.legalActions().indexOf(action)]] ?? null;
  }

  actionFeatures() {
    return this.hands[this.seat].map((card) => [card / 7, (card - 3.5) / 5644800, card === 7]);
  }

  play(action) {
    const [card] = this.hands[this.seat].splice(this.legalActions().indexOf(action), 1);
    this.points[this.seat] += (card * (1 + (this.table.length % 3))) / 4 - 1;
    this.table.push(card);
    this.seat = card === 7 ? this.seat : 1 - this.seat;
  }

  scores() {
    return this.points;
  }

  winner() {
    return this.points[0] === this.points[1] ? null : Number(this.points[1] > this.points[0]);
  }

  observation(seat) {
    if (this.board === "blind") return null;
    return {
      hand: this.hands[seat].map((card) => CARDS[card]),
      table: this.table.map((card) => ({ card, high: card > 3 })),
      marks: this.table.map((card) => (card > 3 ? "+" : "-")).join("").padEnd(6, "."),
      part: this.points[seat] / 7 || null,
      sides: { points: Float64Array.from(this.points) },
    };
  }

  searchCopy(seed) {
    const hands = this.hands.map((hand) => [...hand]);
    hands[1 - this.seat] = shuffled(hands[1 - this.seat].sort(), seed);
    return new Deal(this.board, hands, [...this.table], [...this.points], this.seat);
  }
}
