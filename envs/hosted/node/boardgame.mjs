// A boardgame.io game (0.49 or 0.50) as Ladderproof's rules. Its host uses this file, and so can your client:
//
//   import * as internal from "boardgame.io/internal";
//   const bot = new (adapt(MyGame, internal))().join(client, "1");
//   const choose = (state, ply) => chooseAction("elite", "default", state, seed, ply);
//   client.subscribe(() => setTimeout(() => bot.move(choose)));
//
// It is one file, with no imports, so that it can be copied into a project. From the top:
//   adapt      the game's class, and what random games show about the game
//   State      Ladderproof's interface to one game in progress
//   Position   whose move it is, and what the later of two players who choose at once may know
//   Snapshot   one state of boardgame.io's, and every call into the library and the game
//   Bot        one seat in a boardgame.io client

const PLAYERS = ["0", "1"];
const opponentOf = (player) => (player === "0" ? "1" : "0");
const JOIN_THE_CLIENT = 'call join(client, "1") before the first move, and play through its move()';
const MAY_HOLD_A_CHOICE = `both players were active, so this state may hold a choice that the bot must not see: ${JOIN_THE_CLIENT}`;

/** A fault of the game's, in boardgame.io's words. `method` names the game's function to look at. */
class GameError extends Error {
  constructor(message, method) {
    super(message);
    Object.assign(this, { method, isRefusal: true });
  }
}

// ---- The game's class ----

/** How many moves of random games are looked at, to learn something about a game. */
const SAMPLED_MOVES = 120;
/**
 * Players who may both be active may choose at once late in a game. We then look at whole games, up to these
 * limits.
 */
const [SAMPLED_WHOLE_GAMES, MOST_SAMPLED_MOVES] = [4, 1500];

/** The class that plays `game`. `internal` is the module "boardgame.io/internal". */
export function adapt(game, internal, name) {
  if (typeof game.ai?.enumerate !== "function") {
    throw new GameError("the game has no ai.enumerate: add  ai: { enumerate: (G, ctx, playerID) => [{ move, args }] }");
  }
  if (game.minPlayers > 2 || game.maxPlayers < 2) {
    const limit = game.minPlayers > 2 ? "minPlayers" : "maxPlayers";
    throw new GameError(
      `its ${limit} is ${game[limit]}, and Ladderproof plays games for two: if two can play it, set ${limit} to 2`,
    );
  }
  const own = game.ladderproof ?? {};
  const Snapshot = snapshotClass(game, internal);
  const State = stateClass(own, Snapshot.hasSecrets);

  return class Rules {
    static name = game.name ?? name;
    static boards = own.boards;
    static features = own.features;
    static tunables = own.tunables;
    static luckInPlainView = own.luckInPlainView;
    static inPlainView = own.inPlainView;
    static partlyShown = own.partlyShown;
    /** These two traits are the author's. Each board's game adds what its random games show. */
    static hiddenInformation = Snapshot.hasSecrets || own.hiddenInformation;
    static showsEverything = !Snapshot.hasPlayerView && !own.observation;

    #findings = new Map();

    /** The `setupData` of the game's `setup` is the board, or if it has tunables, those and `board`. */
    constructor(board, numbers = own.tunables && defaultNumbers(own.tunables)) {
      this.setupData = numbers ? { board, ...numbers } : board;
      const objection = (count) => game.validateSetupData?.(this.setupData, count);
      if (objection(2) && [1, 3, 4, 5, 6, 7, 8].some((count) => !objection(count))) {
        const text = `its validateSetupData refuses two players (${objection(2)}), and Ladderproof plays games for two`;
        throw new GameError(text, "validateSetupData");
      }
    }

    /**
     * True if a view hides something, or one player may have to choose without knowing the other's choice.
     * Otherwise it is what the author declared, if anything, since an `observation` may hide more than we can tell.
     */
    get hiddenInformation() {
      return Rules.hiddenInformation || this.#everHappens(hasPendingChoice) || own.hiddenInformation;
    }

    /** Whether a seat sees all of `G`, without the author having chosen what it sees. */
    get showsEverything() {
      return Rules.showsEverything || (!own.observation && !this.#everHappens(viewHidesPartOfG));
    }

    newState(seed) {
      return new State(Position.at(Snapshot.start(seed, this.setupData)), this);
    }

    /** One seat in a boardgame.io client. Call it before the first move, so that it can follow the game. */
    join(client, playerID = client.playerID) {
      if (!PLAYERS.includes(String(playerID)))
        throw new GameError(`the bot's playerID must be "0" or "1", not ${playerID}`);
      return new Bot(client, String(playerID), Snapshot, (position) => this.#stateOf(position));
    }

    /** Return a state made from the one in boardgame.io's store. Refuse one whose history would be needed. */
    at(state) {
      const snapshot = Snapshot.of(state);
      if (snapshot.isView && (snapshot.activePlayers.length > 1 || state.isActive === false)) {
        throw new GameError(`this state is one player's view, and may not be the mover's: ${JOIN_THE_CLIENT}`);
      }
      const position = Position.at(snapshot);
      if (!snapshot.isView && position.mover !== null && mayHaveChosen(state, opponentOf(position.mover))) {
        throw new GameError(MAY_HOLD_A_CHOICE);
      }
      return this.#stateOf(position);
    }

    /** A server's client has only its own view, which is not enough for every game. */
    #stateOf(position) {
      if (!position.real.isView) return new State(position);
      if (this.#everHappens(viewShowsPendingChoice)) {
        const problem =
          "the server sends each player the choice that the other has just made, before they have made their own";
        throw new GameError(`${problem}: hide it in playerView`);
      }
      const state = new State(position);
      if (own.redraw && this.#everHappens(redrawNeedsSecrets)) {
        state.searchCopy = () => {
          const problem =
            "this tier searches, and ladderproof.redraw needs secrets that a server never sends to a client";
          throw new GameError(
            `${problem}: let redraw rebuild them from the player's view alone, or play a tier that does not search`,
          );
        };
      }
      return state;
    }

    /** Whether `test` holds for any position of some random games. The answer is the same on every run. */
    #everHappens(test) {
      if (!this.#findings.has(test)) this.#findings.set(test, this.#sample(test));
      return this.#findings.get(test);
    }

    #sample(test) {
      const random = Snapshot.dice("sample");
      const start = (seed) => Position.at(Snapshot.start(seed, this.setupData));
      let hasStages = [game, ...Object.values(game.phases ?? {})].some(({ turn }) => turn?.activePlayers);
      let [moves, games] = [0, 0];
      const goesOn = () =>
        moves < SAMPLED_MOVES || (hasStages && games < SAMPLED_WHOLE_GAMES && moves < MOST_SAMPLED_MOVES);
      try {
        for (let position = start(games); goesOn(); moves++) {
          if (position.mover === null) {
            position = start(++games);
            continue;
          }
          if (test(position)) return true;
          hasStages ||= position.real.activePlayers.length > 1;
          const options = [...position.options().values()];
          position = position.after(options[random.Die(options.length) - 1]);
        }
      } catch {
        // Real play meets the same fault, and can say which moves led to it.
      }
      return false;
    }
  };
}

