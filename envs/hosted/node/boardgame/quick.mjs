// Making a move without most of boardgame.io's overhead.
//
// Its reducer spends its time on Immer's proxies, on building every plugin anew for each move, and on copying its state.
// Here a function of the game's gets a plain copy of `G`, and the plugins are built once. What follows the move is worked
// out by `PlainFlow`, or where there are stages, by the installed library's own flow. Each kind of move is checked against
// the reducer: at first every time, and then ever more seldom. A kind that differs at first is left to the reducer.
import { restartDice } from "../chance.mjs";
import { copyOf, plainCopyOf, sameData } from "./data.mjs";
import { GameError } from "./errors.mjs";
import { machineryOf, rollingAfter } from "./library.mjs";
import { reduxAction, textOf } from "./options.mjs";
import { isPlainAt, NotPlainFlow, PlainFlow } from "./plain-flow.mjs";

const INVALID_MOVE = "INVALID_MOVE";
/** A kind of move is checked this many times in a row, and after that whenever its count has doubled. */
const FIRST_CHECKS = 8;
/** A move that fails a later check is tried this many more times, before the run is stopped. */
const RETRIALS = 10;
/** Sifting a list of moves is given up once those that were not refused outnumber the others by this many. */
const MOST_UNREFUSED = 16;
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

const diceIn = (state) => state.plugins.random?.data ?? { seed: "0" };

export class QuickPath {
  #library;
  #rules;
  #comparable;
  #plainFlow;
  #Events;
  /** From 0.46 on, an event knows the turn in which it was asked for, and the function that asked. */
  #tracksTurns;
  #dice;
  /** These are the plugins as the library's flow reads them from a state, `{ [name]: { api } }`, and the same by name. */
  #plugins = {};
  #apis = {};
  /** How often each kind of move has been made, or null for one that is left to the reducer. */
  #uses = new Map();
  #wrappedMoves = new Map();
  /** This is the move in hand: its `state` and `player`, the events that it has `asked` for, and its `route` so far. */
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
    const { onEnd } = this.#quickHooks(config, { onEnd: "GAME_ON_END" }, config.plugins);
    this.#rules = library.processed(config);
    this.#plainFlow = new PlainFlow(config, onEnd, (trigger, run) => trigger && this.#called(trigger, run.G, run.ctx));
    // The library's flow calls a hook through `wrapped`, where it has put one that uses Immer.
    for (const [part, quick] of hooks) Object.assign(part.wrapped, quick);

    const { random, events } = library.newApis("0");
    [this.#dice, this.#Events] = [machineryOf(random), machineryOf(events).constructor];
    this.#tracksTurns = "updateTurnContext" in this.#Events.prototype;
    this.#offer("random", random);
    this.#offer("events", this.#eventsApi());
    this.#offer("log", { setMetadata() {} });
    /** A plugin that judges or rewrites a whole state needs the reducer. */
    this.isOpen = isWanted && config.plugins.every((plugin) => !plugin.isInvalid && !plugin.dangerouslyFlushRawState);
  }

  /** Return the state after an option, as `Library.reduced` would. */
  reduced(state, player, option) {
    const quick = this.isOpen ? this.#tried(state, player, option) : null;
    const kind =
      quick &&
      `${state.ctx.phase} ${state.ctx.activePlayers?.[player]} ${option.move ?? option.event}${this.#step.route}`;
    const uses = this.#uses.get(kind);
    if (!quick || uses === null) return this.#library.reduced(state, player, option);
    const count = (uses ?? 0) + 1;
    const isDue = count <= FIRST_CHECKS || Number.isInteger(Math.log2(count));
    const real = isDue ? this.#library.reduced(state, player, option) : quick;
    const agrees = !isDue || this.#areAlike(quick, real);
    if (!agrees && count > FIRST_CHECKS) {
      if (this.#agreesOnRetrial(state, player, option)) return real;
      const problem = `${textOf(option)} gave another state on Ladderproof's quick path than in boardgame.io's reducer`;
      throw new GameError(`${problem}: add  ladderproof: { quick: false }`, option.move);
    }
    this.#uses.set(kind, agrees ? count : null);
    return agrees ? quick : real;
  }

  #areAlike(quick, real) {
    return quick && real.refusal === undefined && sameData(this.#comparable(quick), this.#comparable(real));
  }

  /** A move that stores the time differs only if the clock ticks between the two ways. */
  #agreesOnRetrial(state, player, option) {
    const agrees = () =>
      this.#areAlike(this.#tried(state, player, option), this.#library.reduced(state, player, option));
    return Array.from({ length: RETRIALS }).some(agrees);
  }

