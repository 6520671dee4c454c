// Small games for boardgame.io 0.50, in which both players are active or plugins hold data.
import { EffectsPlugin } from "bgio-effects/plugin";
import { INVALID_MOVE } from "boardgame.io/core";
import { PluginPlayer } from "boardgame.io/plugins";

const each = (move, values) => values.map((value) => ({ move, args: [value] }));
const higherWins = ([first, second]) => (first === second ? { draw: true } : { winner: first > second ? "0" : "1" });
const ALL_ONCE = { activePlayers: { all: null, maxMoves: 1 } };

/** Rock, paper, scissors. Nothing hides the first throw, and the features and the scores read it. */
export const Rps = {
  name: "rps",
  setup: () => ({ throws: [null, null] }),
  turn: ALL_ONCE,
  moves: { show: ({ G, playerID }, hand) => void (G.throws[playerID] = hand) },
  endIf: ({ G: { throws } }) => (throws.includes(null) ? undefined : higherWins([(throws[0] - throws[1] + 4) % 3, 1])),
  ai: { enumerate: () => each("show", [0, 1, 2]) },
  ladderproof: {
    features: ["beats"],
    actionFeatures: ({ G, playerID }, { args }) => [Number(G.throws[1 - playerID] === (args[0] + 2) % 3)],
    scores: ({ G }) => G.throws.map(Number),
  },
};

/** The same, where only ai.enumerate says who has finished, and it lists the winning answer first. */
export const Unlimited = {
  ...Rps,
  turn: { activePlayers: { all: null } },
  ai: {
    enumerate: (G, _, id) =>
      G.throws[id] === null
        ? each(
            "show",
            [1, 2, 3].map((k) => (G.throws[1 - id] + k) % 3),
          )
        : [],
  },
};

/** The same, with a playerView that hides only something else. */
export const Careless = {
  ...Rps,
  setup: () => ({ throws: [null, null], secret: 1 }),
  playerView: ({ G }) => ({ throws: G.throws }),
  ladderproof: { ...Rps.ladderproof, redraw: ({ G }) => G },
};

/** The same, where the throws come after a first move that makes both players active. */
export const Later = {
  ...Rps,
  turn: {},
  moves: { ...Rps.moves, begin: ({ events }) => events.setActivePlayers(ALL_ONCE.activePlayers) },
  ai: { enumerate: (_, ctx) => (ctx.activePlayers ? each("show", [0, 1, 2]) : [{ move: "begin" }]) },
};

/** Three turns of sealed bids, which the author hides and redraws. */
export const Sealed = {
  name: "sealed",
  setup: () => ({ bids: [null, null], points: [0, 0] }),
  playerView: ({ G, playerID }) => ({
    ...G,
    bids: G.bids.map((bid, id) => (id === Number(playerID) ? bid : bid && "sealed")),
  }),
  turn: {
    activePlayers: { all: "bidding" },
    endIf: ({ G }) => !G.bids.includes(null),
    onEnd: ({ G }) =>
      G.bids.includes(null) ? G : { bids: [null, null], points: G.points.map((sum, id) => sum + (G.bids[id] % 3)) },
  },
  moves: {
    bid: ({ G, playerID, events }, amount) => {
      G.bids[playerID] = amount;
      events.endStage();
    },
  },
  endIf: ({ G, ctx }) => (ctx.turn > 3 ? higherWins(G.points) : undefined),
  ai: { enumerate: () => each("bid", [1, 2, 3, 4]) },
  ladderproof: {
    redraw: ({ G, playerID, random }) => {
      if (G.bids[1 - playerID]) G.bids[1 - playerID] = random.D4();
    },
  },
};

/** Each player draws from one deck, and then keeps the card or swaps it for a 3. Both do so at once. */
export const Draft = {
  setup: () => ({ deck: [1, 2, 4, 5], cards: [null, null] }),
  turn: { activePlayers: { all: null, maxMoves: 2 } },
  moves: {
    draw: ({ G, playerID }, fromTop) => void (G.cards[playerID] = fromTop ? G.deck.pop() : G.deck.shift()),
    keep: ({ G, playerID }, keeps) => void (G.cards[playerID] = keeps ? G.cards[playerID] : 3),
  },
  endIf: ({ G, ctx }) => (ctx.activePlayers || G.cards.includes(null) ? undefined : higherWins(G.cards)),
  ai: { enumerate: (G, _, id) => each(G.cards[id] === null ? "draw" : "keep", [true, false]) },
};

