// Small games for boardgame.io 0.50 that are not for two opponents.

const each = (move, values) => values.map((value) => ({ move, args: [value] }));
const highest = (points) => Object.keys(points).filter((id) => points[id] === Math.max(...points));
const perPlayer = (ctx, value) => Array(ctx.numPlayers).fill(value);

/** Two turns of bids that nothing hides. A bid scores if nobody else made it. The features read the others' bids. */
export const Bids = {
  name: "bids",
  minPlayers: 3,
  maxPlayers: 5,
  setup: ({ ctx }) => ({ bids: perPlayer(ctx, null), points: perPlayer(ctx, 0) }),
  turn: {
    activePlayers: { all: "bidding", maxMoves: 1 },
    endIf: ({ G }) => !G.bids.includes(null),
    onEnd: ({ G, ctx }) => {
      const gain = (bid) => (G.bids.filter((other) => other === bid).length === 1 ? bid : 0);
      return { bids: perPlayer(ctx, null), points: G.points.map((sum, id) => sum + gain(G.bids[id])) };
    },
  },
  moves: { bid: ({ G, playerID }, amount) => void (G.bids[playerID] = amount) },
  endIf: ({ G, ctx }) => (ctx.turn > 2 ? { winner: highest(G.points) } : undefined),
  ai: { enumerate: () => each("bid", [1, 2, 3]) },
  ladderproof: {
    features: ["free"],
    actionFeatures: ({ G }, { args }) => [G.bids.includes(args[0]) ? 0 : args[0]],
    scores: ({ G }) => G.points,
  },
};

/** The same for three or four, or in teams, with bids that the author hides and redraws. */
export const SealedBids = {
  ...Bids,
  name: "sealed-bids",
  playerView: ({ G, playerID }) => ({
    ...G,
    bids: G.bids.map((bid, id) => (id === Number(playerID) ? bid : bid && -1)),
  }),
  ladderproof: {
    ...Bids.ladderproof,
    boards: [3, 4, "teams"],
    seats: (board) => (board === "teams" ? 4 : board),
    teams: {
      teams: [
        ["0", "2"],
        ["1", "3"],
      ],
    },
    redraw: ({ G, playerID, random }) => ({
      ...G,
      bids: G.bids.map((bid, id) => (id === Number(playerID) ? bid : bid && random.Die(3))),
    }),
  },
};

/** Three at once each pick a number, and then keep it or double it. */
export const TwoSteps = {
  minPlayers: 3,
  setup: ({ ctx }) => ({ picks: perPlayer(ctx, null) }),
  turn: { activePlayers: { all: null, maxMoves: 2 } },
  moves: {
    pick: ({ G, playerID }, number) => void (G.picks[playerID] = number),
    times: ({ G, playerID }, factor) => void (G.picks[playerID] *= factor),
  },
  endIf: ({ G, ctx }) => (ctx.activePlayers || G.picks.includes(null) ? undefined : { winners: highest(G.picks) }),
  ai: { enumerate: (G, _, id) => (G.picks[id] === null ? each("pick", [1, 3]) : each("times", [1, 2])) },
};

/** Three partners take turns to count, and win if they land on ten. */
export const Count = {
  setup: () => ({ total: 0 }),
  turn: { maxMoves: 1 },
  moves: { add: ({ G }, number) => void (G.total += number) },
  endIf: ({ G }) => (G.total < 10 ? undefined : { won: G.total === 10 }),
  ai: { enumerate: () => each("add", [2, 3]) },
  ladderproof: { teams: [[0, 1, 2]] },
};
