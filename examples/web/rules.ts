// Four in a row, as a Ladderproof game. Replace the rules with your own, and keep the names.
// It uses nothing of Ladderproof's, so your client imports this very file.

const EMPTY = -1;
const AXES = [[0, 1], [1, 0], [1, 1], [1, -1]] as const;

export class MyGame {
  // Optional: sizes, maps or rule sets, as numbers or names. The constructor gets one of them.
  // The page plays the first of defaultBoards. Without boards, set BOARD in play.ts to "default".
  static boards = [6, 7];
  static defaultBoards = [7];
  // Optional, for weights tables: what actionFeatures() says of a move. A network needs none.
  static features = {
    wins: "it makes four in a row",
    blocks: "the opponent would make four here",
    gives: "the opponent can then make four on top of it",
    length: "the longest row that it makes",
    centre: "how near the middle it is",
  };

  readonly columns: number;

  constructor(board: number) {
    this.columns = board;
  }

  // A game with dice or cards takes all of them from this seed, and never from Math.random().
  newState(seed: number): Position {
    return new Position(this.columns, new Array(this.columns * (this.columns - 1)).fill(EMPTY), 0, null);
  }
}

// One game in progress. Many are played side by side, so keep all that changes in here.
export class Position {
  private columns: number;
  /** Row by row from the top: 0, 1 or EMPTY. */
  private cells: number[];
  private ply: number;
  private won: number | null;

  constructor(columns: number, cells: number[], ply: number, won: number | null) {
    this.columns = columns;
    this.cells = cells;
    this.ply = ply;
    this.won = won;
  }

  // 0 or 1, or null once the game is over. A seat may move twice running.
  toMove(): number | null {
    return this.won !== null || this.ply === this.cells.length ? null : this.ply % 2;
  }

  // At least one, in the same order on every run. Numbers, text, arrays and objects will all do.
  legalActions(): number[] {
    const open = [];
    for (let column = 0; column < this.columns; column++) if (this.cells[column] === EMPTY) open.push(column);
    return open;
  }

  // Changes this state.
  play(column: number): void {
    if (this.cells[column] !== EMPTY) throw new RangeError(`column ${column} is full`);
    const [row, seat] = [this.landing(column), this.ply++ % 2];
    this.cells[row * this.columns + column] = seat;
    if (this.longest(row, column, seat) >= 4) this.won = seat;
  }

  // 0 or 1, or null for a draw. If your game has points, add scores(), which gives both seats'.
  winner(): number | null {
    return this.won;
  }

  // What a network learns from: all that this seat can see, from its own side of the table.
  observation(seat: number): number[] {
    return this.cells.map((owner) => (owner === EMPTY ? 0 : owner === seat ? 1 : -1));
  }

  // For search: a copy that shares nothing that changes. With dice or hidden cards, draw anew from
  // this seed all that the seat to move can't know.
  searchCopy(seed: number): Position {
    return new Position(this.columns, [...this.cells], this.ply, this.won);
  }

  // One row for each legal action, with a number of about ±1 for each feature.
  actionFeatures(): number[][] {
    const [seat, middle] = [this.ply % 2, (this.columns - 1) / 2];
    return this.legalActions().map((column) => {
      const row = this.landing(column);
      const own = this.longest(row, column, seat);
      const blocks = this.longest(row, column, 1 - seat) >= 4;
      const gives = row > 0 && this.longest(row - 1, column, 1 - seat) >= 4;
      return [+(own >= 4), +blocks, +gives, Math.min(own, 4) / 4, 1 - Math.abs(column - middle) / middle];
    });
  }

  // Optional: rows of 0, 1 or -1 for empty, for the report's pictures and the page.
  grid(): number[][] {
    const { cells, columns } = this;
    return Array.from({ length: columns - 1 }, (_, row) => cells.slice(row * columns, (row + 1) * columns));
  }

  // Optional: what reports and the page call a move.
  actionName(column: number): string {
    return `column ${column + 1}`;
  }

  // Only for the page: the move that a click on a square stands for.
  actionAt(row: number, column: number): number {
    return column;
  }

  // Only for the page: the squares of the line that won, counted row by row.
  winningLine(): number[] {
    const { won, columns } = this;
    const isInLine = (square: number) => this.longest(Math.floor(square / columns), square % columns, won!) >= 4;
    return this.cells.flatMap((owner, square) => (owner === won && isInLine(square) ? [square] : []));
  }

  private landing(column: number): number {
    let row = 0;
    while (this.cells[(row + 1) * this.columns + column] === EMPTY) row++;
    return row;
  }

  /** The longest line through a square, if `seat` had it. */
  private longest(row: number, column: number, seat: number): number {
    let most = 0;
    for (const [down, across] of AXES) {
      most = Math.max(most, 1 + this.run(row, column, down, across, seat) + this.run(row, column, -down, -across, seat));
    }
    return most;
  }

  private run(row: number, column: number, down: number, across: number, seat: number): number {
    for (let count = 0; ; count++) {
      row += down;
      column += across;
      const isInside = row >= 0 && row < this.columns - 1 && column >= 0 && column < this.columns;
      if (!isInside || this.cells[row * this.columns + column] !== seat) return count;
    }
  }
}
