// Whose move it is, and what each of the players who choose at once may know.
//
// Where several players are active and have moves, we ask one until they have finished, and then the next.
// Each later one plays as if they had been asked first.
import { isPlainObject, sameData } from "./data.mjs";
import { GameError } from "./errors.mjs";
import { textOf } from "./options.mjs";

/** After this many moves by one player, while another waits for a first, we take the wait to be endless. */
const LONGEST_WAIT = 1000;
/** The most moves that we try out for a player, to see whether they finish before the turn does. */
const LONGEST_TRIAL = 30;
/** How often a pending choice is made anew for a copy, before we give up on finding one that fits. */
const REDRAW_ATTEMPTS = 4;

const listerOf = (snapshot) => snapshot.constructor.lister;

/** A game as it really stands, with the player to be asked (null at the end). It never changes. */
export class Position {
  /** `rounds` has a `Round` for each player who has yet to finish choosing, and from whom a choice is kept. */
  constructor(real, mover, rounds = []) {
    this.real = real;
    this.mover = mover;
    this.rounds = rounds;
  }

  /** Return a position in which no choice is pending. */
  static at(real) {
    return new Position(real, firstMover(real));
  }

  roundOf(player) {
    return this.rounds.find(({ later }) => later === player);
  }

  /** The choices that the mover must not see, if there are any. */
  get round() {
    return this.roundOf(this.mover);
  }

  /** Whether the mover must not see what other players have just chosen. */
  get isBlind() {
    return this.round !== undefined;
  }

  /** The game as it would stand without any choice that the mover must not see. */
  get known() {
    return this.round?.blind ?? this.real;
  }

  /** The mover's moves and events, by their text. */
  options() {
    if (this.mover === null) return new Map();
    const options = this.known.options(this.mover);
    if (!options.size) throw this.known.stuckError(this.mover);
    return options;
  }

  optionFor(action) {
    const option = this.options().get(action);
    if (!option) throw new GameError(`${listerOf(this.real)} does not list ${action} here`, "enumerate");
    return option;
  }

  /**
   * What `reader` makes of the player's view. If the author's own code hides a pending choice from it, we add
   * nothing.
   */
  read(player, reader) {
    const mustHide = this.isBlind && player === this.mover && !this.round.isHiddenFrom(reader);
    return reader((mustHide ? this.round.blind : this.real).seenBy(player));
  }

  /**
   * Return the position after `option`. If the pending choice has ruled it out, the mover sees that choice and must
   * choose again.
   */
  after(option) {
    const { real, mover } = this;
    if (!this.isBlind) return this.following(mover, real.after(mover, option), option);
    const next = real.tryAfter(mover, option);
    if (!next) return new Position(real, mover, this.roundsBesides(mover));
    if (!real.options(mover).has(textOf(option))) {
      const problem = `${listerOf(real)} stops listing ${textOf(option)} for player ${mover} once another active player has chosen`;
      const fix =
        "If they choose at once, don't let it read the other's choice. If the quicker one gets it, return INVALID_MOVE to the slower";
      throw new GameError(`${problem}, yet the move still works. ${fix}`, "enumerate");
    }
    return this.following(mover, next, option);
  }

  roundsBesides(player) {
    return this.rounds.filter(({ later }) => later !== player);
  }

  /**
   * Return the position after a move of `player` that led to `next`. In a client we don't know another player's
   * `option`, and they may be out of turn.
   */
  following(player, next, option) {
    const { real, mover } = this;
    const waiting = real.activePlayers.filter((other) => other !== player && leavesToChoose(other, real, next, player));
    const rounds = waiting.map((other) =>
      (this.roundOf(other) ?? new Round(other, real)).withChoice(player, real, next),
    );
    const rest = option && this.roundOf(player)?.afterReply(real, next, option);
    if (rest) return new Position(next, player, [...rounds, rest]);
    if (!rounds.length) return Position.at(next);
    const goesOn = mover === player ? next.canMove(player) : waiting.includes(mover);
    return new Position(next, goesOn ? mover : waiting[0], rounds);
  }

  /** A copy with new dice, and with all that the mover can't see drawn anew from `seed`. */
  redrawn(seed) {
    const { real, mover, round, rounds } = this;
    if (mover === null) return new Position(real.withDice(seed), null);
    if (!round) return new Position(real.redrawn(mover, seed), mover, rounds);
    const blind = round.redrawnBeforeChoice(round.blind, `${seed} before`);
    // An author's redraw that expects the choice to have been made may leave an earlier player with no move.
    const chosen = round.chosenAnew(blind, real, seed) ?? round.chosenAnew(round.blind, real, seed);
    // Failing both, the earlier players simply have yet to choose.
    return chosen
      ? new Position(chosen.redrawn(mover, seed), mover, rounds).withKnown(blind)
      : new Position(blind, mover);
  }