const hasPendingChoice = (position) => position.isBlind;

const viewHidesPartOfG = ({ real }) => PLAYERS.some((player) => !sameData(real.seenBy(player).G, real.state.G));

const viewShowsPendingChoice = (position) => position.isBlind && !position.round.isHiddenFrom(wholeView);

function redrawNeedsSecrets({ real, mover }) {
  try {
    return !sameData(real.asSentTo(mover).redrawn(mover, 0).data(), real.redrawn(mover, 0).data());
  } catch {
    return true;
  }
}

// ---- Ladderproof's interface ----

const wholeView = (seen) => seen;

/** The class of the game's states. It has the optional methods that `own`, the game's `ladderproof` key, allows. */
function stateClass(own, hasSecrets) {
  function observationOf(seen) {
    if (own.observation) return own.observation(seen);
    const { G, ctx, plugins, playerID } = seen;
    const observation = { G, phase: ctx.phase, stage: ctx.activePlayers?.[playerID], moves: ctx.numMoves };
    return Object.keys(plugins).length ? { ...observation, plugins } : observation;
  }

  class State {
    /** `rules` is the game that dealt this state, unless the state is a client's. */
    constructor(position, rules) {
      Object.assign(this, { position, rules });
    }

    /** boardgame.io's own state, secrets included. */
    get state() {
      return this.position.real.state;
    }

    toMove() {
      const { mover } = this.position;
      return mover === null ? null : Number(mover);
    }

    /** Return the legal actions, each as text such as `clickCell(4)`. */
    legalActions() {
      return [...this.position.options().keys()];
    }

    /** The `move` or `event`, and its `args`, that a legal action stands for. */
    moveOf(action) {
      return this.position.options().get(action);
    }

    play(action) {
      this.position = this.position.after(this.position.optionFor(action));
      if (this.position.isBlind && this.rules && !this.rules.hiddenInformation) {
        const problem = "both players choose at once here, which a sample of random games did not show";
        throw new GameError(`${problem}: give the game  ladderproof: { hiddenInformation: true }`);
      }
    }

    winner() {
      const { ctx } = this.state;
      if (ctx.gameover === undefined) return null;
      return own.winner ? declaredWinner(own.winner(this.position.real.whole())) : winnerOf(ctx.gameover);
    }

    /** What that seat may know: `{ G, ctx, plugins, playerID }`, as a client of the player has them. */
    view(seat) {
      return this.position.read(String(seat), wholeView);
    }

    observation(seat) {
      return this.position.read(String(seat), observationOf);
    }

    render(seat) {
      const seen = seat == null ? this.position.real.whole() : this.view(seat);
      if (own.render) return own.render(seen);
      return JSON.stringify(Object.keys(seen.plugins).length ? { G: seen.G, plugins: seen.plugins } : seen.G);
    }

    /** A copy of the game's own data, secrets included: `G`, and each of its plugins' data by name. */
    storedData() {
      return copyOf(this.position.real.data());
    }

    /** A new state that holds this data instead, with the same `ctx` and the same dice. */
    withStoredData(data) {
      return new State(this.position.withData(copyOf(data)), this.rules);
    }
  }

  const extend = (wanted, methods) => wanted && Object.assign(State.prototype, methods);
  extend(own.scores, {
    /** A pending choice counts only once it has been answered, since its points would give it away. */
    scores() {
      return own.scores(this.position.known.whole());
    },
  });
  extend(own.actionFeatures, {
    actionFeatures() {
      const seen = this.view(this.toMove());
      return [...this.position.options().values()].map((option) => own.actionFeatures(seen, option));
    },
  });
  // Marks are asked for one action at a time, and a view may be slow to make.
  const moverViews = new WeakMap();
  extend(own.actionMark, {
    actionMark(action) {
      const { position } = this;
      if (!moverViews.has(position)) moverViews.set(position, this.view(this.toMove()));
      return own.actionMark(moverViews.get(position), position.optionFor(action)) ?? null;
    },
  });
  // We can redraw dice and pending choices. Only the author knows how to redraw what a view hides.
  extend(!hasSecrets || own.redraw, {
    searchCopy(seed) {
      return new State(this.position.redrawn(seed), this.rules);
    },
  });
  return State;
}

