// One seat in a boardgame.io client.
import { sameData } from "./data.mjs";
import { GameError } from "./errors.mjs";
import { reduxAction } from "./options.mjs";
import { mayHoldChoiceFrom, Position } from "./position.mjs";

export const JOIN_THE_CLIENT = "call join(client, playerID) before the first move, and play through its move()";
export const MAY_HOLD_A_CHOICE = `several players were active, so this state may hold a choice that the bot must not see: ${JOIN_THE_CLIENT}`;

/** One seat follows every move of the game, so that it knows which of the others' choices it must not see. */
export class Seat {
  #Snapshot;
  #stateOf;
  #latest = null;
  /** The position at the latest snapshot. It is null for a view, and where we may have missed a pending choice. */
  #position = null;
  /** The option that we have given since the latest snapshot. */
  sent = null;

  constructor(player, Snapshot, stateOf) {
    [this.player, this.#Snapshot, this.#stateOf] = [player, Snapshot, stateOf];
  }

  /**
   * Return the option that `choose(state, ply)` picks, or null if it is not this seat's turn. If the seat
   * `mayGoFirst`, it does not wait for a later seat that could move too.
   */
  nextOption(choose, mayGoFirst = false) {
    const position = this.#positionIfAsked(mayGoFirst);
    if (!position) return null;
    const option = position.optionFor(choose(this.#stateOf(position), position.real.state._stateID));
    const next = position.isBlind ? position.after(option) : null;
    if (next?.real !== position.real) return (this.sent = option);
    // A pending choice has ruled this move out.
    this.#position = next;
    return this.nextOption(choose, mayGoFirst);
  }

  #positionIfAsked(mayGoFirst) {
    const [latest, player] = [this.#latest, this.player];
    if (this.sent || !latest?.canMove(player)) return null;
    if (latest.isView) return this.#anotherGoesFirst() ? null : new Position(latest, player);
    if (!this.#position) throw new GameError(MAY_HOLD_A_CHOICE);
    const { real, mover, rounds } = this.#position;
    if (mover === player) return this.#position;
    return mayGoFirst && mover > player ? new Position(real, player, rounds) : null;
  }

  /** A view may not tell whether another player has moves left, so we wait only for the first move of their own turn. */
  #anotherGoesFirst() {
    const { currentPlayer, numMoves } = this.#latest.state.ctx;
    try {
      return currentPlayer !== this.player && numMoves === 0 && this.#latest.canMove(currentPlayer);
    } catch {
      return true; // Finding that player's moves needs their secrets.
    }
  }

  /** Take in a state of a store. `mover` is the player whose move led to it, if that is known. */
  notice(state, mover, isFromServer) {
    const next = this.#Snapshot.of(state, isFromServer);
    if (!next.isView && !(this.#position && state._stateID <= this.#latest.state._stateID + 1)) this.#catchUp(state);
    const movesSince = this.#latest && state._stateID - this.#latest.state._stateID;
    if (movesSince === 0 && sameData(next.data(), this.#latest.data())) return;
    if (movesSince === 1 && this.#position) return this.#step(next, mover);
    this.#position = next.isView || mayHoldChoiceFrom(state, this.player) ? null : Position.at(next);
    [this.#latest, this.sent] = [next, null];
  }

  /** Follow the moves of this turn that we have missed, if the state's undo stack holds them. */
  #catchUp({ _undo: undo = [], _stateID, ctx }) {
    if (!ctx.activePlayers || undo.length < 2 || !undo.every((entry, k) => entry.plugins && (!k || entry.playerID)))
      return;
    const firstID = _stateID + 1 - undo.length;
    const snapshotAt = (index) => this.#Snapshot.of({ ...undo[index], _stateID: firstID + index }, false);
    let known = this.#position ? this.#latest.state._stateID - firstID : -1;
    if (!undo[known] || !sameData(snapshotAt(known).data(), this.#latest.data())) {
      [known, this.sent, this.#latest] = [0, null, snapshotAt(0)];
      this.#position = Position.at(this.#latest);
    }
    while (++known < undo.length) this.#step(snapshotAt(known), undo[known].playerID);
  }

  /** Follow one move. One whose `mover` is unknown is ours only if we have sent an event, for which no log names one. */
  #step(next, mover = this.sent?.event && this.player) {
    this.#position =
      mover === this.player
        ? this.#position.following(mover, next, this.sent)
        : this.#position.following(mover ?? this.#likelyMover(this.#latest, next), next);
    [this.#latest, this.sent] = [next, null];
  }

  /** The log names no player for an event. It was one whom it took out of their stage, or else the one we expected. */
  #likelyMover(before, after) {
    const others = before.activePlayers.filter((player) => player !== this.player);
    const changed = others.filter((player) => before.stageOf(player) !== after.stageOf(player));
    const suspects = changed.length ? changed : others;
    const expected = this.#position.mover;
    return suspects.includes(expected) ? expected : (suspects[0] ?? expected);
  }
}

/** A `Seat` that watches a client, and moves through it. */
export class ClientBot {
  #client;
  #seat;

  constructor(client, seat) {
    [this.#client, this.#seat] = [client, seat];
    if (client.multiplayer && client.playerID !== seat.player) {
      throw new GameError(
        `in a multiplayer game the bot needs a client of its own: make one with playerID: "${seat.player}"`,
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
    const option = this.#seat.nextOption(choose);
    if (option) this.#client.store.dispatch(reduxAction(this.#seat.player, option, this.#client.credentials));
    return option !== null;
  }

  #followOwnStore() {
    const seat = this.#seat;
    this.#watchStore((state) => seat.notice(state, seat.sent ? seat.player : moverIn(state.deltalog, state)));
  }

  /**
   * Under Local(), the master is in this very page, and has the whole state. It takes one subscriber, so we
   * call the last one too.
   */
  #followLocalMaster(master) {
    // Before 0.40 a match was called a game.
    const matchOf = ({ matchID, gameID }) => matchID ?? gameID;
    const earlierSubscriber = master.subscribeCallback;
    master.subscribe((update) => {
      if (matchOf(update) === matchOf(this.#client.transport))
        this.#seat.notice(update.state, update.action?.payload.playerID);
      earlierSubscriber(update);
    });
    const { state } = master.storageAPI.fetch(matchOf(this.#client.transport), { state: true });
    if (state) this.#seat.notice(state);
  }

  #followServer() {
    this.#watchStore((state) => {
      // A client first shows its guess at a move's result, which unlike the server's states has a `deltalog`.
      if (!state || state.deltalog) return;
      // Another's move may have overtaken ours. The log tells, once the client has added to it.
      queueMicrotask(() => this.#seat.notice(state, moverIn(this.#client.log, state), true));
    });
  }

  #watchStore(listener) {
    const { store } = this.#client;
    listener(store.getState()); // If this refuses the match, the client is left as it was.
    store.subscribe(() => listener(store.getState()));
  }
}

/** Return the player whose move, among these entries of a log, led to `state`. For an event there is none. */
export function moverIn(log, state) {
  const move = log?.find((entry) => entry._stateID === state._stateID - 1 && entry.action.type === "MAKE_MOVE");
  return move?.action.payload.playerID?.toString();
}
