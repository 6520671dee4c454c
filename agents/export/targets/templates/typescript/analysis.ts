
// ---- Hints, the chance of winning, and the review of a game. They use only what the seat can see. ----

/** The network that analyses positions on a board. */
interface Analyst {
  readonly tier: TierName;
  readonly simulations: number;
  /** Each point is a value, and the chance that it stands for, in thousandths. Both rise. */
  readonly curve: readonly (readonly number[])[];
  readonly measured: boolean;
}

export interface Analysis<A extends Action = Action> {
  /** The mover's chance of winning, from 0 to 1. A draw between two counts as half. */
  readonly chance: number;
  /** The legal moves, best first, each with the mover's chance after it. The first is the hint. */
  readonly moves: readonly { readonly action: A; readonly chance: number }[];
  /** The game is so far gone that a tier in this seat would resign. */
  readonly resigns: boolean;
  /** The chances were calibrated on games. Otherwise they are only the network's own opinion. */
  readonly measured: boolean;
}

/** A tier resigns where its chance is no more than this many thousandths. */
const HOPELESS = 20;

/** Judge the position for the seat to move, or where seats choose at once, for `seat`. */
export function analyse<A extends Action>(board: Board, state: AnyState<A>, seed: number, seat?: number): Analysis<A> {
  return finish(analysisSteps(board, seatedState(TIER_NAMES[0]!, board, state, seat), seed));
}

/** Begin what `analyse` does, to be carried on in slices. */
export function startAnalysis<A extends Action>(board: Board, state: AnyState<A>, seed: number, seat?: number): Thinking<Analysis<A>> {
  return new Thinking(analysisSteps(board, seatedState(TIER_NAMES[0]!, board, state, seat), seed));
}

function analysisSteps<A extends Action>(board: Board, state: InTurn<A>, seed: number): Steps<Analysis<A>> {
  const { analyst } = levelsOn(board);
  if (!analyst) throw new RangeError("analyse() needs a tier that is a network from `build` or `train elite`");
  const own = thinkerOf(analyst.tier, seated(analyst.tier, board, state.mover))!;
  const network = networkOf(own.network!);
  const seen = look(network, state);
  // Half of the simulations are shared out evenly, so that bad moves are judged too.
  const effort = { simulations: analyst.simulations, leastVisits: Math.floor(analyst.simulations / 2 / seen.legal.length) };
  const judged = search(own.search!, effort, false, network, state, seen, draw(seed, 0));
  return andThen(judged, ({ logits, values }) => () => {
    let most = Infinity;
    const ranked = seen.legal.map((_, k) => k).sort((a, b) => logits[b]! - logits[a]!);
    const chances = ranked.map((k) => (most = Math.min(most, chanceOn(analyst.curve, values[k]!))));
    const moves = ranked.map((k, place) => ({ action: seen.legal[k]!, chance: chances[place]! / 1000 }));
    const { measured } = analyst;
    return { chance: moves[0]!.chance, moves, resigns: measured && chances[0]! <= HOPELESS, measured };
  });
}

function chanceOn(curve: readonly (readonly number[])[], value: number): number {
  const above = curve.findIndex(([known]) => known! > value);
  if (above <= 0) return curve[above ? curve.length - 1 : 0]![1]!;
  const [[low, lowChance], [high, highChance]] = [curve[above - 1]!, curve[above]!];
  return lowChance! + Math.floor(((value - low!) * (highChance! - lowChance!)) / (high! - low!));
}

/** A move at which a person's game turned: their `action` lowered their chance from `before` to `after`. */
export interface TurningPoint<A extends Action = Action> {
  /** This is the move's index among the turns that were reviewed. */
  readonly turn: number;
  readonly action: A;
  readonly better: A;
  readonly before: number;
  readonly after: number;
}

/** A review names at most so many moves, each of which lost at least so many thousandths of a chance. */
const REVIEW = { most: 3, leastLoss: 100 };

/** The worst moves of a game, in their order. Each turn is what `analyse` gave before a move, and the move itself. */
export function review<A extends Action>(turns: readonly { readonly analysis: Analysis<A>; readonly action: A }[]): TurningPoint<A>[] {
  const points = turns.map(({ analysis, action }, turn) => {
    const made = analysis.moves.find((move) => actionNumber(move.action) === actionNumber(action));
    if (!made) throw new RangeError(`turn ${turn}: ${actionText(action)} is not among the moves of its analysis`);
    return { turn, action, better: analysis.moves[0]!.action, before: analysis.chance, after: made.chance };
  });
  const loss = ({ before, after }: TurningPoint<A>) => Math.round(1000 * (before - after));
  const worst = points.filter((point) => loss(point) >= REVIEW.leastLoss).sort((a, b) => loss(b) - loss(a));
  return worst.slice(0, REVIEW.most).sort((a, b) => a.turn - b.turn);
}
