// Exported tiers as boardgame.io's own kind of bot.
import { draw, DRAW_RANGE } from "../draw.mjs";
import { moverIn } from "./client.mjs";
import { reduxAction } from "./options.mjs";
import { adapt } from "./rules.mjs";

/** A joined bot waits this many milliseconds before a move, as those of Local() do. */
const USUAL_DELAY = 100;

/** Return a bot's class for each tier, by name. `tiers` is the exported module, and `internal` "boardgame.io/internal". */
export function botsFor(tiers, internal) {
  const rulesByGame = new WeakMap();

  /** Return the `board` and its `rules`: the `wanted` one, or else the game's first that seats so many players. */
  function settingOf(game, numPlayers, wanted) {
    if (!rulesByGame.has(game)) rulesByGame.set(game, { Rules: adapt(game, internal), byBoard: new Map() });
    const { Rules, byBoard } = rulesByGame.get(game);
    const on = (board) => {
      if (!byBoard.has(board)) byBoard.set(board, new Rules(board === "default" ? undefined : board));
      return byBoard.get(board);
    };
    const boards = Array.from(Rules.boards ?? ["default"]);
    const board = wanted ?? boards.find((each) => on(each).seats === numPlayers) ?? boards[0];
    return { board, rules: on(board) };
  }

  function botClass(tier, wantedBoard) {
    /** Return the `choose` of one seat. Its seed is new for each game, unless one is given. */
    function chooser(board, givenSeed) {
      let [seed, lastPly] = [0, Infinity];
      return (state, ply) => {
        if (ply < lastPly) seed = givenSeed ?? Math.floor(Math.random() * DRAW_RANGE);
        lastPly = ply;
        return tiers.chooseAction(tier, board, state, seed, ply);
      };
    }

    return class TierBot {
      #game;
      #seed;
      #seats = new Map();

      /** Local() makes one of these for each seat in its `bots`. */
      constructor({ game, seed }) {
        [this.#game, this.#seed] = [game, Number.isSafeInteger(seed) ? seed : undefined];
      }

      /** Return this tier's bot for another of the game's boards. */
      static on(board) {
        return botClass(tier, board);
      }

      /** Return the bot for a level on the dial, such as 2.5, in place of this tier. */
      static at(level) {
        return botClass(level, wantedBoard);
      }

      /** Have the tier play a seat in any client from now on. Return a function that stops it. */
      static join(client, { playerID = client.playerID, delay = USUAL_DELAY, seed } = {}) {
        let [move, timer] = [null, null];
        const wake = () => {
          const state = client.store.getState();
          if (state && !move) {
            const { board, rules } = settingOf(client.game, state.ctx.numPlayers, wantedBoard);
            const [bot, choose] = [rules.join(client, playerID), chooser(board, seed)];
            move = () => bot.move(choose);
          }
          clearTimeout(timer);
          if (move) timer = setTimeout(move, delay);
        };
        wake();
        const unsubscribe = client.store.subscribe(wake);
        return () => {
          unsubscribe();
          clearTimeout(timer);
        };
      }

      /** Return the player's `action` in the master's `state`. Local() asks after every move that leaves them active. */
      async play(state, playerID) {
        if (!this.#seats.has(playerID)) {
          const { board, rules } = settingOf(this.#game, state.ctx.numPlayers, wantedBoard);
          const seed = this.#seed === undefined ? undefined : draw(this.#seed, Number(playerID));
          this.#seats.set(playerID, { seat: rules.seat(playerID), choose: chooser(board, seed) });
        }
        const { seat, choose } = this.#seats.get(playerID);
        seat.notice(state, moverIn(state.deltalog, state));
        const option = seat.nextOption(choose, true);
        // Local() has no way for a bot to wait, except never to answer.
        return option ? { action: reduxAction(playerID, option) } : new Promise(() => {});
      }
    };
  }

  return Object.fromEntries([...tiers.TIER_NAMES, ...tiers.PERSONALITIES].map((tier) => [tier, botClass(tier)]));
}
