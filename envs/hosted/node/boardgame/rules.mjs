// The game's class, and what random games show about the game.
import { ClientBot, JOIN_THE_CLIENT, MAY_HOLD_A_CHOICE, Seat } from "./client.mjs";
import { sameData } from "./data.mjs";
import { GameError, oneOf } from "./errors.mjs";
import { CardNames } from "./hands.mjs";
import { mayHoldChoiceFrom, Position } from "./position.mjs";
import { randomPositions } from "./sampling.mjs";
import { seatingOf } from "./seating.mjs";
import { snapshotClass } from "./snapshot.mjs";
import { stateClass, viewKeepsSecret, wholeView } from "./state.mjs";

/** How many moves of random games are looked at, to learn something about a game. */
const SAMPLED_MOVES = 120;
/**
 * Players who may be active together may choose at once late in a game. We then look at whole games, up to these
 * limits.
 */
const [SAMPLED_WHOLE_GAMES, MOST_SAMPLED_MOVES] = [4, 1500];

/** The class that plays `game`. `internal` is the module "boardgame.io/internal". */
export function adapt(game, internal, name) {
  const own = game.ladderproof ?? {};
  if (!own.args && typeof game.ai?.enumerate !== "function") {
    const fix =
      "`ladderproof init`, in the game's project, writes a file that adds ladderproof.args. Use the game in that";
    throw new GameError(`the game has no ai.enumerate and no ladderproof.args, so its moves are unknown: ${fix}`);
  }

  return class Rules {
    static name = game.name ?? name;
    static boards = own.boards;
    static features = own.features;
    static tunables = own.tunables;
    static luckInPlainView = own.luckInPlainView;
    static inPlainView = own.inPlainView;
    static partlyShown = own.partlyShown;
    static listsSlowly = Boolean(own.args);

    #findings = new Map();
    #seating;
    #Snapshot;
    #State;

    /** Unless the author gives `setupData`, the game's `setup` gets the board, or if it has tunables, those and `board`. */
    constructor(board, numbers = own.tunables && defaultNumbers(own.tunables)) {
      const { setupData = numbers ? { board, ...numbers } : board } = own;
      this.setupData = typeof setupData === "function" ? setupData(board, numbers) : setupData;
      this.#seating = seatingOf(game, board, this.setupData);
      this.seats = this.#seating.players.length;
      this.teams = this.#seating.teams;
      this.#Snapshot = snapshotClass(game, internal, this.#seating.players, this.setupData);
      this.#State = stateClass(own, this, this.#seating, this.#hasSecrets, new CardNames(this.#Snapshot));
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
      if (!this.#Snapshot.hasSecrets) return false;
      if (!this.simultaneous) return own.hiddenInformation !== false || this.#everHappens(viewKeepsSecret);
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
      return !own.observation && (!this.#Snapshot.hidesPartOfG || !this.#everHappens(viewHidesPartOfG));
    }

    newState(seed) {
      return new this.#State(Position.at(this.#Snapshot.start(seed)));
    }

    /** One seat in a boardgame.io client. Call it before the first move, so that it can follow the game. */
    join(client, playerID = client.playerID) {
      return new ClientBot(client, this.seat(playerID));
    }

    /** One seat of a game whose states it is to be shown. */
    seat(playerID) {
      const { players } = this.#seating;
      if (!players.includes(String(playerID)))
        throw new GameError(`the bot's playerID must be ${oneOf(players)}, not ${playerID}`);
      return new Seat(String(playerID), this.#Snapshot, (position) => this.#stateOf(position));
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
      if (own.args && this.#everHappens(viewChangesMoves)) {
        const problem = "the game accepts other moves on a player's view, which is all that a multiplayer client holds";
        throw new GameError(`${problem}: list them from the view in ai.enumerate, in place of ladderproof.args`);
      }
      const needsSecrets = own.redraw ? redrawNeedsSecrets : viewLosesSizes;
      if (state.searchCopy && (!(own.redraw || own.hidden) || this.#everHappens(needsSecrets))) {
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
      let hasStages = [game, ...Object.values(game.phases ?? {})].some(({ turn }) => turn?.activePlayers);
      let [moves, games] = [0, 0];
      const goesOn = () =>
        moves < SAMPLED_MOVES || (hasStages && games < SAMPLED_WHOLE_GAMES && moves < MOST_SAMPLED_MOVES);
      try {
        for (const position of randomPositions(this.#Snapshot)) {
          if (position.mover === null) games++;
          else if (test(position)) return true;
          hasStages ||= position.real.activePlayers.length > 1;
          moves++;
          if (!goesOn()) break;
        }
      } catch {
        // Real play meets the same fault, and can say which moves led to it.
      }
      return false;
    }
  };
}

const hasPendingChoice = (position) => position.isBlind;

const viewHidesPartOfG = ({ real }) => real.players.some((player) => real.hidesFrom(player));

const viewShowsPendingChoice = (position) => position.isBlind && !position.round.isHiddenFrom(wholeView);

function viewChangesMoves({ real, mover }) {
  const texts = (snapshot) => [...snapshot.options(mover).keys()];
  try {
    return !sameData(texts(real.asSentTo(mover)), texts(real));
  } catch {
    return true;
  }
}

/** Whether a server's view fails to show how many cards lie in each hidden place, so that they can't be dealt anew. */
function viewLosesSizes({ real, mover }) {
  const sizes = (snapshot) => real.constructor.secrets.sizesIn({ ...snapshot.whole(), playerID: mover });
  return !sameData(sizes(real.asSentTo(mover)), sizes(real));
}

function redrawNeedsSecrets({ real, mover }) {
  try {
    return !sameData(real.asSentTo(mover).redrawn(mover, 0).data(), real.redrawn(mover, 0).data());
  } catch {
    return true;
  }
}

/** Each tunable's default, for a client or a self-check that makes the game without naming any. */
function defaultNumbers(tunables) {
  return Object.fromEntries(Object.entries(tunables).map(([name, each]) => [name, each?.default]));
}