/** Both grab a prize, and the slower can't have the same one. */
export const Grab = {
  setup: () => ({ prizes: [null, null] }),
  turn: ALL_ONCE,
  moves: {
    grab: ({ G, playerID }, prize) => (G.prizes.includes(prize) ? INVALID_MOVE : void (G.prizes[playerID] = prize)),
  },
  endIf: ({ G }) => (G.prizes.includes(null) ? undefined : higherWins(G.prizes)),
  ai: {
    enumerate: (G) =>
      each(
        "grab",
        [1, 2, 3].filter((prize) => !G.prizes.includes(prize)),
      ),
  },
};

const takes = (G) =>
  each(
    "take",
    [1, 2, 3].filter((count) => count <= G.pile),
  );
const take = ({ G, ctx, events, effects }, count) => {
  Object.assign(G, { pile: G.pile - count, last: ctx.currentPlayer });
  effects?.took();
  events.endTurn();
};
const Nim = {
  setup: () => ({ pile: 9, last: null }),
  moves: { take },
  endIf: ({ G }) => (G.pile ? undefined : { winner: G.last }),
  ai: { enumerate: takes },
};

/** Both stay active, and ai.enumerate does not look at whose turn it is. */
export const AllActive = { ...Nim, turn: { activePlayers: { all: "playing" } } };

export const OthersWait = {
  ...Nim,
  turn: { activePlayers: { currentPlayer: "play", others: "wait" } },
  ai: { enumerate: (G, ctx, id) => (id === ctx.currentPlayer ? takes(G) : []) },
};

export const Animated = { ...Nim, plugins: [EffectsPlugin({ effects: { took: {} } })] };

/** The defender can always resign, and can block once they have been attacked. */
export const Duel = {
  setup: () => ({ attack: null }),
  turn: { activePlayers: { all: null } },
  moves: {
    attack: ({ G }, side) => void (G.attack = side),
    block: ({ G, events }, side) => events.endGame({ winner: side === G.attack ? "1" : "0" }),
    resign: ({ events }) => events.endGame({ winner: "0" }),
  },
  ai: {
    enumerate: (G, _, id) => {
      if (id === "0") return G.attack ? [] : each("attack", ["left", "right"]);
      return [{ move: "resign" }, ...each("block", G.attack ? ["left", "right"] : [])];
    },
  },
};

/**
 * Each guesses the other's die, which boardgame.io's own plugin holds, and changes in place. A stage counts
 * two guesses a turn.
 */
export const Dice = {
  name: "dice",
  plugins: [PluginPlayer({ setup: () => ({ die: 0 }), playerView: (players, id) => ({ [id]: players[id] }) })],
  setup: () => ({ hits: [0, 0] }),
  turn: {
    activePlayers: { currentPlayer: "guessing", maxMoves: 2 },
    onBegin: ({ player, random }) => Object.values(player.state).forEach((own) => (own.die = random.D4())),
    endIf: ({ ctx }) => !ctx.activePlayers,
  },
  moves: {
    guess: {
      move: ({ G, playerID, player }, die) => void (G.hits[playerID] += Number(player.opponent.get().die === die)),
      client: false,
    },
  },
  endIf: ({ G, ctx }) => (ctx.turn > 4 ? higherWins(G.hits) : undefined),
  ai: { enumerate: () => each("guess", [1, 2, 3, 4]) },
  ladderproof: {
    redraw: ({ plugins, playerID, random }) => void (plugins.player.players[1 - playerID].die = random.D4()),
  },
};

/** Its view has another shape than G, which ai.enumerate reads, and a turn ends by an event. */
export const Discards = {
  name: "discards",
  setup: () => ({
    hands: [
      [1, 2],
      [3, 4],
    ],
  }),
  playerView: ({ G, playerID }) => ({ hand: G.hands[playerID], other: G.hands[1 - playerID].length }),
  moves: { discard: { move: ({ G, playerID }) => void G.hands[playerID].pop(), client: false } },
  endIf: ({ G, ctx }) => (ctx.turn > 4 ? higherWins(G.hands.map((hand) => -hand.length)) : undefined),
  ai: { enumerate: (G, ctx, id) => [G.hands[id].length && !ctx.numMoves ? { move: "discard" } : { event: "endTurn" }] },
};
