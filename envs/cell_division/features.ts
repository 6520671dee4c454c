
// ---- Cell Division, a game by Matt Motoki (celdiv.com). ----

/** The owner of each square, row by row: 0 for the first player, 1 for the second, or EMPTY. */
export type Cells = readonly number[];

export const EMPTY = -1;
const OFF_BOARD = -2;
/** Row, column and the two diagonals, each as a step in rows and in columns. */
const AXES: readonly (readonly [number, number])[] = [[0, 1], [1, 0], [1, 1], [1, -1]];

/** The board after `moves`, each of which is `row * size + column`. */
export function cellsAfter(size: number, moves: readonly number[]): number[] {
  const cells = new Array<number>(size * size).fill(EMPTY);
  moves.forEach((move, ply) => {
    if (cells[move] !== EMPTY) throw new RangeError(`move ${move} is not an empty square`);
    cells[move] = ply % 2;
  });
  return cells;
}

/** The empty squares, lowest first. */
export function legalMoves(cells: Cells): number[] {
  return cells.flatMap((owner, square) => (owner === EMPTY ? [square] : []));
}

/** The square that `tier` takes. Keep one `seed` per player for a whole game. */
export function chooseMove(tier: TierName, cells: Cells, seed: number): number {
  return chooseAction(tier, sizeOf(cells), stateOf([...cells]), seed, cells.length - legalMoves(cells).length);
}

function stateOf(cells: number[]): GameState<number> {
  const size = sizeOf(cells);
  const seat = () => (cells.length - legalMoves(cells).length) % 2;
  const grid = () => Array.from({ length: size }, (_, row) => cells.slice(row * size, (row + 1) * size));
  return {
    toMove: () => (cells.includes(EMPTY) ? seat() : null),
    legalActions: () => legalMoves(cells),
    actionFeatures: () => moveFeatures(cells),
    actionName: (square) => `${String.fromCharCode("a".charCodeAt(0) + (square % size))}${Math.floor(square / size) + 1}`,
    grid,
    observation: () => ({ grid: grid() }),
    scores: () => points(cells),
    play: (square) => (cells[square] = seat()),
    winner: () => [1, null, 0][Math.sign(points(cells)[0] - points(cells)[1]) + 1],
    searchCopy: () => stateOf([...cells]),
  };
}

/** The points of the first and the second player. */
export function points(cells: Cells): [number, number] {
  const { links } = survey(cells);
  const total = (seat: number): number =>
    cells.reduce((sum, owner, at) => (owner === seat ? sum + worth(links[seat]![at]!) : sum), 0);
  return [total(0), total(1)];
}

/** One row per legal move, with the values of `FEATURES` for the player to move. */
export function moveFeatures(cells: Cells): number[][] {
  const size = sizeOf(cells);
  const { around, links } = survey(cells);
  const legal = legalMoves(cells);
  const ply = cells.length - legal.length;

  const counted = (square: number, seat: number) => {
    const linked = links[seat]!;
    const counts = { gain: worth(linked[square]!), neighbours: 0, growth: 0, fresh: 0, contact: 0 };
    around[square]!.forEach((pair, axis) => {
      const bit = 1 << axis;
      for (const other of pair) {
        if (cells[other] === seat) {
          counts.neighbours++;
          counts.gain += worth(linked[other]! | bit) - worth(linked[other]!);
        } else if (cells[other] === EMPTY) {
          if (!(linked[other]! & bit)) counts.growth++;
          if (linked[other]) counts.contact++;
        }
      }
      if (!(linked[square]! & bit) && pair.some((other) => cells[other] === EMPTY)) counts.fresh++;
    });
    return counts;
  };

  return legal.map((square) => {
    const mine = counted(square, ply % 2);
    const theirs = counted(square, 1 - (ply % 2));
    const neighbours = ([] as number[]).concat(...around[square]!);
    const open = neighbours.filter((other) => cells[other] === EMPTY).length;
    const row = Math.floor(square / size);
    const column = square % size;
    return [
      mine.gain / 24,
      theirs.gain / 24,
      open / 8,
      Math.min(row, column, size - 1 - row, size - 1 - column) / 3,
      mine.neighbours / 8,
      theirs.neighbours / 8,
      mine.growth / 8,
      theirs.growth / 8,
      mine.fresh / 4,
      theirs.fresh / 4,
      (open * ply) / (8 * size * size),
      mine.contact / 8,
      theirs.contact / 8,
      (8 - neighbours.length) / 8,
    ];
  });
}

/** What a cell scores, given a bit for each axis on which it has a neighbour of its colour. */
function worth(axes: number): number {
  return 2 * ((axes & 1) + ((axes >> 1) & 1) + ((axes >> 2) & 1) + ((axes >> 3) & 1)) || 1;
}

function sizeOf(cells: Cells): number {
  const size = Math.sqrt(cells.length);
  if (!Number.isInteger(size)) throw new RangeError(`${cells.length} cells make no square board`);
  return size;
}

const aroundBySize: number[][][][] = [];

/** For each square: its neighbours by axis, and per seat the axes on which that seat has one. */
function survey(cells: Cells): { around: number[][][]; links: number[][] } {
  const size = sizeOf(cells);
  const around = (aroundBySize[size] ??= cells.map((_, square) =>
    AXES.map(([down, across]) =>
      [1, -1]
        .map((way) => {
          const row = Math.floor(square / size) + way * down;
          const column = (square % size) + way * across;
          const inside = row >= 0 && row < size && column >= 0 && column < size;
          return inside ? row * size + column : OFF_BOARD;
        })
        .filter((other) => other !== OFF_BOARD),
    ),
  ));
  const links = [0, 1].map((seat) =>
    around.map((axes) =>
      axes.reduce((bits, pair, k) => (pair.some((o) => cells[o] === seat) ? bits | (1 << k) : bits), 0),
    ),
  );
  return { around, links };
}

function requestFeatures(request: MoveRequest): number[][] {
  return moveFeatures(cellsAfter(Number(request.board), request.moves ?? []));
}