/** The winning seat, or null for a draw, from `ctx.gameover`. An ending that says neither is refused. */
function winnerOf(gameover) {
  const winner = String(gameover?.winner ?? gameover);
  if (PLAYERS.includes(winner)) {
    if (gameover.draw !== true) return Number(winner);
  } else if (gameover?.draw === true) {
    return null;
  } else if (gameover?.winner === null && gameover.draw === undefined && gameover.loser == null) {
    return null;
  }
  const ending =
    gameover === true
      ? "no result, as events.endGame() or an endIf that returns true leaves it"
      : JSON.stringify(gameover);
  const fix = "end it with { winner: playerID } or { draw: true }";
  const otherFix = "add  ladderproof: { winner: ({ G, ctx }) => playerID }, with null for a draw";
  throw new GameError(`the game ended with ${ending}, so we can't tell who won: ${fix}, or ${otherFix}`, "endIf");
}

/** Return the winning seat, or null, from what `ladderproof.winner` gave: a player's id, a list of ids, or null. */
function declaredWinner(given) {
  const winners = given === null ? [] : [given].flat().map(String);
  if (!winners.every((id) => PLAYERS.includes(id))) {
    throw new GameError(
      `ladderproof.winner gave ${JSON.stringify(given)}: return "0" or "1", or null for a draw`,
      "winner",
    );
  }
  return winners.length === 1 ? Number(winners[0]) : null;
}

// ---- Whose move it is, and choices made at once ----
//
// Where both players are active and have moves, we ask one until they have finished, and then the other.
// The later one plays as if they had been asked first.

/** After this many moves by one player, while the other waits for a first, we take the wait to be endless. */
const LONGEST_WAIT = 1000;
/** The most moves that we try out for a player, to see whether they finish before the turn does. */
const LONGEST_TRIAL = 30;
/** How often a pending choice is made anew for a copy, before we give up on finding one that fits. */
const REDRAW_ATTEMPTS = 4;

/**
 * A game as it really stands, with the player to be asked (null at the end), and any `Round` under way. It
 * never changes.
 */
class Position {
  constructor(real, mover, round = null) {
    Object.assign(this, { real, mover, round });
  }

  /** Return a position in which no choice is pending. */
  static at(real) {
    return new Position(real, firstMover(real));
  }

  /** Whether the mover must not see what the other player has just chosen. */
  get isBlind() {
    return this.round !== null && this.round.later === this.mover;
  }

  /** The game as it would stand without any choice that the mover must not see. */
  get known() {
    return this.isBlind ? this.round.blind : this.real;
  }

  /** The mover's moves and events, by their text. */
  options() {
    if (this.mover === null) return new Map();
    const options = this.known.options(this.mover);
    if (!options.size) {
      const fix = 'list a move, or { event: "endTurn" }, or end the game in endIf';
      throw new GameError(
        `ai.enumerate lists nothing for player ${this.mover}, though the game is not over: ${fix}`,
        "enumerate",
      );
    }
    return options;
  }

  optionFor(action) {
    const option = this.options().get(action);
    if (!option) throw new GameError(`ai.enumerate does not list ${action} here`, "enumerate");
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
    if (!next) return new Position(real, mover);
    if (!real.options(mover).has(textOf(option))) {
      const problem = `ai.enumerate stops listing ${textOf(option)} for player ${mover} once the other active player has chosen`;
      const fix =
        "If they choose at once, don't let it read the other's choice. If the quicker one gets it, return INVALID_MOVE to the slower";
      throw new GameError(`${problem}, yet the move still works. ${fix}`, "enumerate");
    }
    return this.following(mover, next, option);
  }

  /**
   * Return the position after a move of `player` that led to `next`. In a client we don't know the person's
   * `option`, and they may be out of turn.
   */
  following(player, next, option) {
    const { real, round } = this;
    if (round?.later === player && option) {
      const rest = round.afterReply(real, next, option);
      return rest ? new Position(next, player, rest) : Position.at(next);
    }
    if (!leavesOtherToChoose(real, next, player)) return Position.at(next);
    const other = opponentOf(player);
    const longer = (round?.later === other ? round : new Round(other, real)).withChoice(real, next);
    return new Position(next, this.mover === player && next.canMove(player) ? player : other, longer);
  }

