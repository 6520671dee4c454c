// A game as the installed boardgame.io runs it, with the differences between its versions.
import { rolling } from "../chance.mjs";
import { contentsOf, copyOf, instancesIn } from "./data.mjs";
import { GameError } from "./errors.mjs";
import { reduxAction, textOf } from "./options.mjs";
import { RepeatableSetup } from "./setup.mjs";

/** Whether this boardgame.io gives a game's functions `({ G, ctx })`, as 0.50 does, and not `(G, ctx)`. */
export function givesOneContext(internal) {
  const G = {};
  return internal.ProcessGameConfig({}).playerView({ G }) === G;
}

/** Return what lies behind the library's `random` or `events`, which 0.47 renamed. */
export const machineryOf = (api) => api._private ?? api._obj;

/** A *state* here is the `G`, `ctx`, `plugins` and `_stateID` of one in boardgame.io's store. None is ever changed. */
export class Library {
  #internal;
  #game;
  #reducer;
  #setup;
  #emptyGame;

  /** `internal` is the module "boardgame.io/internal". */
  constructor(game, internal) {
    [this.#game, this.#internal] = [game, internal];
    this.takesOneContext = givesOneContext(internal);
    /** These are the game's plugins that hold something of the game. */
    this.ownPlugins = (game.plugins ?? []).filter((plugin) => !isAnimationPlugin(plugin));
    this.rules = this.processed(this.newConfig());
    this.#reducer = internal.CreateGameReducer({ game: this.rules });
    this.#setup = new RepeatableSetup(game.setup);
    this.#emptyGame = this.processed({});
  }

  /** Return a copy of the game's definition, into which boardgame.io may write. */
  newConfig() {
    // A client's game has been processed already, and `processMove` would say so.
    const { processMove, turn = {}, phases = {}, plugins = [], ...rest } = this.#game;
    const kept = (plugin) => (this.ownPlugins.includes(plugin) ? plugin : withoutAnimations(plugin));
    // Undo would keep every earlier position.
    return { ...rest, turn: copyOf(turn), phases: copyOf(phases), plugins: plugins.map(kept), disableUndo: true };
  }

  processed(config) {
    return this.#internal.ProcessGameConfig(config);
  }

  /** Return the library's own `random`, seeded, and `events`, for use outside a move. */
  newApis(seed) {
    let apis;
    const setup = ({ random, events }) => {
      apis = { random, events };
      return {};
    };
    this.#internal.InitializeGame({ game: { ...this.#emptyGame, seed, setup } });
    return apis;
  }

  /** Return the state at the start of a game. */
  start(seed, numPlayers, setupData) {
    const started = (own) => {
      const game = { ...this.rules, setup: this.#setup.run, seed: own };
      return rolling(own, 0, () => this.#internal.InitializeGame({ game, numPlayers, setupData: copyOf(setupData) }));
    };
    this.#setup.prepare(() => started("trial"));
    return stateIn(started(String(seed)));
  }

  /** Return `G` as the game's `playerView` shows it. */
  playerView({ G, ctx, playerID }) {
    return this.takesOneContext ? this.rules.playerView({ G, ctx, playerID }) : this.rules.playerView(G, ctx, playerID);
  }

  /** Return the state after an option, from the library's own reducer, or else its `refusal` as text. */
  reduced(state, player, option) {
    // boardgame.io copies what a move changes in `G`, but changes `ctx`, plugins' data and class instances in place.
    const own = { ...state, ctx: copyOf(state.ctx), plugins: copyOf(state.plugins), _undo: [], _redo: [] };
    const instances = instancesIn({ G: own.G, plugins: own.plugins });
    const action = reduxAction(player, copyOf(option));
    const [next, complaint] = withComplaint(() => rollingAfter(state, () => this.#reducer(own, action)));
    const changed = instances.find(({ instance, text }) => contentsOf(instance) !== text);
    if (changed) {
      const kind = changed.instance.constructor?.name;
      const problem = `${changed.path} is an instance of ${kind}, which ${textOf(option)} changed in place`;
      const fix =
        "keep plain objects and arrays there, as boardgame.io itself needs in order to undo, save or send a state";
      throw new GameError(`${problem}: ${fix}`, option.move);
    }
    if (next.G instanceof Promise) {
      throw new GameError(`the move ${option.move} is async: a move must finish at once`, option.move);
    }
    if (next._stateID !== state._stateID) return stateIn(next);
    // Older versions say why only on the console.
    const { type = complaint, payload } = next.transients?.error ?? {};
    return { refusal: payload?.message ? `${type}, ${payload.message.split("\n")[0]}` : type };
  }
}

export const stateIn = ({ G, ctx, plugins, _stateID }) => ({ G, ctx, plugins, _stateID });

/** Return what `action` gives while Math.random() draws the numbers of the move that follows `state`. */
export const rollingAfter = (state, action) =>
  rolling(String(state.plugins.random?.data?.seed), state._stateID + 1, action);

/** Return what `action` gives, and the last thing that it would have written with `console.error`. */
function withComplaint(action) {
  const { error } = console;
  let complaint = "";
  console.error = (...words) => (complaint = words.at(-1));
  try {
    return [action(), complaint];
  } finally {
    console.error = error;
  }
}

/** bgio-effects, whose data only tells a client what to animate. */
const isAnimationPlugin = (plugin) =>
  plugin.name === "effects" && plugin.api?.length === 0 && "timeline" in plugin.api();

/** Return the effects plugin in a form whose effects moves can still call, but which keeps nothing of them. */
const withoutAnimations = (plugin) => ({ ...plugin, setup: () => ({}), flush: () => ({}) });
