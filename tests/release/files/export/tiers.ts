// AI tiers exported by Ladderproof. To change them, edit the tables and export again.
/// <reference lib="es2020" />

export const FORMAT = 1;
export const GAME = "cell-division";
export type TierName = "inline" | "borrowed" | "mine" | "top";

export const FEATURES: readonly string[] = [
  "immediate_ai",
  "immediate_opp",
  "openness",
  "centrality",
  "neighbours_ai",
  "neighbours_opp",
  "growth_ai",
  "growth_opp",
  "fresh_axes_ai",
  "fresh_axes_opp",
  "late_openness",
  "contact_ai",
  "contact_opp",
  "edge",
];

export const TIERS: readonly Tier[] = [
  {"name": "inline", "boards": [
    {"board": 3, "opening": {"weights": [1000000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 250000], "temperature": 500000}},
    {"board": 4, "opening": {"weights": [1000000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 250000], "temperature": 500000}},
    {"board": 5, "opening": {"weights": [1000000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 250000], "temperature": 500000}},
    {"board": 6, "opening": {"weights": [1000000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 250000], "temperature": 500000}},
    {"board": 7, "opening": {"weights": [1000000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 250000], "temperature": 500000}},
    {"board": 8, "opening": {"weights": [1000000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 250000], "temperature": 500000}},
  ]},
  {"name": "borrowed", "boards": [
    {"board": 3, "opening": {"weights": [1000000, 750000, 300001, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -125000], "temperature": 200000}, "switchPly": 6, "endgame": {"weights": [1000000, 750000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -125000], "temperature": 200000}},
    {"board": 4, "opening": {"weights": [1000000, 750000, 300001, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -125000], "temperature": 200000}, "switchPly": 10, "endgame": {"weights": [1000000, 750000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -125000], "temperature": 200000}},
    {"board": 5, "opening": {"weights": [1000000, 750000, 500000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -125000], "temperature": 200000}, "switchPly": 10, "endgame": {"weights": [1000000, 750000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 250000], "temperature": 200000}},
    {"board": 6, "opening": {"weights": [1000000, 750000, 300001, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -125000], "temperature": 200000}, "switchPly": 22, "endgame": {"weights": [1000000, 750000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -125000], "temperature": 200000}},
    {"board": 7, "opening": {"weights": [1000000, 750000, 300001, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -125000], "temperature": 200000}, "switchPly": 30, "endgame": {"weights": [1000000, 750000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -125000], "temperature": 200000}},
    {"board": 8, "opening": {"weights": [1000000, 750000, 300001, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -125000], "temperature": 200000}, "switchPly": 39, "endgame": {"weights": [1000000, 750000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -125000], "temperature": 200000}},
  ]},
  {"name": "mine", "boards": [
    {"board": 3, "opening": {"weights": [1000000, 750000, 300001, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -125000], "temperature": 20000}, "switchPly": 6, "endgame": {"weights": [1000000, 750000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -125000], "temperature": 0}},
    {"board": 4, "opening": {"weights": [1000000, 750000, 300001, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -125000], "temperature": 20000}, "switchPly": 10, "endgame": {"weights": [1000000, 750000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -125000], "temperature": 0}},
    {"board": 5, "opening": {"weights": [1000000, 750000, 500000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -125000], "temperature": 50000}, "switchPly": 10, "endgame": {"weights": [1000000, 750000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 250000], "temperature": 0}},
    {"board": 6, "opening": {"weights": [1000000, 750000, 300001, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -125000], "temperature": 20000}, "switchPly": 22, "endgame": {"weights": [1000000, 750000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -125000], "temperature": 0}},
    {"board": 7, "opening": {"weights": [1000000, 750000, 300001, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -125000], "temperature": 20000}, "switchPly": 30, "endgame": {"weights": [1000000, 750000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -125000], "temperature": 0}},
    {"board": 8, "opening": {"weights": [1000000, 750000, 300001, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -125000], "temperature": 20000}, "switchPly": 39, "endgame": {"weights": [1000000, 750000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -125000], "temperature": 0}},
  ]},
  {"name": "top", "boards": [
    {"board": 3, "opening": {"weights": [378480, 438267, 133780, -136081, 209045, 140330, 219803, 124447, 90421, 74804, -17952, 51163, 81043, -204384], "temperature": 0}},
    {"board": 4, "opening": {"weights": [378480, 438267, 133780, -136081, 209045, 140330, 219803, 124447, 90421, 74804, -17952, 51163, 81043, -204384], "temperature": 100000}},
    {"board": 5, "opening": {"weights": [378480, 438267, 133780, -136081, 209045, 140330, 219803, 124447, 90421, 74804, -17952, 51163, 81043, -204384], "temperature": 0}},
    {"board": 6, "opening": {"weights": [378480, 438267, 133780, -136081, 209045, 140330, 219803, 124447, 90421, 74804, -17952, 51163, 81043, -204384], "temperature": 0}},
    {"board": 7, "opening": {"weights": [378480, 438267, 133780, -136081, 209045, 140330, 219803, 124447, 90421, 74804, -17952, 51163, 81043, -204384], "temperature": 0}},
    {"board": 8, "opening": {"weights": [378480, 438267, 133780, -136081, 209045, 140330, 219803, 124447, 90421, 74804, -17952, 51163, 81043, -204384], "temperature": 0}},
  ]},
];