  /** A copy with new dice, and with all that the mover can't see drawn anew from `seed`. */
  redrawn(seed) {
    const { real, mover, round } = this;
    if (mover === null) return new Position(real.withDice(seed), null);
    if (!this.isBlind) return new Position(real.redrawn(mover, seed), mover, round);
    const blind = round.redrawnBeforeChoice(round.blind, `${seed} before`);
    // An author's redraw that expects the choice to have been made may leave the earlier player with no move.
    const chosen = round.chosenAnew(blind, real, seed) ?? round.chosenAnew(round.blind, real, seed);
    // Failing both, the earlier player simply has yet to choose.
    return chosen
      ? new Position(chosen.redrawn(mover, seed), mover, round.withBlind(blind))
      : new Position(blind, mover);
  }

  /** Return a copy with other stored data. The later player sees it too, except where a pending choice is kept. */
  withData(data) {
    const { real, mover, round } = this;
    if (!round) return new Position(real.withData(data), mover);
    const outcomes = round.choices.flatMap(({ before }) => round.outcomesFrom(before));
    const known = round.blind.data();
    const blind = round.blind.withData(
      withoutPending(
        data,
        known,
        [real, ...outcomes].map((each) => each.data()),
        known,
      ),
    );
    return new Position(real.withData(data), mover, round.withBlind(blind));
  }
}

/** The moves of one player that the `later` player must not see, because both choose at once. It never changes. */
class Round {
  /**
   * `blind` is the game with the later player's moves so far, and none of the earlier one's.
   * `choices` has the snapshots `before` and `after` each move of the earlier player.
   */
  constructor(later, blind, choices = [], hiddenFrom = new Map()) {
    Object.assign(this, { later, earlier: opponentOf(later), blind, choices, hiddenFrom });
  }

  withBlind(blind) {
    return new Round(this.later, blind, this.choices, this.hiddenFrom);
  }

  withChoice(before, after) {
    if (this.choices.length === LONGEST_WAIT) {
      const problem = `player ${this.earlier} has moved ${LONGEST_WAIT} times in one turn, while player ${this.later}, who is active too, waits`;
      throw new GameError(
        `${problem}: let ai.enumerate list nothing for a playerID who has finished, or give activePlayers a maxMoves`,
        "enumerate",
      );
    }
    return new Round(this.later, this.blind, [...this.choices, { before, after }]);
  }

  /**
   * The rest of the round after a move of the later player, or null if they would now have finished had they
   * gone first.
   */
  afterReply(before, after, option) {
    const { later, earlier } = this;
    if (!after.inSameTurnAs(before) || !after.canMove(later) || (after.canMove(earlier) && !before.canMove(earlier)))
      return null;
    const blind = this.blind.withDiceOf(before).tryAfter(later, option);
    if (!blind?.inSameTurnAs(before) || !blind.canMove(later)) return null;
    // They must see the card that they really drew, and not the one that they would have drawn by going first.
    return this.withBlind(
      blind.withData(withoutPending(after.data(), this.blind.data(), [before.data()], blind.data())),
    );
  }

  /** Where each move of the earlier player leads from `before`, of those that leave the later one to choose. */
  outcomesFrom(before) {
    const outcomes = [...before.options(this.earlier).values()].map((option) => before.tryAfter(this.earlier, option));
    return outcomes.filter((after) => after && leavesOtherToChoose(before, after, this.earlier));
  }

  /** Whether `reader` makes the same of the later player's view whatever the earlier one chose, rolled or held. */
  isHiddenFrom(reader) {
    const sight = (snapshot) => [reader(snapshot.seenBy(this.later)), snapshot.canMove(this.earlier)];
    const isHidden = ({ before, after }) => {
      const real = sight(after);
      const looksReal = (start) => this.outcomesFrom(start).every((outcome) => sameData(sight(outcome), real));
      return looksReal(before) && [1, 2].every((seed) => looksReal(this.redrawnBeforeChoice(before, seed)));
    };
    if (!this.hiddenFrom.has(reader)) this.hiddenFrom.set(reader, this.choices.every(isHidden));
    return this.hiddenFrom.get(reader);
  }

  /**
   * An author's redraw may count on the earlier player having chosen. Its faults show when it is called after
   * the choice.
   */
  redrawnBeforeChoice(snapshot, seed) {
    try {
      return snapshot.redrawn(this.later, seed);
    } catch {
      return snapshot.withDice(seed);
    }
  }