  /**
   * Call only a move's own function, on a `copy` of the state's `G`, or without one, through the library's Immer.
   * Return the `G` that it leaves and whether it `hasOtherEffects`, or null if it returns INVALID_MOVE.
   */
  moveAlone(state, player, option, copy) {
    return quickly(state, () => {
      const step = this.#begin(state, player, true);
      const moved = copy
        ? this.#move(step, option, copy)
        : this.#rules.processMove(this.#flowState(state.G, step.ctx), reduxAction(player, copyOf(option)).payload);
      if (moved === INVALID_MOVE) return null;
      const changes = (plugin) => !sameData(this.#flushed(plugin, moved, step.ctx), state.plugins[plugin.name]?.data);
      return { G: moved, hasOtherEffects: step.asked.length > 0 || this.#library.ownPlugins.some(changes) };
    });
  }

  /**
   * Return `options` without moves that return INVALID_MOVE, though some may remain. Most of a long list are refused at
   * a glance, so they share one copy of `G`. In case one changes that, they are then all called again on a new copy,
   * which is compared once.
   */
  withoutRefused(state, player, options) {
    return quickly(state, () => {
      let [step, G] = [];
      const startAfresh = () => ([step, G] = [this.#begin(state, player, true), plainCopyOf(state.G)]);
      const isRefused = (option) => {
        this.#dice.state = diceIn(state);
        restartDice();
        try {
          return this.#move(step, option, G) === INVALID_MOVE;
        } catch {
          return false;
        }
      };
      const [refused, others] = [[], []];
      startAfresh();
      for (const option of options) {
        if (others.length > refused.length + MOST_UNREFUSED) return options;
        if (option.move && isRefused(option)) refused.push(option);
        else {
          others.push(option);
          startAfresh();
        }
      }
      startAfresh();
      const leavesNoTrace = () => sameData([G, this.#storedCtx(step.ctx)], [state.G, state.ctx]);
      return refused.every(isRefused) && leavesNoTrace() ? others : options;
    });
  }

  /** Return the state after an option, or null if anything unusual happens, which the reducer can explain. */
  #tried(state, player, option, isPlain = isPlainAt(state.ctx)) {
    try {
      return quickly(state, () => this.#after(state, player, option, isPlain));
    } catch (error) {
      return error instanceof NotPlainFlow ? this.#tried(state, player, option, false) : null;
    }
  }

  #after(state, player, option, isPlain) {
    const { flow, plugins: gamePlugins } = this.#rules;
    if (state.ctx.gameover !== undefined || !flow.isPlayerActive(state.G, state.ctx, player)) return null;
    const step = this.#begin(state, player, isPlain);
    const G = option.move ? this.#move(step, option, plainCopyOf(state.G)) : state.G;
    const next =
      G === INVALID_MOVE ? null : isPlain ? this.#byPlainFlow(step, option, G) : this.#byLibrarysFlow(step, option, G);
    if (!next) return null;
    const plugins = Object.assign({}, state.plugins);
    plugins.random = { data: this.#dice.getState() };
    for (const plugin of gamePlugins) {
      if (plugin.flush) plugins[plugin.name] = { data: this.#flushed(plugin, next.G, next.ctx) };
    }
    return { G: next.G, ctx: this.#storedCtx(next.ctx), plugins, _stateID: state._stateID + 1 };
  }

  /** Return the `G` and `ctx` after the steps of a move that has left `G`, or of an event, and of all that they ask for. */
  #byPlainFlow(step, { move, event, args }, G) {
    const { ctx, player, asked, state } = step;
    const run = { G, ctx, playerID: undefined, route: " plain", steps: 0 };
    if (move) this.#plainFlow.afterMove(run, player, !this.#rules.flow.getMove(ctx, move, player).noLimit);
    else this.#plainFlow.afterEvent(run, event, [].concat(args));
    for (const { name, given, turn, phase, running } of asked) {
      const since = this.#tracksTurns ? { turn, phase } : state.ctx;
      const isStale =
        name === "endTurn" ? since.turn !== ctx.turn : name.endsWith("Phase") && since.phase !== ctx.phase;
      run.route += ` ${name} from ${running}`;
      if (!isStale && !(this.#tracksTurns && ctx.gameover)) this.#plainFlow.afterEvent(run, name, given);
    }
    step.route = run.route;
    return run;
  }

  /** Do the same by the library's flow, or return null if it finds fault with an event. */
  #byLibrarysFlow(step, option, G) {
    const [{ flow }, action] = [this.#rules, reduxAction(step.player, option)];
    let next = this.#flowState(G, step.ctx);
    next = option.move ? flow.processMove(next, action.payload) : flow.processEvent(next, action);
    if (step.events) next = machineryOf(step.events).update(next);
    return next.plugins.events?.data?.error ? null : next;
  }

  // Up to 0.49 the game's functions find the plugins in `ctx`, so during a move it holds those, and `playerID`.

  #flowState(G, ctx) {
    return { G, ctx, plugins: this.#library.takesOneContext ? this.#plugins : {} };
  }

  #flowCtx(stored) {
    const ctx = {};
    for (const key in stored) ctx[key] = copyOf(stored[key]);
    if (this.#library.takesOneContext) return ctx;
    ctx.playerID = undefined;
    return Object.assign(ctx, this.#apis);
  }

  #storedCtx(ctx) {
    if (this.#library.takesOneContext) return ctx;
    const stored = {};
    for (const key in ctx) if (key !== "playerID" && this.#apis[key] === undefined) stored[key] = ctx[key];
    return stored;
  }

  /** Make the plugins ready for a move of `player` in `state`, and return the new step. */
  #begin(state, player, isPlain) {
    const { ctx } = state;
    const step = {
      state,
      player,
      isPlain,
      ctx,
      route: "",
      data: {},
      asked: [],
      events: null,
      running: undefined,
      runningCtx: ctx,
    };
    this.#step = step;
    this.#dice.state = diceIn(state);
    for (const { name, api } of this.#rules.plugins) {
      const data = (step.data[name] = copyOf(state.plugins[name]?.data ?? {}));
      if (api) this.#offer(name, api({ G: state.G, ctx, data, game: this.#rules, playerID: player }));
    }
    step.ctx = this.#flowCtx(ctx);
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
      const step = this.#step;
      step.running = method;
      step.runningCtx = ctx;
      const result = this.#called(whole, G, ctx, playerID, args);
      step.running = undefined;
      return result;
    };
  }

  /** Call one of the game's functions as the installed library would. */
  #called(own, G, ctx, playerID, args = []) {
    if (this.#library.takesOneContext) return own(Object.assign({ G, ctx, playerID }, this.#apis), ...args);
    ctx.playerID = playerID;
    const result = own(G, ctx, ...args);
    ctx.playerID = undefined;
    return result;
  }

  /** Return `events` for the game's functions. The library's own queue is made only for a move that uses it. */
  #eventsApi() {
    const queued = (name, given) => {
      const step = this.#step;
      const { running, player, state } = step;
      if (step.isPlain)
        return void step.asked.push({ name, given, turn: step.ctx.turn, phase: step.ctx.phase, running });
      const { flow } = this.#rules;
      step.events ??= (
        this.#tracksTurns ? new this.#Events(flow, state.ctx, player) : new this.#Events(flow, player)
      ).api(state.ctx);
      if (this.#tracksTurns) machineryOf(step.events).updateTurnContext(step.runningCtx, running);
      step.events[name](...given);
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