// ---- Choosing a move. Integers throughout, so that a tie is a tie here as in Python. ----

/** A board's size or name. A game without variants has the one board "default". */
export type Board = number | string;

/** Weights, in the order of `FEATURES`, and a temperature. All are in millionths. */
export interface Phase {
  readonly weights: readonly number[];
  readonly temperature: number;
}

/** A tier on one board. `endgame` takes over from the ply `switchPly` on. */
export interface BoardTable {
  readonly board: Board;
  readonly opening: Phase;
  readonly switchPly?: number;
  readonly endgame?: Phase;
}

export interface Tier {
  readonly name: TierName;
  readonly boards: readonly BoardTable[];
}

const FEATURE_SCALE = 5644800;
const ZERO = BigInt(0);
const STEPS = BigInt(256);
const STRIDE = BigInt("0x9E3779B97F4A7C15");
const MIX_1 = BigInt("0xBF58476D1CE4E5B9");
const MIX_2 = BigInt("0x94D049BB133111EB");

/** 2^30 * exp(-k / 256) for k = 0, 1, ... while that is above 0. */
const ODDS: readonly number[] = (() => {
  const odds: number[] = [];
  for (let next = BigInt(1 << 30); next > ZERO; next = (next * BigInt(4278222805)) >> BigInt(32)) {
    odds.push(Number(next));
  }
  return odds;
})();

/** Number `index` of the random stream `seed` (SplitMix64, top 53 bits). It keeps no state. */
export function draw(seed: number, index: number): number {
  if (!Number.isSafeInteger(seed) || seed < 0) {
    throw new RangeError(`a seed is a whole number from 0 to 2^53 - 1, not ${seed}`);
  }
  let z = BigInt.asUintN(64, BigInt(seed) + BigInt(index + 1) * STRIDE);
  z = BigInt.asUintN(64, (z ^ (z >> BigInt(30))) * MIX_1);
  z = BigInt.asUintN(64, (z ^ (z >> BigInt(27))) * MIX_2);
  return Number((z ^ (z >> BigInt(31))) >> BigInt(11));
}

function roundHalfToEven(value: number): number {
  const nearest = Math.round(value);
  return nearest - value === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest;
}

function phaseOf(tier: TierName, board: Board, ply: number): Phase {
  const boards = TIERS.find((known) => known.name === tier)?.boards;
  if (!boards) throw new RangeError(`unknown tier ${tier}`);
  const table = boards.find((known) => String(known.board) === String(board));
  if (!table) throw new RangeError(`unknown board ${board}`);
  return table.endgame && ply >= (table.switchPly ?? 0) ? table.endgame : table.opening;
}

/** Each row's score, times 10^6 * 5644800. A row is one legal action's features. */
export function exactScores(
  tier: TierName,
  board: Board,
  rows: readonly (readonly number[])[],
  ply: number,
): bigint[] {
  const { weights } = phaseOf(tier, board, ply);
  return rows.map((row) => {
    if (row.length !== weights.length || !row.every(Number.isFinite)) {
      throw new RangeError(`a row needs ${weights.length} finite numbers, one per feature`);
    }
    const counts = row.map((value) => roundHalfToEven(value * FEATURE_SCALE));
    // Plain numbers are exact below 2^53, and far quicker than BigInt.
    let total = 0;
    let reach = 0;
    weights.forEach((weight, k) => {
      total += weight * counts[k]!;
      reach += Math.abs(weight * counts[k]!);
    });
    if (reach <= Number.MAX_SAFE_INTEGER) return BigInt(total);
    return weights.reduce((sum, weight, k) => sum + BigInt(weight) * BigInt(counts[k]!), ZERO);
  });
}

/**
 * Which of `rows` the tier plays. Give one row of features per legal action, in the game's order.
 * `seed` is this player's for the whole game, and `ply` counts both players' moves so far.
 */
export function chooseIndex(
  tier: TierName,
  board: Board,
  rows: readonly (readonly number[])[],
  seed: number,
  ply: number,
): number {
  if (!rows.length) throw new RangeError("there is no legal action");
  const scores = exactScores(tier, board, rows, ply);
  const best = scores.reduce((a, b) => (a > b ? a : b));
  const temperature = BigInt(phaseOf(tier, board, ply).temperature) * BigInt(FEATURE_SCALE);
  let total = 0;
  const running = scores.map((score) => {
    if (temperature === ZERO) return (total += Number(score === best));
    return (total += ODDS[Number(((best - score) * STEPS) / temperature)] ?? 0);
  });
  const drawn = draw(seed, ply) % total;
  return running.findIndex((sum) => sum > drawn);
}

// ---- Playing in a Ladderproof tournament, as an outside program. ----

/** A request of the line protocol. */
export interface MoveRequest {
  readonly board: Board;
  readonly ply: number;
  readonly seed: number;
  readonly legal: readonly number[];
  readonly moves?: readonly number[];
  readonly features?: readonly (readonly number[])[];
}

/** The reply to a request of type "move". */
export function answer(tier: TierName, request: MoveRequest): { move: number } {
  const rows = request.features ?? requestFeatures(request);
  return { move: request.legal[chooseIndex(tier, request.board, rows, request.seed, request.ply)]! };
}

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
  const legal = legalMoves(cells);
  const ply = cells.length - legal.length;
  return legal[chooseIndex(tier, sizeOf(cells), moveFeatures(cells), seed, ply)]!;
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
