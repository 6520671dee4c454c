// Legal moves without ai.enumerate. `ladderproof.args` gives the candidates, and each is tried on a copy of the state.
import { isPlainObject, NotPlainData, plainCopyOf, sameData } from "./data.mjs";
import { GameError, oneOf } from "./errors.mjs";

const MOST_CANDIDATES = 20_000;
/** With this many candidates, it pays to sift out the refused ones together. */
const MANY_CANDIDATES = 40;
const ARGS_EXAMPLE = "{ pass: [], take: [[1, 2, 3]], play: ({ G, playerID }) => [[...G.hands[playerID].keys()]] }";

/** What comes of a candidate. One that is `NONSENSE` leaves NaN in `G`, or adds undefined to a list. */
export const [THROWS, REFUSED, IDLE, NONSENSE, LEGAL] = ["throws", "refused", "idle", "nonsense", "legal"];

/** Return the names of the moves that `player` has where the game stands at `ctx`. */
export const movesOffered = ({ rules }, ctx, player) =>
  rules.moveNames.filter((name) => rules.flow.getMove(ctx, name, player));

/** Return how many arguments the move of this name declares, where the game stands at `ctx`. */
export function argumentCount({ rules, takesOneContext }, ctx, name, player) {
  const move = rules.flow.getMove(ctx, name, player);
  return Math.max((move.move ?? move).length - (takesOneContext ? 1 : 2), 0);
}

/** Return the options that `args` proposes for the player of `seen`, which is `{ G, ctx, plugins, playerID }`. */
export function candidatesFor(args, seen, library) {
  const { ctx, playerID } = seen;
  const byName = typeof args === "function" ? args(seen) : args;
  if (!isPlainObject(byName)) throw badArgs("ladderproof.args", byName);
  const offered = movesOffered(library, ctx, playerID);
  const { moveNames, flow } = library.rules;
  const candidates = [];
  for (const [name, given] of Object.entries(byName)) {
    const isEvent = !moveNames.includes(name);
    if (isEvent && !flow.eventNames.includes(name)) {
      throw new GameError(`ladderproof.args names ${name}, and the game's moves are ${oneOf(moveNames)}`, "args");
    }
    const lists = isEvent || offered.includes(name) ? (typeof given === "function" ? given(seen) : given) : null;
    for (const own of lists ? combinations(lists, name) : []) {
      candidates.push(isEvent ? { event: name, args: own } : { move: name, args: own });
    }
  }
  // A move that takes no arguments needs no entry.
  const isImplied = (name) => byName === args && !(name in byName) && !argumentCount(library, ctx, name, playerID);
  return [...candidates, ...offered.filter(isImplied).map((move) => ({ move, args: [] }))];
}

/** Return every way to take one value from each list. A list may be a function of the earlier arguments. */
export function combinations(lists, name) {
  if (!Array.isArray(lists)) throw badArgs(`ladderproof.args.${name}`, lists);
  let found = [[]];
  for (const list of lists) {
    const longer = [];
    for (const earlier of found) {
      const values = typeof list === "function" ? list(...earlier) : list;
      if (typeof values !== "object" || !values?.[Symbol.iterator]) throw badArgs(`ladderproof.args.${name}`, lists);
      for (const value of values) {
        if (longer.push([...earlier, value]) <= MOST_CANDIDATES) continue;
        const problem = `ladderproof.args.${name} makes over ${MOST_CANDIDATES.toLocaleString("en")} candidates`;
        throw new GameError(`${problem}: let a list be a function of the arguments before it, to narrow it`, "args");
      }
    }
    found = longer;
  }
  return found;
}

function badArgs(what, given) {
  const problem = `${what} is ${JSON.stringify(given)?.slice(0, 200)}`;
  return new GameError(`${problem}: give each move one list for each argument, as in  ${ARGS_EXAMPLE}`, "args");
}

/** Trials of one player's candidates in one snapshot. */
export class Trials {
  #snapshot;
  #player;
  #quickPath;
  /** This is a copy of `G` that no trial has changed so far, or null. */
  #spare = null;
  /** Whether each candidate must also pass the library's reducer. */
  #needsReducer;
  /** This is the first `error` that a candidate threw, and its `option`. */
  firstThrow = null;

