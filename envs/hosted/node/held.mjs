// One game in progress, in which a single seat is always to move.
//
// Where the rules' `toMove` lists seats, they choose at once, in a *round*. We ask them in rising order and hold their
// choices back, and the rules hear nothing until they are given them all. So nothing that the state shows can depend
// on a pending choice. envs/user/in_turn.py does the same for rules in Python.
import { rolling } from "./chance.mjs";
import { guessedChoice } from "./draw.mjs";
import { call, Refusal } from "./guard.mjs";
import { storedData, withPartOf } from "./stored.mjs";
import { deepCopy, plain, wireAction } from "./values.mjs";

/** These methods answer for the mover, and may take their seat after so many usual arguments. */
const USUAL_ARGUMENTS = { legalActions: 0, actionFeatures: 0, actionName: 1, actionMark: 1, searchCopy: 1 };

const invoke = (state, name, argument, seat) => call(name, state[name], state, argument, seat);

const takersOfArguments = new WeakMap();

/** Return whether a method takes any argument. Its `length` does not count one that has a default. */
function takesArguments(method) {
  if (typeof method !== "function") return false;
  if (!takersOfArguments.has(method)) {
    takersOfArguments.set(method, method.length > 0 || /^[^(]*\(\s*[^\s)]|\barguments\b/.test(String(method)));
  }
  return takersOfArguments.get(method);
}

/** Return whether a state's methods are written so that its seats can choose at once. */
export const mayListSeats = (state) => takesArguments(state?.legalActions);

/** Return a new array of the items of a list, a set or a generator, or else the answer itself. */
function listed(given, method) {
  if (Array.isArray(given)) return given.slice(); // The rules may change their own as they play.
  return typeof given === "object" && given?.[Symbol.iterator] ? call(method, Array.from, Array, given) : given;
}

/** Return an answer of `toMove` in rising order, or null unless it lists some of so many `seats`, each once. */
function asChoosers(answer, seats) {
  if (!Array.isArray(answer) || !answer.length || new Set(answer).size < answer.length) return null;
  return answer.every((seat) => Number.isInteger(seat) && seat >= 0 && seat < seats)
    ? answer.sort((a, b) => a - b)
    : null;
}

/** A state, its pending choices, and what it has answered since its last move. */
export class Held {
  /** `listable` is the number of seats that `toMove` may list, which is 0 if they never choose at once. */
  constructor(state, listable, seed, legal = null) {
    this.state = state;
    /** Math.random() draws from this seed, with a stream for making the state and one for each change after that. */
    this.seed = seed;
    this.changes = 0;
    this.listable = listable;
    this.known = legal;
    this.mover = undefined;
    /** These seats choose at once, or it is null. It is known once the `mover` is. */
    this.choosers = null;
    /** This has the pending choices by seat, or is null if there are none. */
    this.chosen = null;
  }

  /** Return a new game of `game`, which has so many `seats`. */
  static start(game, seats, seed) {
    const state = rolling(seed, 0, () => call("newState", game.newState, game, seed));
    return new Held(state, mayListSeats(state) ? seats : 0, seed);
  }

  /** The next seat that has yet to choose, or else the rules' own answer, for Python to check. */
  get seat() {
    if (this.mover === undefined) {
      const given = listed(invoke(this.state, "toMove"), "toMove") ?? null;
      this.choosers = asChoosers(given, this.listable);
      this.mover = this.choosers ? this.choosers.find((seat) => !this.chosen || !(seat in this.chosen)) : given;
    }
    return this.mover;
  }

  /** False at the end, and for a list of seats that could not be put in turn. */
  get hasMover() {
    return typeof this.seat !== "object";
  }

  get isRound() {
    return this.listable > 0 && this.hasMover && this.choosers !== null;
  }

  get legal() {
    return (this.known ??= listed(this.forMover("legalActions"), "legalActions"));
  }

  /** Call a method that answers for the mover, with their seat if it needs one or seats choose at once. */
  forMover(name, argument) {
    const { state } = this;
    if (!this.listable) return invoke(state, name, argument);
    const usual = USUAL_ARGUMENTS[name];
    if (!this.isRound && state[name].length <= usual) return invoke(state, name, argument);
    if (usual) return invoke(state, name, argument, this.seat);
    if (!takesArguments(state[name])) throw new Refusal(`toMove() lists seats, so write ${name}(seat)`, name);
    return invoke(state, name, this.seat);
  }

  legalOf(seat) {
    return listed(invoke(this.state, "legalActions", seat), "legalActions");
  }

  /** Make the mover's move, or hold it back if other seats have yet to choose. */
  play(index) {
    if (!(index < this.legal?.length)) {
      throw new Refusal("a copy of the game, or a replay of it, has other legal actions", "legalActions");
    }
    if (this.isRound) {
      const chosen = { ...this.chosen, [this.seat]: this.known[index] };
      this.chosen = this.choosers.every((seat) => seat in chosen) ? null : chosen;
      if (!this.chosen) this.change(() => invoke(this.state, "play", chosen));
    } else {
      this.change(() => invoke(this.state, "play", this.known[index]));
    }
    this.known = null;
    this.mover = undefined;
  }

  /** Run `action`, which changes the state, with dice of its own. */
  change(action) {
    rolling(this.seed, ++this.changes, action);
  }

  give(seat, piece) {
    this.change(() => call("give", () => this.state.give(seat, piece)));
    this.known = null;
    this.mover = undefined;
  }

  /** Return a search copy, which holds no real pending choice, and a guess at every other chooser's. */
  copy(seed) {
    const { state, known } = this;
    const twin = state.searchCopy
      ? rolling(seed, 0, () => this.forMover("searchCopy", seed))
      : call("copy", deepCopy, null, state);
    if (twin === state || typeof twin?.toMove !== "function") {
      throw new Refusal("searchCopy() gave no new state: return one, and leave this one alone", "searchCopy");
    }
    // An action that is an object may belong to the original.
    const areShareable = known?.every?.((action) => typeof action !== "object");
    const copy = new Held(twin, this.listable, seed, areShareable ? known : null);
    for (const seat of this.isRound ? this.choosers.filter((each) => each !== this.seat) : []) {
      const legal = copy.legalOf(seat);
      if (!legal?.length) {
        const problem = `legalActions() is empty for seat ${seat}, which toMove() lists`;
        throw new Refusal(`${problem}: leave it out, or add a pass action`, "legalActions");
      }
      copy.chosen = { ...copy.chosen, [seat]: guessedChoice(legal, seed, seat) };
    }
    return copy;
  }

  /** Return an exact copy, with the same pending choices, that holds the donor's part at `path`. */
  graft(donor, path) {
    const mixture = new Held(
      call("copy", () => withPartOf(this.state, donor.state, path)),
      this.listable,
      this.seed,
    );
    mixture.changes = this.changes;
    for (const [seat, action] of Object.entries(this.chosen ?? {})) {
      const own = mixture.legalOf(Number(seat)).find((each) => wireAction(each) === wireAction(action));
      mixture.chosen = { ...mixture.chosen, [seat]: own ?? deepCopy(action) };
    }
    return mixture;
  }

  /** Return the state's answer to one method. A senseless one is handed on, for Python to report. */
  answer(name, seat) {
    switch (name) {
      case "toMove":
        return this.seat;
      case "pendingChoices":
        return this.listable ? Object.keys(this.chosen ?? {}).length : invoke(this.state, name);
      case "storedData":
        return call(name, storedData, null, this.state);
      case "actionName":
        return this.legal.map((action) => String(this.forMover(name, action)));
      case "actionMark":
        return this.legal.map((action) => plain(this.forMover(name, action), name));
      case "winner":
        return this.seat === null ? plain(listed(invoke(this.state, name), name), name) : null;
      case "legalActions":
        if (!this.hasMover) return null;
        this.known = null;
        return Array.isArray(this.legal) && !this.known.every(Number.isInteger)
          ? this.known.map(wireAction)
          : this.known;
      default:
        return plain(invoke(this.state, name, seat), name);
    }
  }
}
