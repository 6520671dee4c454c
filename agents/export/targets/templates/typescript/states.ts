
// ---- Any tier, on your own state. Give it the very rules that were measured. ----

/** A move: a whole number, or else anything whose text tells it from the others. */
export type Action = number | string | object;

/** Which tiers must never or always play a move: all of them, or some by name. */
export type ActionMark = string | null | undefined | { readonly [tier: string]: string | null | undefined };

/**
 * One game in progress. A tier that neither searches nor notices calls neither `play` nor `searchCopy`.
 * Where seats choose at once, the methods that answer for one mover are given its `seat`.
 */
export interface AnyState<A extends Action = Action> {
  /** The seat to move, or the seats that choose at once, or null once the game is over. */
  toMove(): number | Iterable<number> | null | undefined;
  legalActions(seat?: number): Iterable<A> | readonly A[];
  observation?(seat: number): unknown;
  grid?(): readonly (readonly number[])[];
  actionFeatures?(seat?: number): readonly ArrayLike<number | boolean>[];
  actionName?(action: A, seat?: number): string;
  actionMark?(action: A, seat?: number): ActionMark | ReadonlyMap<string, string | null | undefined>;
  /** Each seat's points. A game for one may give a bare number. */
  scores?(): ArrayLike<number> | number;
  /** This takes an action, or where seats choose at once, `{ [seat]: action }` for them all. */
  play?(move: any): unknown;
  /** The seat or seats that won, or null for a draw or a failure. */
  winner?(): number | Iterable<number> | null | undefined;
  /** A copy in which all that the seat to move can't know is drawn anew from `seed`. */
  searchCopy?(seed: number, seat?: number): AnyState<A>;
}

/** A state in which one seat moves at a time, and one is named as the winner. */
export interface GameState<A extends Action = Action> extends AnyState<A> {
  toMove(): number | null | undefined;
  scores?(): ArrayLike<number>;
  play?(action: A): unknown;
  winner?(): number | null | undefined;
  searchCopy?(seed: number): GameState<A>;
}

/** A tier on a board where it is no table. */
interface Thinker {
  readonly name: TierName;
  readonly board: Board;
  readonly seat?: number;
  readonly seating?: Seating;
  readonly variety?: number;
  readonly manner?: Manner;
  readonly playouts?: number;
  readonly network?: string;
  readonly temperature?: number;
  readonly simulations?: number;
  readonly search?: SearchStyle;
  readonly planes?: readonly number[];
  readonly leaning?: Leaning | undefined;
}

/**
 * The move of any tier or personality, or of a level, which is a number: 1 is the lowest tier, 2 the next, and 1.5 plays
 * between them. `seed` is this seat's for the game, and `ply` counts the moves that `state` has been given, one for
 * each seat's. Where seats choose at once, ask for each `seat` with the same state and the same ply.
 */
export function chooseAction<A extends Action>(
  tier: TierName | number,
  board: Board,
  state: AnyState<A>,
  seed: number,
  ply: number,
  seat?: number,
): A {
  return finish(moveSteps(tier, board, state, seed, ply, seat));
}

/** Begin what `chooseAction` does, to be carried on in slices. */
export function startAction<A extends Action>(
  tier: TierName | number,
  board: Board,
  state: AnyState<A>,
  seed: number,
  ply: number,
  seat?: number,
): Thinking<A> {
  return new Thinking(moveSteps(tier, board, state, seed, ply, seat));
}

function moveSteps<A extends Action>(
  given: TierName | number,
  board: Board,
  state: AnyState<A>,
  seed: number,
  ply: number,
  seat?: number,
): Steps<A> {
  const inTurn = seatedState(typeof given === "number" ? TIER_NAMES[placeOnDial(given)[0]]! : given, board, state, seat);
  const ownPly = ply + inTurn.choosersBefore;
  const tier = typeof given === "number" ? tierAt(given, board, seed, ownPly) : given;
  return andThen(decidedAction(tier, board, inTurn, seed, ownPly), (action) => () => {
    const [legal, own] = [legalOf(inTurn), thinkerOf(tier, seated(tier, board, inTurn.mover))];
    if (!own || legal.length > 1) tellUnknown(tier, own, inTurn, legal);
    return action;
  });
}

/** Your state at the tier's table, with `seat` as its mover. */
function seatedState<A extends Action>(tier: TierName, board: Board, state: AnyState<A>, seat: number | undefined): InTurn<A> {
  const inTurn = new InTurn(state, seatingOf(tier, board));
  inTurn.turnTo(seat);
  return inTurn;
}

function decidedAction<A extends Action>(tier: TierName, board: Board, state: InTurn<A>, seed: number, ply: number): Steps<A> {
  const listed = seated(tier, board, state.mover);
  const [legal, own] = [legalOf(state), thinkerOf(tier, listed)];
  if (!legal.length) throw new RangeError("there is no legal action");
  const [manner, scorer] = [mannerOf(tier, listed), scorerOf<A>(tier, listed)];
  if (manner) return manneredAction(manner, scorer, state, seed, ply);
  if (!own) return () => legal[tableIndex(tier, board, featuresOf(state), seed, ply, state.mover!)] ?? misshapen(legal);
  if (legal.length === 1) return () => legal[0];
  if (own.playouts) return andThen(playOut(own, state, draw(seed, ply), ply), (index) => () => legal[index]);
  return andThen(scorer.scores(state, seed, ply), (scores) => () => legal[scorer.pickIndex(scores, seed, ply)]);
}