  constructor(snapshot, player, quickPath) {
    [this.#snapshot, this.#player, this.#quickPath] = [snapshot, player, quickPath];
    this.#needsReducer = !quickPath.isOpen;
  }

  /** Return the candidates that the game accepts and that change something. */
  legalAmong(candidates) {
    const unsifted = this.#sifted(candidates);
    const verdicts = unsifted.map((option) => this.verdictOn(option));
    const judged = (verdict) => unsifted.filter((_, index) => verdicts[index] === verdict);
    // Where others are active too, a player who has no move is waiting. Otherwise the game has to go on.
    if (verdicts.includes(LEGAL) || this.#snapshot.activePlayers.length > 1) return judged(LEGAL);
    return verdicts.includes(NONSENSE) ? judged(NONSENSE) : judged(IDLE).slice(0, 1);
  }

  /** Return the candidates, less any that can quickly be shown to be refused. */
  #sifted(candidates) {
    const { state, constructor: Snapshot } = this.#snapshot;
    if (candidates.length < MANY_CANDIDATES || this.#needsReducer || Snapshot.library.ownPlugins.length)
      return candidates;
    try {
      return this.#quickPath.withoutRefused(state, this.#player, candidates);
    } catch (error) {
      if (error instanceof NotPlainData) return candidates;
      throw error;
    }
  }

  verdictOn(option) {
    try {
      if (!option.move) return this.#ofWholeMove(option);
      const quick = this.#needsReducer ? null : this.#onPlainCopy(option);
      if (quick) return quick;
      if (this.#needsReducer && !this.#snapshot.tryAfter(this.#player, option)) return REFUSED;
      return this.#ofMoveAlone(option, this.#quickPath.moveAlone(this.#snapshot.state, this.#player, option));
    } catch (error) {
      if (error instanceof GameError) throw error;
      this.firstThrow ??= { error, option };
      return THROWS;
    }
  }

  /** Return the verdict from a plain copy of `G`, or null if the move throws there, as one that calls on Immer would. */
  #onPlainCopy(option) {
    const { state } = this.#snapshot;
    let [copy, moved] = [this.#spare, null];
    this.#spare = null;
    try {
      moved = this.#quickPath.moveAlone(state, this.#player, option, (copy ??= plainCopyOf(state.G)));
    } catch (error) {
      this.#needsReducer = error instanceof NotPlainData;
      return null;
    }
    const inPlace = changeBetween(state.G, copy);
    if (inPlace === IDLE) this.#spare = copy;
    return this.#ofMoveAlone(option, moved, moved?.G === copy ? inPlace : undefined);
  }

  /** Return the verdict on what `QuickPath.moveAlone` gave, given any `knownChange` of its `G`. */
  #ofMoveAlone(option, moved, knownChange) {
    if (!moved) return REFUSED;
    const change = this.#beyondIgnored(knownChange ?? changeBetween(this.#snapshot.state.G, moved.G), moved.G);
    if (change !== IDLE) return option.args.length ? change : LEGAL;
    // A pass may only use up the turn. So may a click on a full square, which the interface would never send.
    return moved.hasOtherEffects || !option.args.length ? this.#ofWholeMove(option) : IDLE;
  }

  #ofWholeMove(option) {
    const after = this.#snapshot.tryAfter(this.#player, option);
    if (!after) return REFUSED;
    return sameData(after.standing(), this.#snapshot.standing()) ? IDLE : LEGAL;
  }

  /** Return `change`, the verdict on a move that leaves this `G`, or `IDLE` if it touches only what is ignored. */
  #beyondIgnored(change, G) {
    const { withoutIgnored, ignoresAny } = this.#snapshot.constructor;
    if (change === IDLE || !ignoresAny) return change;
    return changeBetween(withoutIgnored({ G: this.#snapshot.state.G }), withoutIgnored({ G }));
  }
}

/** Return `IDLE` if two values hold the same, and otherwise `NONSENSE` or `LEGAL`. */
function changeBetween(before, after) {
  if (before === after) return IDLE;
  if (typeof after !== "object" || after === null) {
    return !Number.isNaN(after) ? LEGAL : Number.isNaN(before) ? IDLE : NONSENSE;
  }
  if (typeof before !== "object" || before === null) return LEGAL;
  let change = IDLE;
  if (Array.isArray(after)) {
    if (after.length !== before.length) change = LEGAL;
    for (let index = 0; index < after.length; index++) {
      if (index >= before.length && after[index] === undefined) return NONSENSE;
      const part = after[index] === before[index] ? IDLE : changeBetween(before[index], after[index]);
      if (part === NONSENSE) return part;
      if (part === LEGAL) change = part;
    }
    return change;
  }
  let spareKeys = 0;
  for (const key in after) {
    const part = after[key] === before[key] ? IDLE : changeBetween(before[key], after[key]);
    if (part === NONSENSE) return part;
    if (part === LEGAL) change = part;
    spareKeys--;
  }
  for (const _ in before) spareKeys++;
  return spareKeys > 0 ? LEGAL : change;
}