  /**
   * Return `start` after random moves of the earlier player, or null if none leave the later one to choose as they
   * do in `real`.
   */
  chosenAnew(start, real, seed) {
    const { earlier } = this;
    // In a client, a person may be in the middle of their moves.
    const mostMoves = real.canMove(earlier) ? this.choices.length : LONGEST_WAIT;
    const random = start.constructor.dice(`choice ${seed}`);
    const randomMove = (before) => {
      for (const option of random.Shuffle([...before.options(earlier).values()])) {
        const after = before.tryAfter(earlier, option);
        if (after && leavesOtherToChoose(before, after, earlier)) return after;
      }
      return null;
    };
    for (let attempt = 0; attempt < REDRAW_ATTEMPTS; attempt++) {
      let snapshot = start.withDice(`${seed} attempt ${attempt}`);
      for (let moves = 0; moves < mostMoves && snapshot?.canMove(earlier); moves++) snapshot = randomMove(snapshot);
      if (snapshot) return snapshot;
    }
    return null;
  }
}

/**
 * The player whose turn it is goes first, if they have a move. Players who are both asked in any case go in
 * seat order.
 */
function firstMover(snapshot) {
  const active = snapshot.activePlayers;
  if (active.length < 2) return active[0] ?? null;
  const { currentPlayer } = snapshot.state.ctx;
  const other = opponentOf(currentPlayer);
  if (!snapshot.canMove(currentPlayer)) return snapshot.canMove(other) ? other : currentPlayer;
  return currentPlayer === "1" && bothAreAsked(snapshot) ? "0" : currentPlayer;
}

/** Whether the players share a stage in which either can finish, and leave the other still to choose. */
function bothAreAsked(start) {
  const finishesFirst = (player) => {
    let before = start;
    for (let moves = 0; moves < LONGEST_TRIAL && before.canMove(player); moves++) {
      const [option] = before.options(player).values();
      const after = before.tryAfter(player, option);
      if (!after || !leavesOtherToChoose(before, after, player)) return false;
      before = after;
    }
    return !before.canMove(player);
  };
  return start.stageOf("0") === start.stageOf("1") && start.canMove("0") && finishesFirst("1") && finishesFirst("0");
}

/** Whether the other player had a choice to make before this move of `player`, and still has it. */
function leavesOtherToChoose(before, after, player) {
  const other = opponentOf(player);
  if (!after.inSameTurnAs(before) || after.stageOf(other) !== before.stageOf(other)) return false;
  if (!before.canMove(other) || !after.canMove(other)) return false;
  // One who could only resign or chat, and can now block, is answering the move and has to see it.
  const kindsBefore = before.kindsOfMove(other);
  const isNew = (kind) => !kindsBefore.includes(kind);
  return !(after.kindsOfMove(other).some(isNew) && before.kindsOfMove(player).some(isNew));
}

/** Whether `player` may have moved in this turn while both were active, as far as one state of a store can tell. */
function mayHaveChosen({ ctx, _stateID, _undo: undo }, player) {
  if (!ctx.activePlayers || _stateID === 0) return false;
  const bothActive = (entry) => PLAYERS.every((id) => id in (entry.ctx.activePlayers ?? {}));
  // The undo stack, where there is one, has each state of this turn and the player whose move led to it.
  if (undo?.length) return undo.slice(1).some((entry, k) => entry.playerID === player && bothActive(undo[k]));
  // boardgame.io counts the moves of all who were made active together, and starts again when one changes stage.
  const moves = ctx._activePlayersNumMoves?.[player];
  return moves !== undefined && (moves > 0 || ctx.activePlayers[player] !== ctx.activePlayers[opponentOf(player)]);
}

// ---- boardgame.io itself ----

