// A boardgame.io game (0.49 or 0.50) as Ladderproof's rules. Its host uses this file, and so can your client:
//
//   import * as internal from "boardgame.io/internal";
//   const bot = new (adapt(MyGame, internal))().join(client, "1");
//   const choose = (state, ply) => chooseAction("elite", "default", state, seed, ply);
//   client.subscribe(() => setTimeout(() => bot.move(choose)));
//
// It is one file, with no imports, so that it can be copied into a project. From the top:
//   adapt      the game's class, and what random games show about the game
//   seatingOf  how many play, and who wins together
//   State      Ladderproof's interface to one game in progress
//   Position   whose move it is, and what each of the players who choose at once may know
//   Snapshot   one state of boardgame.io's, and every call into the library and the game
//   Bot        one seat in a boardgame.io client

const JOIN_THE_CLIENT = "call join(client, playerID) before the first move, and play through its move()";
const MAY_HOLD_A_CHOICE = `several players were active, so this state may hold a choice that the bot must not see: ${JOIN_THE_CLIENT}`;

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
 * Players who may be active together may choose at once late in a game. We then look at whole games, up to these
 * limits.
 */
const [SAMPLED_WHOLE_GAMES, MOST_SAMPLED_MOVES] = [4, 1500];

/** The class that plays `game`. `internal` is the module "boardgame.io/internal". */
export function adapt(game, internal, name) {
  if (typeof game.ai?.enumerate !== "function") {
    throw new GameError("the game has no ai.enumerate: add  ai: { enumerate: (G, ctx, playerID) => [{ move, args }] }");
  }
  const own = game.ladderproof ?? {};

  return class Rules {
    static name = game.name ?? name;
    static boards = own.boards;
    static features = own.features;
    static tunables = own.tunables;
    static luckInPlainView = own.luckInPlainView;
    static inPlainView = own.inPlainView;
    static partlyShown = own.partlyShown;

    #findings = new Map();
    #seating;
    #Snapshot;
    #State;

    /** The `setupData` of the game's `setup` is the board, or if it has tunables, those and `board`. */
    constructor(board, numbers = own.tunables && defaultNumbers(own.tunables)) {
      this.setupData = numbers ? { board, ...numbers } : board;
      this.#seating = seatingOf(game, board, this.setupData);
      this.seats = this.#seating.players.length;
      this.teams = this.#seating.teams;
      this.#Snapshot = snapshotClass(game, internal, this.#seating.players);
      this.#State = stateClass(own, this, this.#seating, this.#hasSecrets);
    }

    /**
     * Whether one player may have to choose without knowing another's choice. Between two opponents that counts as
     * hidden information instead, unless the author declares otherwise.
     */
    get simultaneous() {
      return own.simultaneous === true || (!this.#seating.isDuel && this.#everHappens(hasPendingChoice));
    }

    /** Whether a view hides something, besides the pending choices of a `simultaneous` game. */
    get #hasSecrets() {
      if (!this.#Snapshot.hasSecrets || !this.simultaneous) return this.#Snapshot.hasSecrets;
      return Boolean(own.hiddenInformation ?? this.#everHappens(viewKeepsSecret));
    }

    /**
     * True if a view hides something, or there are pending choices in a game that is not `simultaneous`.
     * Otherwise it is what the author declared, if anything, since an `observation` may hide more than we can tell.
     */
    get hiddenInformation() {
      if (this.#hasSecrets || own.hiddenInformation) return true;
      return (!this.simultaneous && this.#everHappens(hasPendingChoice)) || own.hiddenInformation;
    }

    /** Whether a seat sees all of `G`, without the author having chosen what it sees. */
    get showsEverything() {
      return !own.observation && (!this.#Snapshot.hasPlayerView || !this.#everHappens(viewHidesPartOfG));
    }

    newState(seed) {
      return new this.#State(Position.at(this.#Snapshot.start(seed, this.setupData)));
    }

    /** One seat in a boardgame.io client. Call it before the first move, so that it can follow the game. */
    join(client, playerID = client.playerID) {
      const { players } = this.#seating;
      if (!players.includes(String(playerID)))
        throw new GameError(`the bot's playerID must be ${oneOf(players)}, not ${playerID}`);
      return new Bot(client, String(playerID), this.#Snapshot, (position) => this.#stateOf(position));
    }

    /** Return a state made from the one in boardgame.io's store. Refuse one whose history would be needed. */
    at(state) {
      const snapshot = this.#Snapshot.of(state);
      if (snapshot.isView && (snapshot.activePlayers.length > 1 || state.isActive === false)) {
        throw new GameError(`this state is one player's view, and may not be the mover's: ${JOIN_THE_CLIENT}`);
      }
      const position = Position.at(snapshot);
      if (!snapshot.isView && position.mover !== null && mayHoldChoiceFrom(state, position.mover)) {
        throw new GameError(MAY_HOLD_A_CHOICE);
      }
      return this.#stateOf(position);
    }

    /** A server's client has only its own view, which is not enough for every game. */
    #stateOf(position) {
      const state = new this.#State(position, true);
      if (!position.real.isView) return state;
      if (this.#everHappens(viewShowsPendingChoice)) {
        const problem =
          "the server sends each player the choice that another has just made, before they have made their own";
        throw new GameError(`${problem}: hide it in playerView`);
      }
      if (state.searchCopy && (!own.redraw || this.#everHappens(redrawNeedsSecrets))) {
        state.searchCopy = () => {
          const needer = own.redraw ? "ladderproof.redraw" : "a game without a ladderproof.redraw";
          const problem = `this tier searches, and ${needer} needs secrets that a server never sends to a client`;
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
      const random = this.#Snapshot.dice("sample");
      const start = (seed) => Position.at(this.#Snapshot.start(seed, this.setupData));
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

const viewHidesPartOfG = ({ real }) => real.players.some((player) => !sameData(real.seenBy(player).G, real.state.G));

/** Whether some player's view leaves something out while no choice is pending. */
const viewKeepsSecret = ({ real, rounds }) =>
  !rounds.length && real.players.some((player) => !sameData(real.asSentTo(player).data(), real.data()));

const viewShowsPendingChoice = (position) => position.isBlind && !position.round.isHiddenFrom(wholeView);

function redrawNeedsSecrets({ real, mover }) {
  try {
    return !sameData(real.asSentTo(mover).redrawn(mover, 0).data(), real.redrawn(mover, 0).data());
  } catch {
    return true;
  }
}

// ---- Who plays ----

const [USUAL_SEATS, MOST_SEATS] = [2, 8];

/** Return the `players`' ids on a board, any `teams` of seats, the `sideCount`, and whether it `isDuel`. */
function seatingOf(game, board, setupData) {
  const asSeat = (id) => (typeof id === "string" && /^\d$/.test(id) ? Number(id) : id);
  const given = forBoard(game, "teams", board);
  const areLists = Array.isArray(given) && given.every(Array.isArray);
  const teams = areLists ? given.map((team) => team.map(asSeat)) : given;
  const hasTeams = areLists && teams.length > 0;
  const declared = forBoard(game, "seats", board);
  if (declared === undefined && game.ladderproof?.seats != null) {
    const fix =
      board === undefined ? "list the game's boards in ladderproof.boards, and make its rules with one" : "give it one";
    throw new GameError(`ladderproof.seats has no number for the board ${board ?? '"default"'}: ${fix}`, "seats");
  }
  const seats = checkedSeats(game, setupData, declared ?? (hasTeams ? teams.flat().length : undefined));
  const sideCount = hasTeams ? teams.length : seats;
  const players = Array.from({ length: seats }, (_, seat) => String(seat));
  return { players, teams, sideCount, isDuel: seats === 2 && sideCount === 2 };
}

/** Return a key of the game's `ladderproof`, which may be a function of the board, or an object by board. */
function forBoard(game, key, board) {
  const given = game.ladderproof?.[key];
  return (
    (typeof given === "function" ? given(board) : isPlainObject(given) ? given[board ?? "default"] : given) ?? undefined
  );
}

/** Return how many play: the `declared` number, or else two if two can, or else the fewest who can. */
function checkedSeats(game, setupData, declared) {
  const { minPlayers = 1, maxPlayers = MOST_SEATS } = game;
  const counts = Array.from({ length: MOST_SEATS }, (_, k) => k + 1);
  const allowed = counts.filter((count) => !(count < minPlayers || count > (maxPlayers ?? MOST_SEATS)));
  const limits = `its minPlayers is ${game.minPlayers} and its maxPlayers is ${game.maxPlayers}`;
  if (!allowed.length) throw new GameError(`${limits}, and Ladderproof plays games for 1 to ${MOST_SEATS}`);
  if (declared !== undefined && !allowed.includes(declared)) {
    const problem = `ladderproof.seats or ladderproof.teams makes ${JSON.stringify(declared)} players`;
    throw new GameError(`${problem}: give a number from ${allowed[0]} to ${allowed.at(-1)}`, "seats");
  }
  // A check that objects to every number of players is about something else in the setup data.
  const objection = (count) => game.validateSetupData?.(setupData, count);
  const preferred = declared ?? (allowed.includes(USUAL_SEATS) ? USUAL_SEATS : allowed[0]);
  if (!objection(preferred) || counts.every(objection)) return preferred;
  const accepted = allowed.filter((count) => !objection(count));
  if (declared === undefined && accepted.length) return accepted.find((count) => count > USUAL_SEATS) ?? accepted[0];
  const problem = `its validateSetupData refuses ${preferred} players (${objection(preferred)})`;
  throw new GameError(`${problem}: give a number that it accepts as ladderproof.seats`, "validateSetupData");
}

/** Return a phrase such as `"0", "1" or "2"`. */
const oneOf = (players) =>
  players
    .map((id) => `"${id}"`)
    .join(", ")
    .replace(/, (?=[^,]*$)/, " or ");

// ---- Ladderproof's interface ----

const wholeView = (seen) => seen;

/** The class of the states of `rules`. It has the optional methods that `own`, the game's `ladderproof` key, allows. */
function stateClass(own, rules, seating, hasSecrets) {
  function observationOf(seen) {
    if (own.observation) return own.observation(seen);
    const { G, ctx, plugins, playerID } = seen;
    const observation = { G, phase: ctx.phase, stage: ctx.activePlayers?.[playerID], moves: ctx.numMoves };
    return Object.keys(plugins).length ? { ...observation, plugins } : observation;
  }

  /** A simultaneous game shows a pending choice nowhere, not even to its chooser. Any other keeps it from the mover. */
  const hidesFromAll = (position) => position.rounds.length > 0 && rules.simultaneous;
  const shown = (position) => (hidesFromAll(position) ? position.known : position.real);

  function read(position, player, reader) {
    if (player === position.mover || !hidesFromAll(position)) return position.read(player, reader);
    return reader((position.roundOf(player)?.blind ?? position.known).seenBy(player));
  }

  /** Throw if a position has a pending choice or a secret, and the game was found to have none. */
  function refuseUnforeseen(position) {
    const refusal = (problem, trait) =>
      new GameError(
        `${problem} here, which a sample of random games did not show: give the game  ladderproof: { ${trait}: true }`,
      );
    if (position.isBlind && !rules.simultaneous && !(seating.isDuel && rules.hiddenInformation)) {
      throw refusal("several players choose at once", seating.isDuel ? "hiddenInformation" : "simultaneous");
    }
    const isThoughtOpen = position.real.constructor.hasSecrets && !hasSecrets && own.hiddenInformation == null;
    if (isThoughtOpen && position.mover !== null && viewKeepsSecret(position)) {
      throw refusal("playerView hides something", "hiddenInformation");
    }
  }

  class State {
    /** In a search copy, `guessSeed` decides the choices of those who are asked after the mover in this round. */
    constructor(position, isInClient = false, guessSeed = null) {
      Object.assign(this, { position, isInClient, guessSeed });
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
      const { mover } = this.position;
      let position = this.position.after(this.position.optionFor(action));
      while (this.guessSeed !== null && position.rounds.length && position.mover !== mover) {
        position = position.after(guessedChoice([...position.options().values()], this.guessSeed, position.mover));
      }
      this.position = position;
      if (!position.rounds.length) this.guessSeed = null;
      if (!this.isInClient) refuseUnforeseen(position);
    }

    /** Return how many of the latest moves were made since the first that the mover must not see. */
    pendingChoices() {
      return this.position.round?.plies ?? 0;
    }

    winner() {
      const { ctx } = this.state;
      if (ctx.gameover === undefined) return null;
      const winners = own.winner
        ? declaredWinners(own.winner(this.position.real.whole()), seating)
        : winnersIn(ctx.gameover, seating);
      return asWinner(winners, seating);
    }

    /** What that seat may know: `{ G, ctx, plugins, playerID }`, as a client of the player has them. */
    view(seat) {
      return read(this.position, String(seat), wholeView);
    }

    observation(seat) {
      return read(this.position, String(seat), observationOf);
    }

    render(seat) {
      const seen = seat == null ? shown(this.position).whole() : this.view(seat);
      if (own.render) return own.render(seen);
      return JSON.stringify(Object.keys(seen.plugins).length ? { G: seen.G, plugins: seen.plugins } : seen.G);
    }

    /** A copy of the game's own data, secrets included: `G`, and each of its plugins' data by name. */
    storedData() {
      return copyOf(shown(this.position).data());
    }

    /** A new state that holds this data instead, with the same `ctx` and the same dice. */
    withStoredData(data) {
      const { position } = this;
      const changed = hidesFromAll(position) ? position.withKnownData(copyOf(data)) : position.withData(copyOf(data));
      return new State(changed, this.isInClient, this.guessSeed);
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
      const position = this.position.redrawn(seed);
      if (!rules.simultaneous) return new State(position, this.isInClient);
      return new State(position.withKnown(position.known), this.isInClient, seed);
    },
  });
  return State;
}

/** A game with one side may end with one of these keys set to true or false. */
const [SUCCESS_KEYS, FAILURE_KEYS] = [
  ["win", "won", "winner", "victory", "success"],
  ["lose", "lost", "loss", "defeat", "failure", "draw"],
];

/** Return the winning players' ids from `ctx.gameover`, which are none in a draw. An unclear ending is refused. */
function winnersIn(gameover, { players, sideCount }) {
  const { winner = gameover?.winners } = gameover ?? {};
  const named = [winner ?? gameover].flat().map(String);
  if (named.every((id) => players.includes(id)) && (named.length || winner)) {
    // A draw may name those who tied. One that names a single `winner` contradicts itself.
    if (gameover.draw !== true || named.length !== 1) return named;
    if (gameover.winner === undefined) return [];
  } else if (sideCount === 1 && succeeded(gameover) !== null) {
    return succeeded(gameover) ? players : [];
  } else if (gameover?.draw === true) {
    return [];
  } else if (gameover?.winner === null && gameover.draw === undefined && gameover.loser == null) {
    return [];
  }
  const ending =
    gameover === true
      ? "no result, as events.endGame() or an endIf that returns true leaves it"
      : JSON.stringify(gameover);
  const [endings, nobody] =
    sideCount === 1
      ? ["{ won: true } or { won: false }", "a failure"]
      : ["{ winner: playerID } or { draw: true }", "a draw"];
  const otherFix = `add  ladderproof: { winner: ({ G, ctx }) => playerID }, with null for ${nobody}`;
  const team = `. If the players co-operate, add  ladderproof: { teams: [[${players.join(", ")}]] }`;
  const hint = sideCount > 1 && succeeded(gameover) !== null ? team : "";
  throw new GameError(
    `the game ended with ${ending}, so we can't tell who won: end it with ${endings}, or ${otherFix}${hint}`,
    "endIf",
  );
}

/** Return whether an ending such as `{ won: true }` is a success, or null if it says neither, or both. */
function succeeded(gameover) {
  const isSet = (value) => (key) => gameover?.[key] === value;
  const isWon = SUCCESS_KEYS.some(isSet(true));
  const isLost = FAILURE_KEYS.some(isSet(true)) || SUCCESS_KEYS.some(isSet(false));
  if (isWon || isLost) return isWon === isLost ? null : isWon;
  // `{ lost: false }` is a success, and `{ draw: false }` says nothing.
  return FAILURE_KEYS.some((key) => key !== "draw" && isSet(false)(key)) ? true : null;
}

/** Return the winning players' ids from what `ladderproof.winner` gave: an id, a list of ids, or null. */
function declaredWinners(given, { players, sideCount }) {
  const winners = given === null ? [] : [given].flat().map(String);
  if (!winners.every((id) => players.includes(id))) {
    const fix = `return ${oneOf(players)}, a list of ids, or null for ${sideCount === 1 ? "a failure" : "a draw"}`;
    throw new GameError(`ladderproof.winner gave ${JSON.stringify(given)}: ${fix}`, "winner");
  }
  return winners;
}

/** Return the winning seat, or several in rising order. It is null if nobody won, or every rival did. */
function asWinner(winners, { players, sideCount }) {
  const seats = players.filter((id) => winners.includes(id)).map(Number);
  if (!seats.length || (sideCount > 1 && seats.length === players.length)) return null;
  return seats.length === 1 ? seats[0] : seats;
}

/** A copy's random numbers from this index on guess the players' choices. */
const GUESS_STREAM = 2 ** 22;

/** Return what a search copy from `seed` supposes that `player` chooses. The numbers are SplitMix64's. */
function guessedChoice(options, seed, player) {
  const mixed = (z, shift, factor) => BigInt.asUintN(64, (z ^ (z >> BigInt(shift))) * BigInt(factor));
  const start = BigInt(seed) + BigInt(GUESS_STREAM + Number(player) + 1) * BigInt("0x9e3779b97f4a7c15");
  const z = mixed(mixed(BigInt.asUintN(64, start), 30, "0xbf58476d1ce4e5b9"), 27, "0x94d049bb133111eb");
  return options[Number(mixed(z, 31, 1) >> BigInt(11)) % options.length];
}

// ---- Whose move it is, and choices made at once ----
//
// Where several players are active and have moves, we ask one until they have finished, and then the next.
// Each later one plays as if they had been asked first.

/** After this many moves by one player, while another waits for a first, we take the wait to be endless. */
const LONGEST_WAIT = 1000;
/** The most moves that we try out for a player, to see whether they finish before the turn does. */
const LONGEST_TRIAL = 30;
/** How often a pending choice is made anew for a copy, before we give up on finding one that fits. */
const REDRAW_ATTEMPTS = 4;

/** A game as it really stands, with the player to be asked (null at the end). It never changes. */
class Position {
  /** `rounds` has a `Round` for each player who has yet to finish choosing, and from whom a choice is kept. */
  constructor(real, mover, rounds = []) {
    Object.assign(this, { real, mover, rounds });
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
    if (!next) return new Position(real, mover, this.roundsBesides(mover));
    if (!real.options(mover).has(textOf(option))) {
      const problem = `ai.enumerate stops listing ${textOf(option)} for player ${mover} once another active player has chosen`;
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
        `${problem}: let ai.enumerate list nothing for a playerID who has finished, or give activePlayers a maxMoves`,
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
function mayHoldChoiceFrom({ ctx, _stateID, _undo: undo }, player) {
  if (!ctx.activePlayers || _stateID === 0) return false;
  // The undo stack, where there is one, has each state of this turn and the player whose move led to it.
  const wasActiveWith = (other, entry) =>
    other !== player && [other, player].every((id) => id in (entry.ctx.activePlayers ?? {}));
  if (undo?.length) return undo.slice(1).some((entry, k) => wasActiveWith(entry.playerID, undo[k]));
  // boardgame.io counts the moves of all who were made active together, and starts again when one changes stage.
  return Object.entries(ctx._activePlayersNumMoves ?? {}).some(
    ([other, moves]) => other !== player && (moves > 0 || ctx.activePlayers[other] !== ctx.activePlayers[player]),
  );
}

// ---- boardgame.io itself ----

/** The class of the game's snapshots with these `players`. Neither the game nor a snapshot is ever changed. */
function snapshotClass(game, internal, players) {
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
  const hasPlayerView = mayHide(viewOfG, players);
  const hidingPlugins = ownPlugins.filter(
    (plugin) => plugin.playerView && mayHide((seen) => plugin.playerView(seen), players),
  );

  return class Snapshot {
    static hasPlayerView = hasPlayerView;
    static hasSecrets = hasPlayerView || hidingPlugins.length > 0;

    /** `isView` says that a server has already taken out of `state` what one player must not see. */
    constructor(state, isView = false) {
      Object.assign(this, { state, isView, listed: {} });
    }

    static start(seed, setupData) {
      return new Snapshot(
        InitializeGame({
          game: { ...rules, seed: String(seed) },
          numPlayers: players.length,
          setupData: copyOf(setupData),
        }),
      );
    }

    /** A copy of a state that belongs to a client or a server. */
    static of({ G, ctx, plugins, _stateID }) {
      if (ctx.numPlayers !== players.length) {
        const problem = `this match has ${ctx.numPlayers} players, and these rules are for ${players.length}`;
        throw new GameError(
          `${problem}: give the client that numPlayers, or make the rules with a board for ${ctx.numPlayers}`,
        );
      }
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

    /** The ids of all the players. */
    get players() {
      return players;
    }

    /** The players whom boardgame.io would let move, in seat order. */
    get activePlayers() {
      const { gameover, activePlayers, currentPlayer } = this.state.ctx;
      const active = gameover !== undefined ? [] : activePlayers ? Object.keys(activePlayers) : [String(currentPlayer)];
      const stranger = active.find((player) => !players.includes(player));
      if (stranger === undefined) return active;
      throw new GameError(
        `the game asks player ${stranger} to move, and its players are ${oneOf(players)}: if more play, give their number as ladderproof.seats`,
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
function mayHide(view, players) {
  const { proxy: unreadable, revoke } = Proxy.revocable({}, {});
  revoke();
  try {
    return players.some(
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

/** A bot follows every move of the game, so that it knows which of the others' choices it must not see. */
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
   * `choose(state, ply)` returns one of the state's legal actions. `ply` counts the moves of all players so far.
   */
  move(choose) {
    const position = this.#positionIfAsked();
    if (!position) return false;
    const action = choose(this.#stateOf(position), position.real.state._stateID);
    const option = position.optionFor(action);
    const next = position.real.isView ? null : position.after(option);
    if (next?.real === position.real) {
      // A pending choice has ruled this move out.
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
    if (latest.isView) return this.#anotherGoesFirst() ? null : new Position(latest, player);
    if (!this.#position) throw new GameError(MAY_HOLD_A_CHOICE);
    return this.#position.mover === player ? this.#position : null;
  }

  /** A view may not tell whether another player has moves left, so we wait only for the first move of their own turn. */
  #anotherGoesFirst() {
    const { currentPlayer, numMoves } = this.#latest.state.ctx;
    try {
      return currentPlayer !== this.#player && numMoves === 0 && this.#latest.canMove(currentPlayer);
    } catch {
      return true; // ai.enumerate needs that player's secrets.
    }
  }

  #followOwnStore() {
    this.#watchStore((state) => this.#notice(state, this.#sent ? this.#player : moverIn(state.deltalog, state)));
  }

  /**
   * Under Local(), the master is in this very page, and has the whole state. It takes one subscriber, so we
   * call the last one too.
   */
  #followLocalMaster(master) {
    const earlierSubscriber = master.subscribeCallback;
    master.subscribe((update) => {
      if (update.matchID === this.#client.matchID) this.#notice(update.state, update.action?.payload.playerID);
      earlierSubscriber(update);
    });
    const { state } = master.storageAPI.fetch(this.#client.matchID, { state: true });
    if (state) this.#notice(state);
  }

  #followServer() {
    this.#watchStore((state) => {
      // A client first shows its guess at a move's result, which unlike the server's states has dice.
      if (!state || state.plugins.random?.data) return;
      // Another's move may have overtaken ours. The log tells, once the client has added to it. It names
      // no player for an event.
      queueMicrotask(() =>
        this.#notice(state, moverIn(this.#client.log, state) ?? (this.#sent?.event && this.#player)),
      );
    });
  }

  #watchStore(listener) {
    const { store } = this.#client;
    listener(store.getState()); // If this refuses the match, the client is left as it was.
    store.subscribe(() => listener(store.getState()));
  }

  /** `mover` is the player whose move led to `state`, if that is known. An unknown one is never the bot. */
  #notice(state, mover) {
    const [before, next] = [this.#latest, this.#Snapshot.of(state)];
    const movesSince = before && state._stateID - before.state._stateID;
    if (movesSince === 0 && sameData(next.data(), before.data())) return;
    if (movesSince === 1 && this.#position) {
      const isOurs = mover === this.#player;
      this.#position = isOurs
        ? this.#position.following(mover, next, this.#sent)
        : this.#position.following(mover ?? this.#likelyMover(before, next), next);
    } else {
      this.#position = next.isView || mayHoldChoiceFrom(state, this.#player) ? null : Position.at(next);
    }
    [this.#latest, this.#sent] = [next, null];
  }

  /** The log names no player for an event. It was one whom it took out of their stage, or else the one we expected. */
  #likelyMover(before, after) {
    const others = before.activePlayers.filter((player) => player !== this.#player);
    const changed = others.filter((player) => before.stageOf(player) !== after.stageOf(player));
    const suspects = changed.length ? changed : others;
    const expected = this.#position.mover;
    return suspects.includes(expected) ? expected : (suspects[0] ?? expected);
  }
}

/** Return the player whose move, among these entries of a log, led to `state`. For an event there is none. */
function moverIn(log, state) {
  const move = log?.find((entry) => entry._stateID === state._stateID - 1 && entry.action.type === "MAKE_MOVE");
  return move?.action.payload.playerID?.toString();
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
