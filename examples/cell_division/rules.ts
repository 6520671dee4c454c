// Cell Division, a game by Matt Motoki (celdiv.com), in TypeScript and with two changes: a 9×9
// board, and a 15th feature. docs/reference/games.md walks through them.
import { AXES, linksOf, neighboursOn, worth } from "./board";

const EMPTY = -1;

export class CellDivision {
  // The built-in game's name, so that its tables fit. They give the new feature no weight.
  static name = "cell-division";
  static boards = [4, 5, 6, 7, 8, 9]; // Change 1: the built-in game stops at 8.
  static features = {
    immediate_ai: "points this move scores for me",
    immediate_opp: "points the opponent would score here",
    openness: "empty neighbours",
    centrality: "distance to the nearest edge",
    neighbours_ai: "neighbours that are mine",
    neighbours_opp: "neighbours that are the opponent's",
    growth_ai: "empty neighbours that gain a new axis to me",
    growth_opp: "empty neighbours that would gain a new axis to the opponent",
    fresh_axes_ai: "axes here that I have not linked yet and still can",
    fresh_axes_opp: "axes here that the opponent has not linked yet and still can",
    late_openness: "openness, counting for more as the board fills",
    contact_ai: "empty neighbours that already touch my cells",
    contact_opp: "empty neighbours that already touch the opponent's cells",
    edge: "neighbours off the board",
    best_reply: "the most points that the opponent has on another square", // Change 2.
  };

  static boardName(size: number): string {
    return `${size}×${size}`;
  }

  readonly size: number;
  /** The plies in every game, which a table with an endgame needs. */
  readonly length: number;
  /** For each square, its neighbours by axis. */
  readonly around: number[][][];

  constructor(size: number) {
    this.size = size;
    this.length = size * size;
    this.around = neighboursOn(size);
  }

  newState(): Position {
    return new Position(this, new Array(this.length).fill(EMPTY), 0);
  }
}

/** A move is row * size + column. */
class Position {
  private game: CellDivision;
  private cells: number[];
  private ply: number;

  constructor(game: CellDivision, cells: number[], ply: number) {
    this.game = game;
    this.cells = cells;
    this.ply = ply;
  }

  toMove(): number | null {
    return this.ply < this.cells.length ? this.ply % 2 : null;
  }

  legalActions(): number[] {
    return [...this.cells.keys()].filter((square) => this.cells[square] === EMPTY);
  }

  play(square: number): void {
    if (this.cells[square] !== EMPTY) throw new RangeError(`square ${square} is taken`);
    this.cells[square] = this.ply++ % 2;
  }

  scores(): number[] {
    return [0, 1].map((seat) => {
      const links = linksOf(this.cells, this.game.around, seat);
      return this.cells.reduce((sum, owner, square) => (owner === seat ? sum + worth(links[square]) : sum), 0);
    });
  }

  winner(): number | null {
    const [first, second] = this.scores();
    return first === second ? null : Number(second > first);
  }

  actionName(square: number): string {
    return `${"abcdefghi"[square % this.game.size]}${Math.floor(square / this.game.size) + 1}`;
  }

  grid(): number[][] {
    const { size } = this.game;
    return Array.from({ length: size }, (_, row) => this.cells.slice(row * size, (row + 1) * size));
  }

  observation(): { grid: number[][] } {
    return { grid: this.grid() };
  }

  searchCopy(): Position {
    return new Position(this.game, [...this.cells], this.ply);
  }

  actionFeatures(): number[][] {
    const { size } = this.game;
    const legal = this.legalActions();
    const [own, other] = [this.ply % 2, 1 - (this.ply % 2)].map((seat) => {
      const links = linksOf(this.cells, this.game.around, seat);
      return legal.map((square) => this.counts(square, seat, links));
    });
    const [best, next = 0] = other.map(({ gain }) => gain).sort((a, b) => b - a);
    return legal.map((square, k) => {
      const [mine, theirs] = [own[k], other[k]];
      const [row, column] = [Math.floor(square / size), square % size];
      return [
        mine.gain / 24,
        theirs.gain / 24,
        mine.open / 8,
        Math.min(row, column, size - 1 - row, size - 1 - column) / 3,
        mine.neighbours / 8,
        theirs.neighbours / 8,
        mine.growth / 8,
        theirs.growth / 8,
        mine.fresh / 4,
        theirs.fresh / 4,
        (mine.open * this.ply) / (8 * size * size),
        mine.contact / 8,
        theirs.contact / 8,
        mine.edge / 8,
        (theirs.gain === best ? next : best) / 24, // Change 2.
      ];
    });
  }

  /** What a move on `square` would do for `seat`. */
  private counts(square: number, seat: number, links: number[]) {
    const counts = { gain: worth(links[square]), neighbours: 0, growth: 0, fresh: 0, contact: 0, open: 0, edge: 8 };
    for (let axis = 0; axis < AXES.length; axis++) {
      const [bit, before] = [1 << axis, counts.open];
      for (const other of this.game.around[square][axis]) {
        counts.edge--;
        if (this.cells[other] === seat) {
          counts.neighbours++;
          counts.gain += worth(links[other] | bit) - worth(links[other]);
        } else if (this.cells[other] === EMPTY) {
          counts.open++;
          if (!(links[other] & bit)) counts.growth++;
          if (links[other]) counts.contact++;
        }
      }
      if (counts.open > before && !(links[square] & bit)) counts.fresh++;
    }
    return counts;
  }
}