function misshapen(legal: readonly unknown[]): never {
  throw new RangeError(`actionFeatures() gave more rows than the ${legal.length} legal actions`);
}

/** How one player scores each legal action with an integer, and picks from some of those scores. */
interface Scorer<A extends Action> {
  scores(state: InTurn<A>, seed: number, ply: number): Steps<bigint[]>;
  /** Scores without search, for whichever seat is to move. */
  scoresAtAGlance(state: InTurn<A>, ply: number): bigint[];
  pickIndex(scores: bigint[], seed: number, ply: number): number;
}

/** `listed` is the board as `seated` gives it. */
function scorerOf<A extends Action>(tier: TierName, listed: Board): Scorer<A> {
  const own = thinkerOf(tier, listed);
  if (!own) {
    const weighed = (state: InTurn<A>, ply: number) => {
      const [rows, count] = [featuresOf(state), legalOf(state).length];
      if (rows.length !== count) throw new RangeError(`actionFeatures() gave ${rows.length} rows, not ${count}`);
      return exactScores(tier, listed, rows, ply);
    };
    return {
      scores: (state, _, ply) => () => weighed(state, ply),
      scoresAtAGlance: weighed,
      pickIndex: (scores, seed, ply) => tablePick(tier, listed, scores, seed, ply),
    };
  }
  if (own.playouts) {
    return {
      scores: (state, seed, ply) => playoutScores(own.playouts!, state, draw(seed, ply)),
      scoresAtAGlance: (state) => legalOf(state).map(() => ZERO),
      pickIndex: (scores, seed, ply) => pick(levelled(scores, own, ply), ZERO, draw(seed, ply)),
    };
  }
  return {
    scores: (state, seed, ply) => andThen(logitsOf(own, state, seed, ply), (logits) => () => logits.map(BigInt)),
    scoresAtAGlance: (state, ply) => finish(logitsOf({ ...own, simulations: 0, leaning: undefined }, state, 0, ply)).map(BigInt),
    pickIndex: (logits, seed, ply) => {
      const scores = logits.map((logit) => logit * BigInt(1e6));
      return pick(levelled(scores, own, ply, 2 * 4096e6), BigInt(own.temperature! * 4096), draw(seed, ply));
    },
  };
}

/** A network tier's logit for each legal action, in parts of 4096. The arguments are those of `chooseAction`. */
export function networkScores<A extends Action>(
  tier: TierName,
  board: Board,
  state: AnyState<A>,
  seed: number,
  ply: number,
  seat?: number,
): number[] {
  const inTurn = seatedState(tier, board, state, seat);
  const own = thinkerOf(tier, seated(tier, board, inTurn.mover));
  if (!own?.network) throw new RangeError(`${tier} is no network on board ${board}`);
  return finish(logitsOf(own, inTurn, seed, ply + inTurn.choosersBefore));
}

function logitsOf<A extends Action>(own: Thinker, state: InTurn<A>, seed: number, ply: number): Steps<number[]> {
  const { planes, simulations = 0 } = own;
  const network = networkOf(own.network!);
  if (planes) return () => gridLogits(network.layers, planes, state);
  const seen = look(network, state);
  const judged = search(own.search!, { simulations, leastVisits: 0 }, varies(own, ply), network, state, seen, draw(seed, ply));
  return andThen(judged, ({ logits }) => () => leaned(logits, own.leaning, seen, ply));
}

function thinkerOf(tier: TierName, board: Board): Thinker | undefined {
  const own = THINKERS.filter((known) => known.name === tier);
  const found = own.find((known) => String(known.board) === String(board));
  if (own.length && !found && !TIERS.some((known) => known.name === tier)) {
    throw new RangeError(`${tier} has no board ${board}: it has ${own.map((known) => known.board)}`);
  }
  return found;
}

/** The number that stands for a move in Ladderproof's files. */
export function actionNumber(action: Action): number {
  if (Number.isInteger(action)) return action as number;
  let [low, high] = [0x811c9dc5, 0x050c5d1f];
  for (const part of encodeURIComponent(actionText(action)).match(/%..|./g) ?? []) {
    const byte = part.length > 1 ? parseInt(part.slice(1), 16) : part.charCodeAt(0);
    low = Math.imul(low ^ byte, 0x01000193) >>> 0;
    high = Math.imul(high ^ byte ^ (low >>> 16), 0x01000193) >>> 0;
  }
  return 2 ** 52 + (high >>> 12) * 2 ** 32 + low;
}

function actionText(action: Action): string {
  return typeof action === "string" ? action : JSON.stringify(action);
}

function needed<T>(method: T | undefined, name: string): T {
  if (method === undefined) throw new RangeError(`this tier needs the state's ${name}()`);
  return method;
}
