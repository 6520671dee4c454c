// Making a move without most of boardgame.io's overhead.
//
// Its reducer spends most of its time on Immer's proxies, and on building every plugin anew for each move. Here a
// function of the game's gets a plain copy of `G`, and the plugins are built once. Turns, phases, stages, events and
// dice are still the installed library's own code. Each kind of move is checked against the reducer: at first every
// time, and then ever more seldom. A kind that differs at first is left to the reducer.
import { copyOf, plainCopyOf, sameData } from "./data.mjs";
import { GameError } from "./errors.mjs";
import { machineryOf, rollingAfter } from "./library.mjs";
import { reduxAction, textOf } from "./options.mjs";

const INVALID_MOVE = "INVALID_MOVE";
/** A kind of move is checked this many times in a row, and after that whenever its count has doubled. */
const FIRST_CHECKS = 8;
/** The library tells plugins which of the game's functions is running by these names. */
const TURN_HOOKS = { onBegin: "TURN_ON_BEGIN", onMove: "TURN_ON_MOVE", onEnd: "TURN_ON_END" };
const PHASE_HOOKS = { onBegin: "PHASE_ON_BEGIN", onEnd: "PHASE_ON_END" };

/**
 * Return what `action`, a move from `state`, gives while errors gather no stack, which is slow. The library makes one
 * for every event, in case it is refused, and many games throw to refuse a move.
 */
