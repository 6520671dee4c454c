// What follows a move where one player is active at a time: the ends of turns, phases and the game.
//
// boardgame.io's own flow copies its state at every step, which takes most of a simple game's time. This changes one
// private state in place. It gives up at a stage or anything else unusual, and its route is checked against the library.

/** A longer chain of steps may be a loop, which the library has its own ways to end. */
const MOST_STEPS = 60;

export class NotPlainFlow extends Error {}

function giveUp() {
  throw new NotPlainFlow();
}

/** Whether `ctx` has no stage, and nothing left over from one. */
export const isPlainAt = ({ activePlayers, _activePlayersNumMoves: counts, _prevActivePlayers: earlier }) =>
  !activePlayers && !Object.keys(counts ?? {}).length && !earlier?.length;

/**
 * A *run* is `{ G, ctx, playerID, route, steps }`, in which `route` names the steps so far. A step returns the next, or
 * null if there is none. It returns undefined if it has ended the game, or done nothing.
 */
export class PlainFlow {
  #game;
  #noPhase;
  #onEnd;
  #ask;

  /**
   * `game` is a definition whose defaults the library has filled in, and whose hooks in `wrapped` give a run's new `G`,
   * as does `onEnd`. `ask(trigger, run)` calls one of the game's functions that only reads.
   */
  constructor(game, onEnd, ask) {
    [this.#game, this.#onEnd, this.#ask] = [game, onEnd, ask];
    this.#noPhase = { turn: game.turn };
  }

  #phaseOf({ ctx }) {
    return ctx.phase ? this.#game.phases[ctx.phase] : this.#noPhase;
  }

  /** Take the steps that follow a move of `player`, which `isCounted` unless it has `noLimit`. */
  afterMove(run, player, isCounted) {
    const { turn } = this.#phaseOf(run);
    if (isCounted) run.ctx.numMoves++;
    run.playerID = player;
    run.G = turn.wrapped.onMove(run);
    run.playerID = undefined;
    const endTurnIfDue = () => {
      const ending = run.ctx.numMoves >= (turn.maxMoves || turn.moveLimit || Infinity) || this.#ask(turn.endIf, run);
      return ending ? this.#endTurn(run, ending) : undefined;
    };
    this.#follow(run, () => endTurnIfDue);
  }

  /** Take the steps of one of the game's events. */
  afterEvent(run, name, [given]) {
    const steps = {
      endTurn: () => this.#endTurn(run, given),
      endPhase: () => this.#endPhase(run),
      setPhase: () => this.#endPhase(run, { next: given }),
      endGame: () => this.#endGame(run, given ?? true),
    };
    this.#follow(run, steps[name] ?? giveUp);
  }

  /** Take `first`, and the steps that it leads to. After each, the end of the game or the phase goes before the next. */
  #follow(run, first) {
    const ended = [];
    for (let step = first; step;) {
      if (++run.steps > MOST_STEPS) giveUp();
      const phaseBefore = run.ctx.phase;
      const next = step();
      if (next === undefined) return;
      if (phaseBefore && run.ctx.phase === null && ended.push(phaseBefore) > new Set(ended).size) giveUp();
      const gameover = this.#ask(this.#game.endIf, run);
      const ending = !gameover && this.#ask(this.#phaseOf(run).endIf, run);
      step = gameover ? () => this.#endGame(run, gameover) : ending ? () => this.#endPhase(run, ending) : next;
    }
  }

  #endTurn(run, given) {
    const [{ ctx }, next] = [run, given?.next];
    const { turn } = this.#phaseOf(run);
    if (ctx.numMoves < (turn.minMoves ?? turn.moveLimit) || given?.remove) giveUp();
    run.route += next === undefined ? " turn" : " given turn";
    run.G = turn.wrapped.onEnd(run);
    return () => {
      const place = next === undefined ? this.#ask(turn.order.next, run) : ctx.playOrder.indexOf(next);
      if (place === undefined) return () => this.#endPhase(run);
      ctx.playOrderPos = place;
      ctx.currentPlayer = next ?? String(ctx.playOrder[place]);
      return () => this.#beginTurn(run);
    };
  }

  #beginTurn(run) {
    const { turn } = this.#phaseOf(run);
    if (turn.activePlayers) giveUp();
    run.ctx.turn++;
    run.ctx.numMoves = 0;
    run.G = turn.wrapped.onBegin(run);
    return null;
  }

  #endPhase(run, { next } = {}) {
    const { ctx } = run;
    const phase = this.#phaseOf(run);
    run.route += ` end ${ctx.phase}`;
    run.G = phase.turn.wrapped.onEnd(run);
    this.#leave(run, phase);
    return () => {
      ctx.phase = next || (typeof phase.next === "function" ? this.#ask(phase.next, run) : phase.next) || null;
      if (ctx.phase === null || !this.#phaseOf(run)) giveUp();
      return () => this.#beginPhase(run);
    };
  }

  #leave(run, phase) {
    if (phase !== this.#noPhase) run.G = phase.wrapped.onEnd(run);
    run.ctx.phase = null;
  }

  #beginPhase(run) {
    const { ctx } = run;
    const { wrapped, turn } = this.#phaseOf(run);
    run.route += ` begin ${ctx.phase}`;
    run.G = wrapped.onBegin(run);
    return () => {
      const playOrder =
        this.#ask(turn.order.playOrder, run) ?? Array.from({ length: ctx.numPlayers }, (_, id) => String(id));
      ctx.playOrderPos = this.#ask(turn.order.first, run);
      ctx.playOrder = playOrder;
      ctx.currentPlayer = String(playOrder[ctx.playOrderPos]);
      return this.#beginTurn(run);
    };
  }

  #endGame(run, gameover) {
    run.route += " over";
    this.#leave(run, this.#phaseOf(run));
    run.ctx.gameover = gameover;
    run.G = this.#onEnd(run);
    return undefined;
  }
}
