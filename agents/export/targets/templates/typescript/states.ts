
// ---- Any tier, on your own state. Give it the very rules that were measured. ----

/** A move: a whole number, or else anything whose text tells it from the others. */
export type Action = number | string | object;

/** Which tiers must never or always play a move: all of them, or some by name. */
export type ActionMark = string | null | undefined | { readonly [tier: string]: string | null | undefined };

/** One game in progress. A tier that neither searches nor notices calls neither `play` nor `searchCopy`. */
export interface GameState<A extends Action = Action> {
  /** 0 or 1, or null once the game is over. */
  toMove(): number | null | undefined;
  legalActions(): Iterable<A> | readonly A[];
  observation?(seat: number): unknown;
  grid?(): readonly (readonly number[])[];
  actionFeatures?(): readonly ArrayLike<number | boolean>[];
  actionName?(action: A): string;
  actionMark?(action: A): ActionMark | ReadonlyMap<string, string | null | undefined>;
  scores?(): ArrayLike<number>;
  play?(action: A): unknown;
  winner?(): number | null | undefined;
  /** A copy in which all that the seat to move can't know is drawn anew from `seed`. */
  searchCopy?(seed: number): GameState<A>;
}

/** A tier on a board where it is no table. */
interface Thinker {
  readonly name: TierName;
  readonly board: Board;
  readonly seat?: number;
  readonly variety?: number;
  readonly manner?: Manner;
  readonly playouts?: number;
  readonly network?: string;
  readonly temperature?: number;
  readonly simulations?: number;
  readonly search?: SearchStyle;
  readonly planes?: readonly number[];
}

/** The move of any tier. `seed` is this player's for the game, and `ply` counts all moves so far. */
export function chooseAction<A extends Action>(
  tier: TierName,
  board: Board,
  state: GameState<A>,
  seed: number,
  ply: number,
): A {
  const action = decidedAction(tier, board, state, seed, ply);
  const [legal, own] = [legalOf(state), thinkerOf(tier, seated(tier, board, state.toMove()))];
  if (!own || legal.length > 1) tellUnknown(tier, own, state, legal);
  return action;
}

function decidedAction<A extends Action>(tier: TierName, board: Board, state: GameState<A>, seed: number, ply: number): A {
  const listed = seated(tier, board, state.toMove());
  const [legal, own] = [legalOf(state), thinkerOf(tier, listed)];
  if (!legal.length) throw new RangeError("there is no legal action");
  const [manner, scorer] = [mannerOf(tier, listed), scorerOf<A>(tier, listed)];
  if (manner) return manneredAction(manner, scorer, state, seed, ply);
  if (!own) return legal[tableIndex(tier, board, featuresOf(state), seed, ply, state.toMove()!)]!;
  if (legal.length === 1) return legal[0]!;
  if (own.playouts) return legal[playOut(own, state, draw(seed, ply), ply)]!;
  return legal[scorer.pickIndex(scorer.scores(state, seed, ply), seed, ply)]!;
}

/** How one player scores each legal action with an integer, and picks from some of those scores. */
interface Scorer<A extends Action> {
  scores(state: GameState<A>, seed: number, ply: number): bigint[];
  /** Scores without search, for whichever seat is to move. */
  scoresAtAGlance(state: GameState<A>, ply: number): bigint[];
  pickIndex(scores: bigint[], seed: number, ply: number): number;
}

/** `listed` is the board as `seated` gives it. */
function scorerOf<A extends Action>(tier: TierName, listed: Board): Scorer<A> {
  const own = thinkerOf(tier, listed);
  if (!own) {
    const weighed = (state: GameState<A>, ply: number) => {
      const [rows, count] = [featuresOf(state), legalOf(state).length];
      if (rows.length !== count) throw new RangeError(`actionFeatures() gave ${rows.length} rows, not ${count}`);
      return exactScores(tier, listed, rows, ply);
    };
    return {
      scores: (state, _, ply) => weighed(state, ply),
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
    scores: (state, seed, ply) => logitsOf(own, state, seed, ply).map(BigInt),
    scoresAtAGlance: (state, ply) => logitsOf({ ...own, simulations: 0 }, state, 0, ply).map(BigInt),
    pickIndex: (logits, seed, ply) => {
      const scores = logits.map((logit) => logit * BigInt(1e6));
      return pick(levelled(scores, own, ply, 2 * 4096e6), BigInt(own.temperature! * 4096), draw(seed, ply));
    },
  };
}

/** A network tier's logit for each legal action, in parts of 4096. */
export function networkScores<A extends Action>(
  tier: TierName,
  board: Board,
  state: GameState<A>,
  seed: number,
  ply: number,
): number[] {
  const own = thinkerOf(tier, seated(tier, board, state.toMove()));
  if (!own?.network) throw new RangeError(`${tier} is no network on board ${board}`);
  return logitsOf(own, state, seed, ply);
}

function logitsOf<A extends Action>(own: Thinker, state: GameState<A>, seed: number, ply: number): number[] {
  const network = networkOf(own.network!);
  if (own.planes) return gridLogits(network.layers, own.planes, state);
  if (!own.simulations) return run(network, look(network, state)).logits;
  return search(own.search!, own.simulations, varies(own, ply), network, state, draw(seed, ply));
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

function legalOf<A extends Action>(state: GameState<A>): A[] {
  return Array.from(state.legalActions());
}

function featuresOf<A extends Action>(state: GameState<A>): number[][] {
  if (!FEATURES.length) return legalOf(state).map(() => []);
  const rows = needed(state.actionFeatures, "actionFeatures").call(state);
  return rows.map((row) => Array.from(row, Number));
}

function viewOf<A extends Action>(state: GameState<A>, seat: number): unknown {
  return state.observation?.(seat) ?? state.grid?.() ?? null;
}

function leadOf<A extends Action>(state: GameState<A>): number {
  const scores = state.scores?.();
  return scores ? scores[0]! - scores[1]! : 0;
}

function copyOf<A extends Action>(state: GameState<A>, seed: number): GameState<A> {
  return state.searchCopy ? state.searchCopy(seed) : (deepCopy(state, new Map()) as GameState<A>);
}

/** What stands in for a missing `searchCopy`, here as in Ladderproof's host. */
function deepCopy(value: any, made: Map<unknown, unknown>): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (made.has(value)) return made.get(value);
  const isBlock = ArrayBuffer.isView(value);
  const isFilled = Array.isArray(value) || value instanceof Map || value instanceof Set;
  const kind = Object.getPrototypeOf(value);
  const twin = isBlock ? kind.slice.call(value) : isFilled ? new kind.constructor() : Object.create(kind);
  made.set(value, twin);
  if (value instanceof Map) value.forEach((item, key) => twin.set(deepCopy(key, made), deepCopy(item, made)));
  else if (value instanceof Set) value.forEach((item) => twin.add(deepCopy(item, made)));
  else if (!isBlock) for (const key of Object.keys(value)) twin[key] = deepCopy(value[key], made);
  return twin;
}
