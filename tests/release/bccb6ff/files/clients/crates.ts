// The twin of code/crates.py, for a client and for Ladderproof's host.
export class Crates {
  static boards = [14, 20];
  static defaultBoards = [20];
  static version = 3;
  static features = ["worth", "breaks"];
  static tunables = { bonus: { default: 2, low: 0, high: 12 } };
  static boardName = (board: number) => `${board} crates`;

  constructor(private size: number, private numbers = { bonus: 2 }) {}

  newState(_seed: number): Row {
    const row = Array.from({ length: this.size }, (_, place) => 1 + (((place * place + 3 * place) % 11) % 8));
    return new Row(row, [0, this.numbers.bonus], 0);
  }
}

export class Row {
  constructor(private row: number[], private points: number[], private seat: number) {}

  toMove(): number | null {
    return this.legalActions().length ? this.seat : null;
  }

  legalActions(): number[] {
    return [...this.row.keys()].filter((place) => this.row[place]);
  }

  play(action: number): void {
    this.points[this.seat] += this.row[action];
    this.row.fill(0, Math.max(action - 1, 0), action + 2);
    this.seat = 1 - this.seat;
  }

  scores(): number[] {
    return this.points;
  }

  winner(): number | null {
    return this.points[0] === this.points[1] ? null : Number(this.points[1] > this.points[0]);
  }

  actionFeatures(): number[][] {
    const row = this.row;
    return this.legalActions().map((a) => [row[a] / 8, ((row[a - 1] ?? 0) + (row[a + 1] ?? 0)) / 16]);
  }

  actionName(action: number): string {
    return "abcdefghijklmnopqrst"[action];
  }

  observation(seat: number): object {
    return { row: [...this.row], lead: this.points[seat] - this.points[1 - seat] };
  }

  searchCopy(_seed: number): Row {
    return new Row([...this.row], [...this.points], this.seat);
  }
}