  /** Return a copy in which every player from whom a choice is kept knows the game as `snapshot`. */
  withKnown(snapshot) {
    const rounds = this.rounds.map((round) => round.withBlind(snapshot));
    return new Position(this.real, this.mover, rounds);
  }

  /** Return a copy with other stored data. The later players see it too, except where a pending choice is kept. */
  withData(data) {
    const { real, mover } = this;
    const rounds = this.rounds.map((round) =>
      round.withBlind(round.blind.withData(round.outsideChoices(data, real, round.blind))),
    );
    return new Position(real.withData(data), mover, rounds);
  }

  /** Return a copy in which `data` takes the place of what the mover knows, and the pending choices stay. */
  withKnownData(data) {
    const { real, mover, round } = this;
    if (!round) return this.withData(data);
    return new Position(real.withData(round.outsideChoices(data, real, real)), mover, this.rounds).withKnown(
      round.blind.withData(data),
    );
  }
}

/** The moves of other players that the `later` player must not see, because all choose at once. It never changes. */
class Round {
  /**
   * `blind` is the game with the later player's moves so far, and none of the earlier ones'.
   * `choices` has each of those earlier moves: its `player`, and the snapshots `before` and `after` it.
   * `plies` counts all moves from the first choice on.
   */
  constructor(later, blind, choices = [], plies = 0, hiddenFrom = new Map()) {
    Object.assign(this, { later, blind, choices, plies, hiddenFrom });
  }

  withBlind(blind, plies = this.plies) {
    return new Round(this.later, blind, this.choices, plies, this.hiddenFrom);
  }

  withChoice(player, before, after) {
    if (this.movesOf(player) === LONGEST_WAIT) {
      const problem = `player ${player} has moved ${LONGEST_WAIT} times in one turn, while player ${this.later}, who is active too, waits`;
      throw new GameError(
        `${problem}: let ${listerOf(before)} list nothing for a playerID who has finished, or give activePlayers a maxMoves`,
        "enumerate",
      );
    }
    return new Round(this.later, this.blind, [...this.choices, { player, before, after }], this.plies + 1);
  }

  movesOf(player) {
    return this.choices.filter((choice) => choice.player === player).length;
  }

  /**
   * The rest of the round after a move of the later player, or null if they would now have finished had they
   * gone first.
   */
  afterReply(before, after, option) {
    const { later } = this;
    if (!after.inSameTurnAs(before) || !after.canMove(later)) return null;
    if (after.activePlayers.some((other) => other !== later && after.canMove(other) && !before.canMove(other)))
      return null;
    const blind = this.blind.withDiceOf(before).tryAfter(later, option);
    if (!blind?.inSameTurnAs(before) || !blind.canMove(later)) return null;
    // They must see the card that they really drew, and not the one that they would have drawn by going first.
    const data = withoutPending(after.data(), this.blind.data(), [before.data()], blind.data());
    return this.withBlind(blind.withData(data), this.plies + 1);
  }

  /** Where each move of an earlier `player` leads from `before`, of those that leave the later one to choose. */
  outcomesFrom(before, player) {
    const outcomes = [...before.options(player).values()].map((option) => before.tryAfter(player, option));
    return outcomes.filter((after) => after && leavesToChoose(this.later, before, after, player));
  }

  /** Return `data`, with the snapshot `standIn`'s value at each place that a pending choice could touch in `real`. */
  outsideChoices(data, real, standIn) {
    const outcomes = this.choices.flatMap(({ before, player }) => this.outcomesFrom(before, player));
    const withChoice = [real, ...outcomes].map((each) => each.data());
    return withoutPending(data, this.blind.data(), withChoice, standIn.data());
  }

  /** Whether `reader` makes the same of the later player's view whatever the earlier ones chose, rolled or held. */
  isHiddenFrom(reader) {
    const isHidden = ({ player, before, after }) => {
      const sight = (snapshot) => [reader(snapshot.seenBy(this.later)), snapshot.canMove(player)];
      const real = sight(after);
      const looksReal = (start) => this.outcomesFrom(start, player).every((outcome) => sameData(sight(outcome), real));
      return looksReal(before) && [1, 2].every((seed) => looksReal(this.redrawnBeforeChoice(before, seed)));
    };
    if (!this.hiddenFrom.has(reader)) this.hiddenFrom.set(reader, this.choices.every(isHidden));
    return this.hiddenFrom.get(reader);
  }

  /**
   * An author's redraw may count on the earlier players having chosen. Its faults show when it is called after
   * their choices.
   */
  redrawnBeforeChoice(snapshot, seed) {
    try {
      return snapshot.redrawn(this.later, seed);
    } catch {
      return snapshot.withDice(seed);
    }
  }

