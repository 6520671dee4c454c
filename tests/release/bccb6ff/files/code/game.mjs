// A user's boardgame.io game, with every key of `ladderproof` that the guide names.
// Each has a secret die. A call scores if it is at most the caller's die, which is then rolled anew.

export const Calls = {
  name: "calls",
  setup: ({ random }, { board = 4, bonus = 0 }) => ({
    left: board,
    points: [0, bonus],
    players: { 0: { die: random.D6() }, 1: { die: random.D6() } },
  }),
  playerView: ({ G, playerID }) => ({ ...G, players: { [playerID]: G.players[playerID] } }),
  turn: { maxMoves: 1 },
  moves: {
    call: ({ G, playerID, random }, number) => {
      if (number <= G.players[playerID].die) G.points[playerID] += number;
      G.players[playerID].die = random.D6();
      G.left -= 1;
    },
  },
  endIf: ({ G: { left, points } }) => {
    if (left) return;
    return points[0] === points[1] ? { draw: true } : { winner: points[0] > points[1] ? "0" : "1" };
  },
  ai: { enumerate: () => [1, 3, 5].map((number) => ({ move: "call", args: [number] })) },
  ladderproof: {
    boards: [4],
    tunables: { bonus: { default: 0, low: 0, high: 5 } },
    scores: ({ G }) => G.points,
    features: ["gain"],
    actionFeatures: ({ G, playerID }, { args: [number] }) => [number <= G.players[playerID].die ? number / 4 : 0],
    redraw: ({ G, playerID, random }) => {
      G.players[1 - playerID].die = random.D6();
      return G;
    },
    observation: ({ G, playerID }) => ({ die: G.players[playerID].die, left: G.left, points: G.points }),
    render: ({ G }) => `${G.left} calls left, ${G.points.join(" to ")}`,
  },
};
