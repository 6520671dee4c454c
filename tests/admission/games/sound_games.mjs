// A small dice game in which no player can see too much.

class Dice {
  constructor(seed) {
    this.state = ((seed % 2 ** 32) ^ Math.floor(seed / 2 ** 32)) >>> 0;
  }
  below(limit) {
    this.state = (this.state + 0x6d2b79f5) >>> 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return Math.floor((((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32) * limit);
  }
}

const higherSeat = ([first, second]) => (first === second ? null : Number(second > first));

// Knucklebones: put the die that you rolled in one of your three columns, knocking equal dice out
// of the rival's. Equal dice in a column multiply. It ends with a full board, or after 60 dice.
export class Knucklebones {
  static features = ["matches", "knocks_out"];
  newState(seed) { return new KnuckleBoard(seed); }
}

const countOf = (column, face) => column.filter((die) => die === face).length;

class KnuckleBoard {
  constructor(seed) {
    this.dice = new Dice(seed);
    this.boards = [[[], [], []], [[], [], []]];
    this.turn = 0;
    this.rolled = 1 + this.dice.below(6);
  }
  toMove() {
    const full = this.boards.some((board) => board.flat().length === 9);
    return full || this.turn === 60 ? null : this.turn % 2;
  }
  legalActions() { return [0, 1, 2].filter((column) => this.boards[this.turn % 2][column].length < 3); }
  play(column) {
    if (!this.legalActions().includes(column)) throw new Error(`column ${column} has no room`);
    const seat = this.turn++ % 2, rival = this.boards[1 - seat];
    this.boards[seat][column].push(this.rolled);
    rival[column] = rival[column].filter((die) => die !== this.rolled);
    this.rolled = 1 + this.dice.below(6);
  }
  scores() {
    const worth = (column) => column.reduce((sum, die) => sum + die * countOf(column, die), 0);
    return this.boards.map((board) => board.reduce((sum, column) => sum + worth(column), 0));
  }
  winner() { return higherSeat(this.scores()); }
  actionFeatures() {
    const sides = [this.boards[this.turn % 2], this.boards[1 - (this.turn % 2)]];
    return this.legalActions().map((column) => sides.map((board) => countOf(board[column], this.rolled) / 3));
  }
  observation(seat) {
    return structuredClone({ rolled: this.rolled, turn: this.turn, mine: this.boards[seat], theirs: this.boards[1 - seat] });
  }
  searchCopy(seed) {
    return Object.assign(new KnuckleBoard(seed), { boards: structuredClone(this.boards), turn: this.turn, rolled: this.rolled });
  }
}