/** The class of the game's snapshots. Neither the game nor a snapshot is ever changed. */
function snapshotClass(game, internal) {
  const { CreateGameReducer, InitializeGame, ProcessGameConfig } = internal;
  const ownPlugins = (game.plugins ?? []).filter((plugin) => !isAnimationPlugin(plugin));
  const rules = ProcessGameConfig({
    ...game,
    // boardgame.io writes into these, and a client shares them.
    turn: copyOf(game.turn),
    phases: copyOf(game.phases),
    plugins: game.plugins?.map((plugin) => (ownPlugins.includes(plugin) ? plugin : withoutAnimations(plugin))),
    // Undo would keep every earlier position.
    disableUndo: true,
  });
  const reducer = CreateGameReducer({ game: rules });
  const diceGame = ProcessGameConfig({});

  const viewOfG = takesOneContext(internal)
    ? (seen) => rules.playerView(seen)
    : (seen) => rules.playerView(seen.G, seen.ctx, seen.playerID);
  const hasPlayerView = mayHide(viewOfG);
  const hidingPlugins = ownPlugins.filter((plugin) => plugin.playerView && mayHide((seen) => plugin.playerView(seen)));

  return class Snapshot {
    static hasPlayerView = hasPlayerView;
    static hasSecrets = hasPlayerView || hidingPlugins.length > 0;

    /** `isView` says that a server has already taken out of `state` what one player must not see. */
    constructor(state, isView = false) {
      Object.assign(this, { state, isView, listed: {} });
    }

    static start(seed, setupData) {
      return new Snapshot(
        InitializeGame({ game: { ...rules, seed: String(seed) }, numPlayers: 2, setupData: copyOf(setupData) }),
      );
    }

    /** A copy of a state that belongs to a client or a server. */
    static of({ G, ctx, plugins, _stateID }) {
      if (ctx.numPlayers !== 2)
        throw new GameError(`this match has ${ctx.numPlayers} players, and the tiers play games for two`);
      // A server sends the dice to nobody.
      const isView = Snapshot.hasSecrets && !plugins.random?.data;
      return new Snapshot(copyOf({ G, ctx, plugins, _stateID, _undo: [], _redo: [] }), isView);
    }

    /** Return boardgame.io's `random`, for use outside a move. */
    static dice(seed) {
      let dice;
      const setup = ({ random }) => {
        dice = random;
        return {};
      };
      InitializeGame({ game: { ...diceGame, seed, setup } });
      return dice;
    }

    /** The players whom boardgame.io would let move. */
    get activePlayers() {
      const { gameover, activePlayers, currentPlayer } = this.state.ctx;
      const active = gameover !== undefined ? [] : activePlayers ? Object.keys(activePlayers) : [String(currentPlayer)];
      const stranger = active.find((player) => !PLAYERS.includes(player));
      if (stranger === undefined) return active;
      throw new GameError(
        `the game asks player ${stranger} to move, and Ladderproof plays games for two, whose ids are "0" and "1"`,
      );
    }

    /** Return the player's stage: null if active in none, and undefined if `ctx.activePlayers` does not name them. */
    stageOf(player) {
      return this.state.ctx.activePlayers?.[player];
    }

    inSameTurnAs(other) {
      return this.state.ctx.turn === other.state.ctx.turn && this.state.ctx.phase === other.state.ctx.phase;
    }

    /** What `ai.enumerate` lists for the player, by its text. */
    options(player) {
      try {
        return (this.listed[player] ??= optionsIn(game.ai.enumerate(this.state.G, this.state.ctx, player)));
      } catch (error) {
        if (!this.isView) throw error;
        const problem = `ai.enumerate failed on a player's view of G, which is all that a multiplayer client holds (${error})`;
        throw new GameError(`${problem}: let it read only what playerView keeps. Or under Local(), ${JOIN_THE_CLIENT}`);
      }
    }

    canMove(player) {
      return this.activePlayers.includes(player) && this.options(player).size > 0;
    }

    /** The names of the player's moves and events. */
    kindsOfMove(player) {
      return [...new Set(Array.from(this.options(player).values(), ({ move, event }) => move ?? event))];
    }

    after(player, option) {
      const next = this.reduced(player, option);
      const { type, payload } = next.transients?.error ?? {};
      if (!type) return new Snapshot(next);
      const reason = payload?.message ? `${type}, ${payload.message.split("\n")[0]}` : type;
      const text = `boardgame.io refused ${textOf(option)} from player ${player} (${reason}): let ai.enumerate list only legal moves`;
      throw new GameError(text, "enumerate");
    }

    /** Return the snapshot after a move that may well be refused, or else null, with nothing written to the console. */
    tryAfter(player, option) {
      const { error } = console;
      console.error = () => {};
      try {
        const next = this.reduced(player, option);
        return next.transients?.error ? null : new Snapshot(next);
      } finally {
        console.error = error;
      }
    }

    /**
     * boardgame.io copies what a move changes in `G`, but changes `ctx`, plugins' data and class instances in
     * place.
     */
    reduced(player, option) {
      const state = { ...this.state, ctx: copyOf(this.state.ctx), plugins: copyOf(this.state.plugins) };
      const instances = instancesIn({ G: state.G, plugins: state.plugins });
      const next = reducer(state, reduxAction(player, option));
      const changed = instances.find(({ instance, text }) => contentsOf(instance) !== text);
      if (changed) {
        const problem = `${changed.path} is an instance of ${changed.instance.constructor?.name}, which ${textOf(option)} changed in place`;
        const fix =
          "keep plain objects and arrays there, as boardgame.io itself needs in order to undo, save or send a state";
        throw new GameError(`${problem}: ${fix}`, option.move);
      }
      if (next.G instanceof Promise)
        throw new GameError(`the move ${option.move} is async: a move must finish at once`, option.move);
      return next;
    }

    /** `{ G, ctx, plugins }` with every secret. `plugins` has the data of each of the game's own plugins, by name. */
    whole() {
      const { G, ctx, plugins } = this.state;
      const stored = ownPlugins.filter(({ name }) => plugins[name]?.data !== undefined);
      return { G, ctx, plugins: Object.fromEntries(stored.map(({ name }) => [name, plugins[name].data])) };
    }

    /** Return `{ G, ctx, plugins }` as a server would send it to the player, and their `playerID`. */
    seenBy(playerID) {
      const { G, ctx, plugins } = this.whole();
      if (this.isView) return { G, ctx, plugins, playerID };
      for (const plugin of hidingPlugins.filter(({ name }) => name in plugins)) {
        const data = plugin.playerView({ G, ctx, game: rules, data: copyOf(plugins[plugin.name]), playerID });
        if (data === undefined) delete plugins[plugin.name];
        else plugins[plugin.name] = data;
      }
      return { G: viewOfG({ G, ctx, playerID }), ctx, plugins, playerID };
    }

    /** What a server's client holds. */
    asSentTo(player) {
      const { G, plugins } = this.seenBy(player);
      const withheld = Object.fromEntries(hidingPlugins.map(({ name }) => [name, undefined]));
      return new Snapshot(this.withData({ G, plugins: { ...withheld, ...plugins } }).state, true);
    }

    /** The game's own data, which is all of `whole` but `ctx`. */
    data() {
      const { G, plugins } = this.whole();
      return { G, plugins };
    }

    withData({ G, plugins = {} }) {
      const replaced = Object.fromEntries(Object.entries(plugins).map(([name, data]) => [name, { data }]));
      return new Snapshot({ ...this.state, G, plugins: { ...this.state.plugins, ...replaced } });
    }

    withDice(seed) {
      return this.withData({ G: this.state.G, plugins: { random: { seed: String(seed) } } });
    }

    withDiceOf(other) {
      return this.withData({ G: this.state.G, plugins: { random: other.state.plugins.random.data } });
    }

    /**
     * Return a copy with new dice, and whatever the author's `redraw` draws anew for the player. Like a move, that may
     * change `G` or return one.
     */
    redrawn(playerID, seed) {
      if (!game.ladderproof?.redraw) return this.withDice(seed);
      const { G, ctx, plugins } = structuredClone(this.whole());
      const returned = game.ladderproof.redraw({ G, ctx, plugins, playerID, random: Snapshot.dice(`redraw ${seed}`) });
      return this.withData({ G: returned ?? G, plugins }).withDice(seed);
    }
  };
}

