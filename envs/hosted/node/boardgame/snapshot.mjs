// One state of boardgame.io's, with its legal moves and each player's view.
import { rolling } from "../chance.mjs";
import { draw } from "../draw.mjs";
import { candidatesFor, movesOffered, Trials } from "./candidates.mjs";
import { JOIN_THE_CLIENT } from "./client.mjs";
import { copyOf, sameData } from "./data.mjs";
import { GameError, oneOf } from "./errors.mjs";
import { Library, stateIn } from "./library.mjs";
import { optionsIn, textOf } from "./options.mjs";
import { ignoring } from "./paths.mjs";
import { QuickPath } from "./quick.mjs";
import { Secrets } from "./secrets.mjs";

/** This many new games show which cards belong together. Their cards may be dealt in up to so many moves. */
const [SAMPLE_DEALS, MOST_MOVES_TO_DEAL] = [30, 30];

/**
 * The class of the game's snapshots with these `players`, whose `setup` is given `setupData`. Neither the game nor a
 * snapshot is ever changed.
 */
export function snapshotClass(game, internal, players, setupData) {
  const own = game.ladderproof ?? {};
  const library = new Library(game, internal);
  const withoutIgnored = ignoring(own.ignored);
  const comparable = (state) => [new Snapshot(state).standing(), state.ctx, state.plugins.random?.data];
  const quickPath = new QuickPath(library, comparable, own.quick !== false);
  const secrets = own.hidden ? new Secrets(own.hidden, sampleDeals) : null;
  const hasPlayerView = mayHide((seen) => library.playerView(seen), players);
  const hidingPlugins = library.ownPlugins.filter(
    (plugin) => plugin.playerView && mayHide((seen) => plugin.playerView(seen), players),
  );

  /** Return the data of some new games, each as soon as it holds hidden cards. */
  function sampleDeals() {
    return Array.from({ length: SAMPLE_DEALS }, (_, deal) => {
      let snapshot = Snapshot.start(`deal ${deal}`);
      for (let moves = 0; moves < MOST_MOVES_TO_DEAL && !secrets.holdsCards(snapshot.data()); moves++) {
        const player = snapshot.activePlayers.find((each) => snapshot.canMove(each));
        if (player === undefined) break;
        const options = [...snapshot.options(player).values()];
        snapshot = snapshot.after(player, options[draw(deal, moves) % options.length]);
      }
      return snapshot.data();
    });
  }

  class Snapshot {
    static library = library;
    static secrets = secrets;
    static withoutIgnored = withoutIgnored;
    static ignoresAny = own.ignored?.length > 0;
    /** This names the game's function or key that gives the legal moves. */
    static lister = own.args ? "ladderproof.args" : "ai.enumerate";
    static hidesPartOfG = hasPlayerView || secrets !== null;
    /** Whether a server keeps something from a client. It knows nothing of `ladderproof.hidden`. */
    static serverHides = hasPlayerView || hidingPlugins.length > 0;
    static hasSecrets = Snapshot.serverHides || secrets !== null;

    /** `isView` says that a server has already taken out of `state` what one player must not see. */
    constructor(state, isView = false) {
      this.state = state;
      this.isView = isView;
      this.listed = {};
    }

    static start(seed) {
      return new Snapshot(library.start(seed, players.length, setupData));
    }

    /** A copy of a state that belongs to a client or a server. From 0.42 on, a server sends the dice to nobody. */
    static of(state, isFromServer = !state.plugins.random?.data) {
      const { numPlayers } = state.ctx;
      if (numPlayers !== players.length) {
        const problem = `this match has ${numPlayers} players, and these rules are for ${players.length}`;
        throw new GameError(
          `${problem}: give the client that numPlayers, or make the rules with a board for ${numPlayers}`,
        );
      }
      return new Snapshot(copyOf(stateIn(state)), Snapshot.serverHides && isFromServer);
    }

    /** Return boardgame.io's `random`, for use outside a move. */
    static dice(seed) {
      return library.newApis(seed).random;
    }

    /** The ids of all the players. */
    get players() {
      return players;
    }

    get isOver() {
      return this.state.ctx.gameover !== undefined || Boolean(own.isOver?.(this.whole()));
    }

    /** The players whom boardgame.io would let move, in seat order. */
    get activePlayers() {
      const { activePlayers, currentPlayer } = this.state.ctx;
      const active = this.isOver ? [] : activePlayers ? Object.keys(activePlayers) : [String(currentPlayer)];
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

    /** Return all that a move can change, besides counts of moves and turns, the dice, and what is ignored. */
    standing() {
      const { currentPlayer, phase, activePlayers, gameover } = this.state.ctx;
      return [withoutIgnored(this.data()), currentPlayer, phase, activePlayers, gameover];
    }

    /** The player's legal moves and events, by their text. */
    options(player) {
      try {
        return (this.listed[player] ??= optionsIn(
          own.args
            ? this.trials(player).legalAmong(this.candidates(player))
            : game.ai.enumerate(this.state.G, this.state.ctx, player),
        ));
      } catch (error) {
        if (!this.isView) throw error;
        const problem = `${Snapshot.lister} failed on a player's view of G, which is all that a multiplayer client holds (${error})`;
        throw new GameError(`${problem}: let it read only what playerView keeps. Or under Local(), ${JOIN_THE_CLIENT}`);
      }
    }

    /** Return the options that `args` proposes for the player, legal or not. */
    candidates(playerID) {
      return candidatesFor(own.args, { ...this.whole(), playerID }, library);
    }

    trials(player) {
      return new Trials(this, player, quickPath);
    }

    /** Return the error for a `player` who is to move and has no move. */
    stuckError(player) {
      if (!own.args) {
        const fix = 'list a move, or { event: "endTurn" }, or end the game in endIf';
        const problem = `ai.enumerate lists nothing for player ${player}, though the game is not over`;
        return new GameError(`${problem}: ${fix}`, "enumerate");
      }
      const [trials, moves] = [this.trials(player), movesOffered(library, this.state.ctx, player)];
      trials.legalAmong(this.candidates(player));
      const { error, option } = trials.firstThrow ?? {};
      const problem = `the game accepts nothing in ladderproof.args from player ${player}, though it is not over`;
      const evidence = `${moves.length ? `The moves here are ${moves.join(", ")}` : "There is no move here"}${option ? `, and ${textOf(option)} threw ${error}` : ""}`;
      const fix = "List more values, or add  endTurn: []  if the interface ends a turn, or say when ladderproof.isOver";
      return new GameError(`${problem}. ${evidence}. ${fix}`, "args");
    }

    canMove(player) {
      return this.activePlayers.includes(player) && this.options(player).size > 0;
    }

    /** The names of the player's moves and events. */
    kindsOfMove(player) {
      return [...new Set(Array.from(this.options(player).values(), ({ move, event }) => move ?? event))];
    }

    after(player, option) {
      const next = quickPath.reduced(this.state, player, option);
      if (next.refusal === undefined) return new Snapshot(next);
      const problem = `boardgame.io refused ${textOf(option)} from player ${player} (${next.refusal})`;
      throw new GameError(`${problem}: let ${Snapshot.lister} list only legal moves`, "enumerate");
    }

    /** Return the snapshot after a move that may well be refused, or else null. */
    tryAfter(player, option) {
      const next = quickPath.reduced(this.state, player, option);
      return next.refusal === undefined ? new Snapshot(next) : null;
    }

    /** `{ G, ctx, plugins }` with every secret. `plugins` has the data of each of the game's own plugins, by name. */
    whole() {
      const { G, ctx, plugins } = this.state;
      const stored = {};
      for (const { name } of library.ownPlugins)
        if (plugins[name]?.data !== undefined) stored[name] = plugins[name].data;
      return { G, ctx, plugins: stored };
    }

    /** Return `{ G, ctx, plugins }` as a server would send it to the player, and their `playerID`. */
    #sentTo(playerID) {
      const { G, ctx, plugins } = this.whole();
      if (this.isView) return { G, ctx, plugins, playerID };
      for (const plugin of hidingPlugins.filter(({ name }) => name in plugins)) {
        const data = plugin.playerView({ G, ctx, game: library.rules, data: copyOf(plugins[plugin.name]), playerID });
        if (data === undefined) delete plugins[plugin.name];
        else plugins[plugin.name] = data;
      }
      return { G: library.playerView({ G, ctx, playerID }), ctx, plugins, playerID };
    }

    /** Return the `{ G, ctx, plugins }` that the player may know, and their `playerID`. */
    seenBy(playerID) {
      const sent = this.#sentTo(playerID);
      return withoutIgnored(secrets ? secrets.masked(sent) : sent);
    }

    /** Whether the player's view leaves out some of `G`, or with `part` of `{ G, plugins }`, that is not ignored. */
    hidesFrom(player, part = ({ G }) => G) {
      return !sameData(part(this.seenBy(player)), part(withoutIgnored(this.data())));
    }

    /** What a server's client holds. */
    asSentTo(player) {
      const { G, plugins } = this.#sentTo(player);
      const withheld = Object.fromEntries(hidingPlugins.map(({ name }) => [name, undefined]));
      return new Snapshot(this.withData({ G, plugins: { ...withheld, ...plugins } }).state, true);
    }

    /** The game's own data, which is all of `whole` but `ctx`. */
    data() {
      const { G, plugins } = this.whole();
      return { G, plugins };
    }

    withData({ G, plugins = {} }) {
      const replaced = { ...this.state.plugins };
      for (const name in plugins) replaced[name] = { data: plugins[name] };
      return new Snapshot({ ...this.state, G, plugins: replaced });
    }

    withDice(seed) {
      return this.withData({ G: this.state.G, plugins: { random: { seed: String(seed) } } });
    }

    withDiceOf(other) {
      return this.withData({ G: this.state.G, plugins: { random: other.state.plugins.random?.data } });
    }

    /** Return a copy with new dice, and with whatever is hidden from the player drawn anew. */
    redrawn(playerID, seed) {
      if (!own.redraw && !secrets) return this.withDice(seed);
      const data = rolling(`redraw ${seed}`, 0, () =>
        own.redraw
          ? this.#redrawnByAuthor(playerID, seed)
          : secrets.redrawn({ ...this.whole(), playerID }, this.isView, () => this.seenBy(playerID)),
      );
      return this.withData(data).withDice(seed);
    }

    /** Like a move, the author's `redraw` may change `G` or return one. */
    #redrawnByAuthor(playerID, seed) {
      const { G, ctx, plugins } = structuredClone(this.whole());
      return { G: own.redraw({ G, ctx, plugins, playerID, random: Snapshot.dice(`redraw ${seed}`) }) ?? G, plugins };
    }
  }
  return Snapshot;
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