function quickly(state, action) {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return rollingAfter(state, action);
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

export class QuickPath {
  #library;
  #rules;
  #comparable;
  #Events;
  #dice;
  /** These are the plugins as the library's flow reads them from a state, `{ [name]: { api } }`, and the same by name. */
  #plugins = {};
  #apis = {};
  /** How often each kind of move has been made, or null for one that is left to the reducer. */
  #uses = new Map();
  #wrappedMoves = new Map();
  /** This is the move in hand: its `state` and `player`, and what it has done so far. */
  #step = null;

  /** `comparable` returns the part of a state in which the two ways must agree. Unless `isWanted`, the reducer moves. */
  constructor(library, comparable, isWanted) {
    [this.#library, this.#comparable] = [library, comparable];
    const config = library.newConfig();
    const phases = Object.values(config.phases);
    const turns = new Set([config.turn, ...phases.map(({ turn }) => turn).filter(Boolean)]);
    const hooks = [
      ...phases.map((phase) => [phase, this.#quickHooks(phase, PHASE_HOOKS, config.plugins)]),
      ...[...turns].map((turn) => [turn, this.#quickHooks(turn, TURN_HOOKS, config.plugins)]),
    ];
    this.#rules = library.processed(config);
    // The library's flow calls a hook through `wrapped`, where it has put one that uses Immer.
    for (const [part, quick] of hooks) Object.assign(part.wrapped, quick);

    const { random, events } = library.newApis("0");
    [this.#dice, this.#Events] = [machineryOf(random), machineryOf(events).constructor];
    this.#offer("random", random);
    this.#offer("events", this.#eventsApi());
    this.#offer("log", { setMetadata() {} });
    /** A plugin that judges or rewrites a whole state needs the reducer. */
    this.isOpen = isWanted && config.plugins.every((plugin) => !plugin.isInvalid && !plugin.dangerouslyFlushRawState);
  }

  /** Return the state after an option, as `Library.reduced` would. */
  reduced(state, player, option) {
    const kind = `${state.ctx.phase} ${state.ctx.activePlayers?.[player]} ${option.move ?? option.event}`;
    const uses = this.#uses.get(kind);
    const quick = uses === null || !this.isOpen ? null : this.#tried(state, player, option);
    if (!quick) return this.#library.reduced(state, player, option);
    const count = (uses ?? 0) + 1;
    const isDue = count <= FIRST_CHECKS || Number.isInteger(Math.log2(count));
    const real = isDue ? this.#library.reduced(state, player, option) : quick;
    const agrees = !isDue || (real.refusal === undefined && sameData(this.#comparable(quick), this.#comparable(real)));
    if (!agrees && count > FIRST_CHECKS) {
      const problem = `${textOf(option)} gave another state on Ladderproof's quick path than in boardgame.io's reducer`;
      const fix = "list whatever holds the time in ladderproof.ignored, or else add  ladderproof: { quick: false }";
      throw new GameError(`${problem}: ${fix}`, option.move);
    }
    this.#uses.set(kind, agrees ? count : null);
    return agrees ? quick : real;
  }

  /**
   * Call only a move's own function, on a `copy` of the state's `G`, or without one, through the library's Immer.
   * Return the `G` that it leaves and whether it `hasOtherEffects`, or null if it returns INVALID_MOVE.
   */
  moveAlone(state, player, option, copy) {
    return quickly(state, () => {
      const step = this.#begin(state, player);
      const moved = copy
        ? this.#move(step, option, copy)
        : this.#rules.processMove({ G: state.G, ctx: step.ctx, plugins: this.#plugins }, reduxAction(player, copyOf(option)).payload);
      if (moved === INVALID_MOVE) return null;
      const changes = (plugin) => !sameData(this.#flushed(plugin, moved, step.ctx), state.plugins[plugin.name]?.data);
      return { G: moved, hasOtherEffects: step.events !== null || this.#library.ownPlugins.some(changes) };
    });
  }

  /** Return the state after an option, or null if anything unusual happens, which the reducer can explain. */
  #tried(state, player, option) {
    try {
      return quickly(state, () => this.#after(state, player, option));
    } catch {
      return null;
    }
  }

  #after(state, player, option) {
    const { flow, plugins: gamePlugins } = this.#rules;
    if (state.ctx.gameover !== undefined || !flow.isPlayerActive(state.G, state.ctx, player)) return null;
    const step = this.#begin(state, player);

    // The move or event, then the turn's and the phase's own steps, and last the events that all those asked for.
    const action = reduxAction(player, option);
    const G = option.move ? this.#move(step, option, plainCopyOf(state.G)) : state.G;
    if (G === INVALID_MOVE) return null;
    let next = { G, ctx: step.ctx, plugins: this.#plugins };
    next = option.move ? flow.processMove(next, action.payload) : flow.processEvent(next, action);
    if (step.events) next = machineryOf(step.events).update(next);
    if (next.plugins.events.data?.error) return null;

    const plugins = { ...state.plugins, random: { data: this.#dice.getState() } };
    for (const plugin of gamePlugins) {
      if (plugin.flush) plugins[plugin.name] = { data: this.#flushed(plugin, next.G, next.ctx) };
    }
    return { G: next.G, ctx: next.ctx, plugins, _stateID: state._stateID + 1 };
  }

  /** Make the plugins ready for a move of `player` in `state`, and return the new step. */
  #begin(state, player) {
    const ctx = copyOf(state.ctx);
    const step = (this.#step = { state, player, ctx, data: {}, events: null, running: undefined, runningCtx: ctx });
    this.#dice.state = state.plugins.random?.data ?? { seed: "0" };
    for (const { name, api } of this.#rules.plugins) {
      const data = (step.data[name] = copyOf(state.plugins[name]?.data ?? {}));
      if (api) this.#offer(name, api({ G: state.G, ctx, data, game: this.#rules, playerID: player }));
    }
    return step;
  }

  #offer(name, api) {
    this.#apis[name] = api;
    this.#plugins[name] = { api };
  }

  /** Return the data that one of the game's own plugins would keep of the step so far. */
  #flushed({ name, flush }, G, ctx) {
    const data = this.#step.data[name];
    return flush ? flush({ G, ctx, game: this.#rules, api: this.#apis[name], data }) : data;
  }

  #move({ ctx, player }, { move: name, args }, G) {
    const move = this.#rules.flow.getMove(ctx, name, player);
    if (!move) return INVALID_MOVE;
    if (!this.#wrappedMoves.has(move)) {
      this.#wrappedMoves.set(move, this.#wrapped(move.move ?? move, "MOVE", this.#rules.plugins));
    }
    return this.#wrappedMoves.get(move)(G, ctx, player, copyOf([].concat(args)));
  }

  /** Return, by name, the hooks of a turn or a phase as functions from a state to its new `G`. */
  #quickHooks(part, methods, plugins) {
    const quick = ([name, method]) => {
      if (!part[name] && !plugins.some(({ fnWrap }) => fnWrap)) return [name, (state) => state.G];
      const hook = this.#wrapped(part[name] ?? (() => {}), method, plugins);
      return [name, (state) => hook(plainCopyOf(state.G), state.ctx, state.playerID ?? state.ctx.playerID, [])];
    };
    return Object.fromEntries(Object.entries(methods).map(quick));
  }

  /** Return a move or a hook, inside any plugins' wrappers, as a function that gives the new `G`. */
  #wrapped(own, method, plugins) {
    const { takesOneContext } = this.#library;
    const givingG = (first, ...rest) => {
      const result = own(first, ...rest);
      return result !== undefined ? result : takesOneContext ? first.G : first;
    };
    const whole = plugins.reduce((inner, { fnWrap }) => (fnWrap ? fnWrap(inner, method) : inner), givingG);
    return (G, ctx, playerID, args) => {
      const [step, apis] = [this.#step, this.#apis];
      step.running = method;
      step.runningCtx = ctx;
      const result = takesOneContext
        ? whole(Object.assign({ G, ctx, playerID }, apis), ...args)
        : whole(G, Object.assign(playerID === undefined ? {} : { playerID }, ctx, apis), ...args);
      step.running = undefined;
      return result;
    };
  }

  /** Return `events` for the game's functions. The library's own queue is made only for a move that uses it. */
  #eventsApi() {
    const queued = (name, args) => {
      const step = this.#step;
      const [{ flow }, { ctx }] = [this.#rules, step.state];
      // Up to 0.45 the queue is given `ctx` later, and knows nothing of the function that is running.
      const tracksTurns = "updateTurnContext" in this.#Events.prototype;
      step.events ??= (tracksTurns ? new this.#Events(flow, ctx, step.player) : new this.#Events(flow, step.player)).api(ctx);
      if (tracksTurns) machineryOf(step.events).updateTurnContext(step.runningCtx, step.running);
      step.events[name](...args);
    };
    // The library itself still wraps the game's `onEnd`, and reports that here.
    const reports = {
      updateTurnContext: (ctx, method) => Object.assign(this.#step, { running: method, runningCtx: ctx }),
      unsetCurrentMethod: () => (this.#step.running = undefined),
    };
    const events = this.#rules.flow.eventNames.map((name) => [name, (...args) => queued(name, args)]);
    return { ...Object.fromEntries(events), _private: reports, _obj: reports };
  }
}
