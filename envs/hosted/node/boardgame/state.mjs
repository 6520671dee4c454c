// Ladderproof's interface to one game in progress.
import { guessedChoice } from "../draw.mjs";
import { copyOf, isPlainObject } from "./data.mjs";
import { asWinner, declaredWinners, winnersIn } from "./endings.mjs";
import { GameError } from "./errors.mjs";

export const wholeView = (seen) => seen;

/** Whether some player's view leaves something out while no choice is pending. */
export const viewKeepsSecret = ({ real, rounds }) =>
  !rounds.length && real.players.some((player) => real.hidesFrom(player, ({ G, plugins }) => [G, plugins]));

/**
 * Return `value` with whatever it holds for each of the `players` as a list, which a network reads from its own seat on.
 * So `{ hands: { 0: a, 1: b } }` and `{ hands0: a, hands1: b }` become `{ hands: [a, b] }` and `{ "hands{id}": [a, b] }`.
 */
function listedBySeat(value, players) {
  if (!isPlainObject(value) || players.length < 2) return value;
  const hasAll = (stem) => players.every((id) => stem + id in value) && !(stem + players.length in value);
  if (Object.keys(value).length === players.length && hasAll("")) return players.map((id) => value[id]);
  const listed = {};
  for (const key in value) {
    const stem = /\D\d$/.test(key) && key.slice(0, -1);
    if (stem && players.includes(key.at(-1)) && hasAll(stem))
      listed[`${stem}{id}`] ??= players.map((id) => value[stem + id]);
    else listed[key] = listedBySeat(value[key], players);
  }
  return listed;
}

/** The class of the states of `rules`. It has the optional methods that `own`, the game's `ladderproof` key, allows. */
export function stateClass(own, rules, seating, hasSecrets, cardNames) {
  function observationOf(seen) {
    if (own.observation) return own.observation(seen);
    const { G, ctx, plugins, playerID } = seen;
    // Networks that were stored for a game with ai.enumerate have learned `G` as it stands.
    const shownG = own.args ? listedBySeat(G, seating.players) : G;
    const observation = { G: shownG, phase: ctx.phase, stage: ctx.activePlayers?.[playerID], moves: ctx.numMoves };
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
    /**
     * In a search copy, `guessSeed` decides the choices of those who are asked after the mover in this round, and
     * `original` is the position that was copied, whose moves need not be found again.
     */
    constructor(position, isInClient = false, guessSeed = null, original = null) {
      this.position = position;
      this.isInClient = isInClient;
      this.guessSeed = guessSeed;
      this.original = original;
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
      let position = this.position.after(this.original?.options().get(action) ?? this.position.optionFor(action));
      while (this.guessSeed !== null && position.rounds.length && position.mover !== mover) {
        position = position.after(guessedChoice([...position.options().values()], this.guessSeed, position.mover));
      }
      this.position = position;
      this.original = null;
      if (!position.rounds.length) this.guessSeed = null;
      if (!this.isInClient) refuseUnforeseen(position);
    }

    /** Return how many of the latest moves were made since the first that the mover must not see. */
    pendingChoices() {
      return this.position.round?.plies ?? 0;
    }

    winner() {
      const { real } = this.position;
      if (!real.isOver) return null;
      const winners = own.winner
        ? declaredWinners(own.winner(real.whole()), seating)
        : winnersIn(real.state.ctx.gameover ?? true, seating);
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
      const snapshot = shown(this.position);
      const seen = seat == null ? snapshot.constructor.withoutIgnored(snapshot.whole()) : this.view(seat);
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
  // Marks and names are asked for one action at a time, and a view may be slow to make.
  const moverViews = new WeakMap();
  function moverView(state) {
    if (!moverViews.has(state.position)) moverViews.set(state.position, state.view(state.toMove()));
    return moverViews.get(state.position);
  }
  extend(own.actionMark, {
    actionMark(action) {
      return own.actionMark(moverView(this), this.position.optionFor(action)) ?? null;
    },
  });
  extend(own.args && Object.keys(own.hidden ?? {}).some((path) => path.includes("{id}")), {
    actionName(action) {
      return cardNames.nameOf(this.position.optionFor(action), moverView(this));
    },
  });
  // We can redraw dice and pending choices. Only the author can say what a view hides.
  extend(!hasSecrets || own.redraw || own.hidden, {
    searchCopy(seed) {
      const position = this.position.redrawn(seed);
      if (!rules.simultaneous) return new State(position, this.isInClient, null, this.position);
      return new State(position.withKnown(position.known), this.isInClient, seed, this.position);
    },
  });
  return State;
}