/** Whether this boardgame.io gives a game's functions `({ G, ctx })`, as 0.50 does, and not `(G, ctx)`. */
export function takesOneContext(internal) {
  const G = {};
  return internal.ProcessGameConfig({}).playerView({ G }) === G;
}

/**
 * Return false for a view that hands its data back unread. boardgame.io writes such a view into a
 * game that has none as soon as a client is made, and its PluginPlayer has one by default.
 */
function mayHide(view) {
  const { proxy: unreadable, revoke } = Proxy.revocable({}, {});
  revoke();
  try {
    return PLAYERS.some(
      (playerID) =>
        view({ G: unreadable, data: unreadable, ctx: unreadable, game: unreadable, playerID }) !== unreadable,
    );
  } catch {
    return true;
  }
}

/** bgio-effects, whose data only tells a client what to animate, under ids from Math.random(). */
const isAnimationPlugin = (plugin) =>
  plugin.name === "effects" && plugin.api?.length === 0 && "timeline" in plugin.api();

/** Return the effects plugin in a form whose effects moves can still call, but which keeps nothing of them. */
const withoutAnimations = (plugin) => ({ ...plugin, setup: () => ({}), flush: () => ({}) });

/** What `ai.enumerate` gave, as a map from each one's text to its `move` or `event` and its `args`. */
function optionsIn(listed = []) {
  const options = Array.isArray(listed) && listed.map(optionOf);
  if (!options || options.some(({ move, event }) => typeof (move ?? event) !== "string")) {
    const fix = 'return a list such as [{ move: "take", args: [2] }, { event: "endTurn" }]';
    throw new GameError(`ai.enumerate gave ${JSON.stringify(listed)?.slice(0, 200)}: ${fix}`, "enumerate");
  }
  return new Map(options.map((option) => [textOf(option), option]));
}

/** boardgame.io's bots also take Redux actions. */
function optionOf(listed) {
  const { type, payload } = listed ?? {};
  const { move, event, args } = payload
    ? { [type === "GAME_EVENT" ? "event" : "move"]: payload.type, args: payload.args }
    : (listed ?? {});
  return { move, event, args: args ?? [] };
}

const textOf = ({ move, event, args }) => `${move ?? event}(${JSON.stringify([].concat(args)).slice(1, -1)})`;

function reduxAction(playerID, { move, event, args }, credentials) {
  return { type: move ? "MAKE_MOVE" : "GAME_EVENT", payload: { type: move ?? event, args, playerID, credentials } };
}

// ---- A seat in a client ----

/** A bot follows every move of the game, so that it knows which of the person's choices it must not see. */
class Bot {
  #client;
  #player;
  #Snapshot;
  #stateOf;
  #latest = null;
  /** The position at the latest snapshot. It is null for a view, and where we may have missed a pending choice. */
  #position = null;
  /** The option that we have sent since the latest snapshot. */
  #sent = null;

