// A boardgame.io game as Ladderproof's rules. Its host uses this file, and so can your client:
//
//   import * as internal from "boardgame.io/internal";
//   const state = new (adapt(MyGame, internal))().at(client.store.getState());
//   const { move, event, args } = state.moveOf(chooseAction(tier, "default", state, seed, ply));

/** `internal` is the module "boardgame.io/internal". */
export function adapt(game, internal, name) {
  if (typeof game.ai?.enumerate !== "function") {
    throw new Error("the game has no ai.enumerate: add  ai: { enumerate: (G, ctx) => [{ move, args }] }");
  }
  const own = game.ladderproof ?? {};
  // Undo would keep every earlier position.
  const rules = internal.ProcessGameConfig({ ...game, disableUndo: true });
  const reducer = internal.CreateGameReducer({ game: rules });

  class State {
    constructor(state) {
      this.state = state;
      this.options = null;
    }

    /** Where several players are active at once, the first of them moves. */
    toMove() {
      const { gameover, activePlayers, currentPlayer } = this.state.ctx;
      return gameover === undefined ? Number(Object.keys(activePlayers ?? {})[0] ?? currentPlayer) : null;
    }

    /** Each is text, such as `clickCell(4)`. */
    legalActions() {
      if (!this.options) {
        const listed = game.ai.enumerate(this.state.G, this.state.ctx, String(this.toMove()));
        this.options = new Map(listed.map(spelt));
      }
      return [...this.options.keys()];
    }

    /** The `move` or `event`, and its `args`, that a legal action stands for. */
    moveOf(action) {
      if (!this.options) this.legalActions();
      return this.options.get(action);
    }

    play(action) {
      const { move, event, args } = this.moveOf(action);
      const payload = { type: move ?? event, args, playerID: String(this.toMove()) };
      const next = reducer(this.state, { type: move ? "MAKE_MOVE" : "GAME_EVENT", payload });
      if (next.transients?.error) {
        throw new Error(`boardgame.io refused it (${next.transients.error.type}): let ai.enumerate list only legal moves`);
      }
      [this.state, this.options] = [next, null];
    }

    winner() {
      const { gameover } = this.state.ctx;
      const winner = String(gameover?.winner ?? gameover);
      if (winner === "0" || winner === "1") return Number(winner);
      if (gameover === undefined || gameover === true || gameover?.draw || gameover?.winner === null) return null;
      throw new Error(`the game ended with ${JSON.stringify(gameover)}: end it with { winner: playerID } or { draw: true }`);
    }

    /** What a client of that player is sent. */
    view(seat) {
      const { G, ctx } = this.state;
      const playerID = String(seat);
      return { G: rules.playerView({ G, ctx, playerID }), ctx, playerID };
    }

    observation(seat) {
      const seen = this.view(seat);
      if (own.observation) return own.observation(seen);
      return { G: seen.G, phase: seen.ctx.phase, stage: seen.ctx.activePlayers?.[seat], moves: seen.ctx.numMoves };
    }

    render(seat) {
      const seen = seat == null ? this.state : this.view(seat);
      return own.render ? own.render(seen) : JSON.stringify(seen.G);
    }
  }

  const extend = (wanted, methods) => wanted && Object.assign(State.prototype, methods);
  extend(own.scores, {
    scores() {
      return own.scores(this.state);
    },
  });
  extend(own.actionFeatures, {
    actionFeatures() {
      const seen = this.view(this.toMove());
      return this.legalActions().map((action) => own.actionFeatures(seen, this.moveOf(action)));
    },
  });
  // boardgame.io never changes a state in place, so a copy needs only dice of its own.
  extend(!game.playerView || own.redraw, {
    searchCopy(seed) {
      const { G, ctx, plugins } = this.state;
      const twin = { ...this.state, plugins: { ...plugins, random: { data: { seed: String(seed) } } } };
      if (own.redraw) {
        const setup = ({ random }) => own.redraw({ G: structuredClone(G), ctx, playerID: String(this.toMove()), random });
        twin.G = internal.InitializeGame({ game: { setup, seed: `redraw ${seed}` } }).G;
      }
      return new State(twin);
    },
  });

  return class {
    static name = game.name ?? name;
    static boards = own.boards;
    static features = own.features;
    static tunables = own.tunables;
    static hiddenInformation = Boolean(game.playerView);
    static luckInPlainView = !game.playerView;

    /** The `setupData` of the game's `setup` is the board, or if it has tunables, those and `board`. */
    constructor(board, numbers) {
      this.setupData = numbers ? { board, ...numbers } : board;
    }

    newState(seed) {
      const seeded = { ...rules, seed: String(seed) };
      return this.at(internal.InitializeGame({ game: seeded, numPlayers: 2, setupData: this.setupData }));
    }

    /** From boardgame.io's own state, with `G`, `ctx` and `plugins`. */
    at(state) {
      return new State(state);
    }
  };
}

function spelt(option) {
  const { type, payload } = option;
  const { move, event, args } = payload ? { [type === "GAME_EVENT" ? "event" : "move"]: payload.type, args: payload.args } : option;
  return [`${move ?? event}(${JSON.stringify([].concat(args ?? [])).slice(1, -1)})`, { move, event, args: args ?? [] }];
}
