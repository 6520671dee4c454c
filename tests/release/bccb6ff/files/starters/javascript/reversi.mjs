// Reversi, as a Ladderproof game. Replace the rules with your own, and keep the names.
// It uses nothing of Ladderproof's, so the same file can go into your client.

const EMPTY = -1;
const DIRECTIONS = [[-1, -1], [-1, 0], [-1, 1], [0, -1], [0, 1], [1, -1], [1, 0], [1, 1]];

export class Reversi {
  // Optional: what tables and reports call the game.
  static name = "reversi";
  // Optional: sizes, maps or rule sets, as numbers or names. The constructor gets one of them.
  static boards = [6, 8];
  // For weights tables: what actionFeatures() says of a move. A network needs none.
  static features = ["flips", "corner", "edge", "beside_corner", "diagonal_to_corner", "exposure"];

  constructor(size) {
    this.size = size;
    // A move is row * size + column. For each square, the squares in each direction from it.
    this.rays = Array.from({ length: size * size }, (_, square) =>
      DIRECTIONS.map(([down, across]) => {
        const ray = [];
        let [row, column] = [Math.floor(square / size) + down, (square % size) + across];
        for (; row >= 0 && row < size && column >= 0 && column < size; row += down, column += across) {
          ray.push(row * size + column);
        }
        return ray;
      }).filter((ray) => ray.length),
    );
    this.beside = this.rays.map((rays) => rays.map((ray) => ray[0]));
    this.counted = new Uint8Array(size * size); // Scratch space, which holds nothing between calls.
  }

  // A game with dice or cards takes all of them from this seed, and never from Math.random().
  newState(seed) {
    const { size } = this;
    const discs = new Array(size * size).fill(EMPTY);
    const middle = (size / 2) * (size + 1);
    discs[middle - 1] = discs[middle - size] = 0;
    discs[middle] = discs[middle - size - 1] = 1;
    return new Position(this, discs).giveTurn(0);
  }
}

// One game in progress. Many are played side by side, so keep all that changes in here.
class Position {
  constructor(game, discs, seat = null, moves = []) {
    this.game = game;
    this.discs = discs;
    this.seat = seat;
    this.moves = moves;
  }

  // 0 or 1, or null once the game is over. A seat may move twice running.
  toMove() {
    return this.seat;
  }

  // At least one, in the same order on every run. Numbers, text, arrays and objects will all do.
  legalActions() {
    return this.moves.map((move) => move.square);
  }

  // Changes this state.
  play(square) {
    const move = this.moves.find((each) => each.square === square);
    if (!move) throw new RangeError(`square ${square} flips nothing`);
    this.discs[square] = this.seat;
    for (const other of move.flips) this.discs[other] = this.seat;
    this.giveTurn(1 - this.seat);
  }

  // 0 or 1, or null for a draw.
  winner() {
    const [first, second] = this.scores();
    return this.seat !== null || first === second ? null : Number(second > first);
  }

  // Optional: each seat's points.
  scores() {
    const points = [0, 0];
    for (const disc of this.discs) if (disc !== EMPTY) points[disc]++;
    return points;
  }

  // What a network learns from: all that this seat can see, from its own side of the table.
  observation(seat) {
    return this.discs.map((disc) => (disc === EMPTY ? 0 : disc === seat ? 1 : -1));
  }

  // One row for each legal action, with a number of about ±1 for each feature.
  actionFeatures() {
    const { size } = this.game;
    const last = size - 1;
    return this.moves.map(({ square, flips }) => {
      const row = Math.floor(square / size);
      const column = square % size;
      const near = Math.min(row, last - row, column, last - column);
      const far = Math.max(Math.min(row, last - row), Math.min(column, last - column));
      const corner = (row > last / 2 ? last * size : 0) + (column > last / 2 ? last : 0);
      const risky = far === 1 && this.discs[corner] === EMPTY;
      const edge = near === 0 && far > 0;
      const exposed = this.emptyBeside(square, flips);
      return [flips.length / 8, +(far === 0), +edge, +(risky && edge), +(risky && near === 1), exposed / 8];
    });
  }

  // For search: a copy that shares nothing that changes. With dice or hidden cards, draw anew from
  // this seed all that the seat to move can't know.
  searchCopy(seed) {
    return new Position(this.game, [...this.discs], this.seat, this.moves);
  }

  emptyBeside(square, flips) {
    const { beside, counted } = this.game;
    counted.fill(0)[square] = 1;
    let count = 0;
    for (let k = 0; k <= flips.length; k++) {
      for (const other of beside[k ? flips[k - 1] : square]) {
        if (this.discs[other] === EMPTY && !counted[other]++) count++;
      }
    }
    return count;
  }

  // A player with no move is skipped. When neither has one, the game is over.
  giveTurn(seat) {
    this.seat = seat;
    if (!this.findMoves()) this.seat = 1 - seat;
    if (this.seat !== seat && !this.findMoves()) this.seat = null;
    return this;
  }

  findMoves() {
    const { discs, seat } = this;
    this.moves = [];
    for (let square = 0; square < discs.length; square++) {
      if (discs[square] !== EMPTY) continue;
      let flips = null;
      for (const ray of this.game.rays[square]) {
        let count = 0;
        while (count < ray.length && discs[ray[count]] === 1 - seat) count++;
        if (!count || count === ray.length || discs[ray[count]] !== seat) continue;
        flips ??= [];
        while (count) flips.push(ray[--count]);
      }
      if (flips) this.moves.push({ square, flips });
    }
    return this.moves.length;
  }
}
