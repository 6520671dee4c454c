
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
  readonly variety?: number;
  readonly manner?: Manner;
  /** Each seat after the first may have a player of its own, on a board such as "8, seat 1". */
  readonly seat?: number;
  readonly seating?: Seating;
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

function tableOf(tier: TierName, board: Board): BoardTable {
  const boards = TIERS.find((known) => known.name === tier)?.boards;
  if (thinkerOf(tier, board)) throw new RangeError(`${tier} is no table: play it with chooseAction()`);
  if (!boards) throw new RangeError(`unknown tier ${tier}`);
  const table = boards.find((known) => String(known.board) === String(board));
  if (!table) throw new RangeError(`unknown board ${board}`);
  return table;
}

function phaseOf(tier: TierName, board: Board, ply: number): Phase {
  const table = tableOf(tier, board);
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
 * `seed` is this seat's for the whole game, and `ply` counts all seats' moves so far, with those of any lower seats
 * that choose along with this one.
 * A tier with a player for each seat needs `seat` too. One with a manner needs `chooseAction` instead.
 */
export function chooseIndex(
  tier: TierName,
  board: Board,
  rows: readonly (readonly number[])[],
  seed: number,
  ply: number,
  seat?: number,
): number {
  const index = tableIndex(tier, board, rows, seed, ply, seat);
  tellUnknownFeatures(tier, rows);
  return index;
}

function tableIndex(
  tier: TierName,
  board: Board,
  rows: readonly (readonly number[])[],
  seed: number,
  ply: number,
  seat?: number,
): number {
  if (!rows.length) throw new RangeError("there is no legal action");
  const own = seated(tier, board, seat);
  if (tableOf(tier, own).manner) {
    throw new RangeError(`${tier} has a manner, which needs more than features: play it with chooseAction()`);
  }
  return tablePick(tier, own, exactScores(tier, own, rows, ply), seed, ply);
}

function tablePick(tier: TierName, listed: Board, scores: bigint[], seed: number, ply: number): number {
  const temperature = BigInt(phaseOf(tier, listed, ply).temperature) * BigInt(FEATURE_SCALE);
  return pick(levelled(scores, tableOf(tier, listed), ply), temperature, draw(seed, ply));
}

/** The board under which the tier's player for this seat is listed. */
function seated(tier: TierName, board: Board, seat: number | null | undefined): Board {
  const tables = TIERS.find((known) => known.name === tier)?.boards ?? [];
  const rows = [...tables, ...THINKERS.filter((known) => known.name === tier)];
  const isListed = (each: unknown) => rows.some((row) => row.board === `${board}, seat ${each}`);
  if (seat === 0 || !isListed(1)) return board;
  if (!isListed(seat)) throw new RangeError(`${tier} has a player for each seat: give the seat`);
  return `${board}, seat ${seat}`;
}

function varies(tier: { readonly variety?: number }, ply: number): boolean {
  return ply < 2 * (tier.variety ?? 0);
}

/** While a tier varies its moves, scores near the best are raised to it. */
function levelled(scores: bigint[], tier: { readonly variety?: number }, ply: number, most = 2 ** 53): bigint[] {
  if (!varies(tier, ply)) return scores;
  const best = scores.reduce((a, b) => (a > b ? a : b));
  const gaps = scores.map((score) => Math.min(Number(best - score), 2 ** 53));
  const sorted = [...gaps].sort((a, b) => a - b);
  const reach = Math.min(most, sorted[Math.min(3, gaps.length - 1)]!, sorted[Math.floor((2 * gaps.length) / 3)]! / 2);
  return scores.map((score, k) => (gaps[k]! <= reach ? best : score));
}

/** The index that the random number `drawn` selects. `temperature` is in the units of the scores. */
function pick(scores: readonly bigint[], temperature: bigint, drawn: number): number {
  const best = scores.reduce((a, b) => (a > b ? a : b));
  let total = 0;
  const running = scores.map((score) => {
    if (temperature === ZERO) return (total += Number(score === best));
    return (total += ODDS[Number(((best - score) * STEPS) / temperature)] ?? 0);
  });
  return running.findIndex((sum) => sum > drawn % total);
}

// ---- Playing in a Ladderproof tournament, as an outside program. ----

/** A request of the line protocol. */
export interface MoveRequest {
  readonly board: Board;
  readonly seat?: number;
  readonly ply: number;
  readonly seed: number;
  readonly legal: readonly number[];
  readonly moves?: readonly number[];
  readonly features?: readonly (readonly number[])[];
}

/** The reply to a request of type "move", from a table that has no manner. */
export function answer(tier: TierName, request: MoveRequest): { move: number } {
  const rows = request.features ?? requestFeatures(request);
  return { move: request.legal[chooseIndex(tier, request.board, rows, request.seed, request.ply, request.seat)]! };
}