  /**
   * Return `start` after random moves of the earlier players, or null if none leave the later one to choose as they
   * do in `real`.
   */
  chosenAnew(start, real, seed) {
    const random = start.constructor.dice(`choice ${seed}`);
    const randomMove = (before, player) => {
      for (const option of random.Shuffle([...before.options(player).values()])) {
        const after = before.tryAfter(player, option);
        if (after && leavesToChoose(this.later, before, after, player)) return after;
      }
      return null;
    };
    const randomMoves = (snapshot, player) => {
      // In a client, a person may be in the middle of their moves.
      const mostMoves = real.canMove(player) ? this.movesOf(player) : LONGEST_WAIT;
      for (let moves = 0; moves < mostMoves && snapshot?.canMove(player); moves++)
        snapshot = randomMove(snapshot, player);
      return snapshot;
    };
    const earlierPlayers = [...new Set(this.choices.map(({ player }) => player))];
    for (let attempt = 0; attempt < REDRAW_ATTEMPTS; attempt++) {
      const snapshot = earlierPlayers.reduce(randomMoves, start.withDice(`${seed} attempt ${attempt}`));
      if (snapshot) return snapshot;
    }
    return null;
  }
}

/**
 * The player whose turn it is goes first, if they have a move. Players who are all asked in any case go in
 * seat order.
 */
function firstMover(snapshot) {
  const active = snapshot.activePlayers;
  if (active.length < 2) return active[0] ?? null;
  const { currentPlayer } = snapshot.state.ctx;
  if (!snapshot.canMove(currentPlayer)) {
    return (
      active.find((player) => snapshot.canMove(player)) ?? (active.includes(currentPlayer) ? currentPlayer : active[0])
    );
  }
  const goesBefore = (player) => player < currentPlayer && bothAreAsked(snapshot, currentPlayer, player);
  return active.find(goesBefore) ?? currentPlayer;
}

/** Whether two players share a stage in which either can finish, and leave the other still to choose. */
function bothAreAsked(start, one, other) {
  const finishesBefore = (player, waiting) => {
    let before = start;
    for (let moves = 0; moves < LONGEST_TRIAL && before.canMove(player); moves++) {
      const [option] = before.options(player).values();
      const after = before.tryAfter(player, option);
      if (!after || !leavesToChoose(waiting, before, after, player)) return false;
      before = after;
    }
    return !before.canMove(player);
  };
  if (start.stageOf(one) !== start.stageOf(other) || !start.canMove(other)) return false;
  return finishesBefore(one, other) && finishesBefore(other, one);
}

/** Whether the `other` player had a choice to make before this move of `player`, and still has it. */
function leavesToChoose(other, before, after, player) {
  if (!after.inSameTurnAs(before) || after.stageOf(other) !== before.stageOf(other)) return false;
  if (!before.canMove(other) || !after.canMove(other)) return false;
  // One who could only resign or chat, and can now block, is answering the move and has to see it.
  const kindsBefore = before.kindsOfMove(other);
  const isNew = (kind) => !kindsBefore.includes(kind);
  return !(after.kindsOfMove(other).some(isNew) && before.kindsOfMove(player).some(isNew));
}

/** Whether another may have moved in this turn while `player` was active too, as far as one state of a store can tell. */
export function mayHoldChoiceFrom({ ctx, _stateID, _undo: undo }, player) {
  if (!ctx.activePlayers || _stateID === 0) return false;
  // The undo stack, where there is one, has each state of this turn and in later versions the player who led to it.
  const wasActiveWith = (other, entry) =>
    other !== player && [other, player].every((id) => id in (entry.ctx.activePlayers ?? {}));
  if (undo?.length && undo.slice(1).every((entry) => entry.playerID))
    return undo.slice(1).some((entry, k) => wasActiveWith(entry.playerID, undo[k]));
  // boardgame.io counts the moves of all who were made active together, and starts again when one changes stage.
  return Object.entries(ctx._activePlayersNumMoves ?? {}).some(
    ([other, moves]) => other !== player && (moves > 0 || ctx.activePlayers[other] !== ctx.activePlayers[player]),
  );
}

/**
 * `data`, with `standIn`'s value at each place that a pending choice touches.
 * Those are the places where any of `withChoice` differs from `withoutChoice`.
 */
function withoutPending(data, withoutChoice, withChoice, standIn) {
  if (withChoice.every((each) => sameData(each, withoutChoice))) return data;
  const all = [data, withoutChoice, standIn, ...withChoice];
  const part = (key) =>
    withoutPending(
      data[key],
      withoutChoice[key],
      withChoice.map((each) => each[key]),
      standIn[key],
    );
  if (all.every((each) => Array.isArray(each) && each.length === standIn.length))
    return standIn.map((_, index) => part(index));
  if (!all.every(isPlainObject)) return standIn;
  const entries = Object.keys({ ...standIn, ...data }).map((key) => [key, part(key)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
