
// ---- Reading and playing your state, one seat at a time. ----

/** A copy's numbers from this index on guess the seats' choices, and are apart from its luck's. */
const GUESS_STREAM = 2 ** 22;
/** A seed's numbers from this index on begin the streams of Math.random(), one for each step of a game. */
const DICE_STREAM = 2 ** 23;

/** Return what `action` gives while Math.random() draws from one `step` of `seed`, as it does in Ladderproof's host. */
function rolling<T>(seed: number, step: number, action: () => T): T {
  const { random } = Math;
  let rolls = 0;
  Math.random = () => draw(draw(seed, DICE_STREAM + step), rolls++) / 2 ** 53;
  try {
    return action();
  } finally {
    Math.random = random;
  }
}

/**
 * Your state, `rules`, as one in which a single seat is always to move. Seats that choose at once are asked in rising
 * order, and `rules` hears nothing until it is given all their moves. Only copies and replays hold such moves.
 */
class InTurn<A extends Action> {
  readonly rules: AnyState<A>;
  readonly seating: Seating;
  /** This is null once the game is over. */
  mover: number | null = null;
  /** So many seats choose before the one that `turnTo` made the mover, and each of them takes a ply. */
  choosersBefore = 0;
  /** These seats now choose at once, in rising order. It is null in an ordinary turn. */
  private choosers: number[] | null = null;
  private chosen: { [seat: number]: A };
  /** A copy or a replay takes its luck from this seed, with a step for each move that `rules` is given. */
  private readonly seed: number;
  private steps = 0;

  constructor(rules: AnyState<A>, seating: Seating, seed = 0, chosen: { [seat: number]: A } = {}) {
    this.seed = seed;
    this.rules = rules;
    this.seating = seating;
    this.chosen = chosen;
    this.findMover();
  }

  /** What `method` is told after its `usual` number of arguments: the mover's seat, in a round or if it needs one. */
  seatFor(method: Function, usual: number): number | undefined {
    const needsSeat = method.length > usual && (this.seating.simultaneous || this.rules.legalActions.length > 0);
    return this.choosers || needsSeat ? (this.mover ?? undefined) : undefined;
  }

  /** Make `seat` the mover. */
  turnTo(seat: number | undefined): void {
    const movers = this.choosers ?? (this.mover === null ? [] : [this.mover]);
    if (!movers.length) throw new RangeError("the game is over: there is no legal action");
    if (seat === undefined && movers.length > 1) {
      throw new RangeError(`seats ${movers.join(", ")} choose at once: give the seat after the ply`);
    }
    this.mover = seat ?? movers[0]!;
    if (!movers.includes(this.mover)) {
      throw new RangeError(`seat ${JSON.stringify(seat)} is not to move: toMove() gives ${movers.join(", ")}`);
    }
    this.choosersBefore = movers.indexOf(this.mover);
  }

  /** Make the mover's move, or hold it back if other seats have yet to choose. */
  play(action: A): void {
    const method = needed(this.rules.play, "play");
    const play = (move: unknown) => rolling(this.seed, ++this.steps, () => method.call(this.rules, move));
    if (!this.choosers) play(action);
    else {
      this.chosen[this.mover!] = action;
      if (this.choosers.every((seat) => seat in this.chosen)) {
        play(this.chosen);
        this.chosen = {};
      }
    }
    this.findMover();
  }

  /** A search copy. It has no held move, but a guess for every seat that chooses along with the mover. */
  copy(seed: number): InTurn<A> {
    const { rules } = this;
    const twin = rules.searchCopy
      ? rolling(seed, 0, () => rules.searchCopy!(seed, this.seatFor(rules.searchCopy!, 1)))
      : (deepCopy(rules, new Map()) as AnyState<A>);
    const guesses: { [seat: number]: A } = {};
    for (const seat of this.choosers ?? []) {
      if (seat === this.mover) continue;
      const legal = Array.from(twin.legalActions(seat));
      guesses[seat] = legal[draw(seed, GUESS_STREAM + seat) % legal.length]!;
    }
    return new InTurn(twin, this.seating, seed, guesses);
  }

  private findMover(): void {
    const given = this.rules.toMove() ?? null;
    if (typeof given !== "object" || given === null) {
      this.choosers = null;
      this.mover = given === null ? null : checkedSeat(this.seating, given, "toMove");
      return;
    }
    this.choosers = Array.from(given, (seat) => checkedSeat(this.seating, seat, "toMove")).sort((a, b) => a - b);
    this.mover = this.choosers.find((seat) => !(seat in this.chosen)) ?? null;
  }
}

function legalOf<A extends Action>(state: InTurn<A>): A[] {
  return Array.from(state.rules.legalActions(state.seatFor(state.rules.legalActions, 0)));
}

function featuresOf<A extends Action>(state: InTurn<A>): number[][] {
  if (!FEATURES.length) return legalOf(state).map(() => []);
  const method = needed(state.rules.actionFeatures, "actionFeatures");
  return method.call(state.rules, state.seatFor(method, 0)).map((row) => Array.from(row, Number));
}

function nameOf<A extends Action>(state: InTurn<A>, action: A): string {
  const method = needed(state.rules.actionName, "actionName");
  return method.call(state.rules, action, state.seatFor(method, 1));
}

function markOf<A extends Action>(state: InTurn<A>, action: A): unknown {
  const method = needed(state.rules.actionMark, "actionMark");
  return method.call(state.rules, action, state.seatFor(method, 1));
}

/** What the seat to move sees. */
function viewOf<A extends Action>({ rules, mover }: InTurn<A>): unknown {
  return rules.observation?.(mover!) ?? rules.grid?.() ?? null;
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