  constructor(client, player, Snapshot, stateOf) {
    [this.#client, this.#player, this.#Snapshot, this.#stateOf] = [client, player, Snapshot, stateOf];
    if (client.multiplayer && client.playerID !== player) {
      throw new GameError(
        `in a multiplayer game the bot needs a client of its own: make one with playerID: "${player}"`,
      );
    }
    if (!client.multiplayer) this.#followOwnStore();
    else if (client.transport.master) this.#followLocalMaster(client.transport.master);
    else this.#followServer();
  }

  /**
   * Make one move if it is the bot's turn, and say whether it did.
   * `choose(state, ply)` returns one of the state's legal actions. `ply` counts the moves of both players so far.
   */
  move(choose) {
    const position = this.#positionIfAsked();
    if (!position) return false;
    const action = choose(this.#stateOf(position), position.real.state._stateID);
    const option = position.optionFor(action);
    const next = position.real.isView ? null : position.after(option);
    if (next?.real === position.real) {
      // The person's pending choice has ruled this move out.
      this.#position = next;
      return this.move(choose);
    }
    this.#sent = option;
    this.#client.store.dispatch(reduxAction(this.#player, option, this.#client.credentials));
    return true;
  }

  #positionIfAsked() {
    const [latest, player] = [this.#latest, this.#player];
    if (this.#sent || !latest?.canMove(player)) return null;
    if (latest.isView) return this.#personGoesFirst() ? null : new Position(latest, player);
    if (!this.#position) throw new GameError(MAY_HOLD_A_CHOICE);
    return this.#position.mover === player ? this.#position : null;
  }

  /** A view may not tell whether the person has moves left, so we wait only for the first move of their own turn. */
  #personGoesFirst() {
    const person = opponentOf(this.#player);
    const { currentPlayer, numMoves } = this.#latest.state.ctx;
    try {
      return currentPlayer === person && numMoves === 0 && this.#latest.canMove(person);
    } catch {
      return true; // ai.enumerate needs the person's secrets.
    }
  }

  #followOwnStore() {
    this.#watchStore((state) => this.#notice(state, this.#sent !== null));
  }

  /**
   * Under Local(), the master is in this very page, and has the whole state. It takes one subscriber, so we
   * call the last one too.
   */
  #followLocalMaster(master) {
    const earlierSubscriber = master.subscribeCallback;
    master.subscribe((update) => {
      if (update.matchID === this.#client.matchID)
        this.#notice(update.state, update.action?.payload.playerID === this.#player);
      earlierSubscriber(update);
    });
    const { state } = master.storageAPI.fetch(this.#client.matchID, { state: true });
    if (state) this.#notice(state, false);
  }

  #followServer() {
    this.#watchStore((state) => {
      // A client first shows its guess at a move's result, which unlike the server's states has dice.
      if (!state || state.plugins.random?.data) return;
      // The person's move may have overtaken ours. The log tells, once the client has added to it. It names
      // no player for an event.
      queueMicrotask(() => {
        const move = this.#client.log.find(
          (entry) => entry._stateID === state._stateID - 1 && entry.action.type === "MAKE_MOVE",
        );
        this.#notice(state, move ? move.action.payload.playerID === this.#player : Boolean(this.#sent?.event));
      });
    });
  }

  #watchStore(listener) {
    const { store } = this.#client;
    store.subscribe(() => listener(store.getState()));
    listener(store.getState());
  }

  /** `isOurs` says whether the bot's own move led to `state`. */
  #notice(state, isOurs) {
    const [before, next, person] = [this.#latest, this.#Snapshot.of(state), opponentOf(this.#player)];
    const movesSince = before && state._stateID - before.state._stateID;
    if (movesSince === 0 && sameData(next.data(), before.data())) return;
    if (movesSince === 1 && this.#position) {
      this.#position = isOurs
        ? this.#position.following(this.#player, next, this.#sent)
        : this.#position.following(person, next);
    } else {
      this.#position = next.isView || mayHaveChosen(state, person) ? null : Position.at(next);
    }
    [this.#latest, this.#sent] = [next, null];
  }
}

// ---- Plain data ----

function isPlainObject(value) {
  if (typeof value !== "object" || value === null) return false;
  const kind = Object.getPrototypeOf(value);
  return kind === Object.prototype || kind === null;
}

const sameData = (one, other) => one === other || JSON.stringify(one) === JSON.stringify(other);

/** A copy of the plain objects and arrays in `value`. Functions and class instances are shared. */
function copyOf(value) {
  if (Array.isArray(value)) return value.map(copyOf);
  if (!isPlainObject(value)) return value;
  const copy = {};
  for (const key of Object.keys(value)) copy[key] = copyOf(value[key]);
  return copy;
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

/** Each class instance in the data: the `instance`, its `path`, and the `text` of its contents. */
function instancesIn(data) {
  const [found, keys] = [[], []];
  const visit = (holder) => {
    for (const key of Object.keys(holder)) {
      const value = holder[key];
      if (typeof value !== "object" || value === null) continue;
      keys.push(key);
      if (Array.isArray(value) || isPlainObject(value)) visit(value);
      else found.push({ instance: value, path: keys.join("."), text: contentsOf(value) });
      keys.pop();
    }
  };
  visit(data);
  return found;
}

/** Return an instance's contents as text, which shows whether it has changed. The instance may refer to itself. */
function contentsOf(instance) {
  const met = new Set();
  return JSON.stringify(instance, (_, value) => {
    if (typeof value === "bigint") return String(value);
    if (typeof value !== "object" || value === null) return value;
    if (met.has(value)) return null;
    met.add(value);
    return value instanceof Map || value instanceof Set ? [...value] : value;
  });
}

/** Each tunable's default, for a client or a self-check that makes the game without naming any. */
function defaultNumbers(tunables) {
  return Object.fromEntries(Object.entries(tunables).map(([name, each]) => [name, each?.default]));
}
