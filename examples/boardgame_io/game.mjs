// Harvest, an ordinary boardgame.io game. Ladderproof plays it as it stands.
//
// The field holds crops worth 1 to 9. Player 0 picks one in the tractor's row, and player 1 in its
// column. The tractor moves to each crop that is picked. Each player has a secret order: a crop of
// that worth earns a bonus, and a die then gives the next order. A player who has nothing to pick
// ends the game.
import { INVALID_MOVE, PlayerView } from "boardgame.io/core";

const SIZE = 5;
const BONUS = 2;

function withinReach(G, playerID) {
  const [row, column] = [Math.floor(G.tractor / SIZE), G.tractor % SIZE];
  const line = Array.from({ length: SIZE }, (_, k) => (playerID === "0" ? row * SIZE + k : k * SIZE + column));
  return line.filter((square) => G.field[square]);
}

export const Harvest = {
  name: "harvest",

  // All chance comes from `random`, which Ladderproof seeds. Math.random() is refused.
  setup: ({ random }) => {
    const field = random.Shuffle(Array.from({ length: SIZE * SIZE - 1 }, (_, k) => 1 + (k % 9)));
    const tractor = Math.floor(field.length / 2);
    field.splice(tractor, 0, 0);
    return { field, tractor, points: [0, 0], players: { 0: { order: random.D6() }, 1: { order: random.D6() } } };
  },

  // A network learns from what this shows a player, and no tier sees more.
  playerView: PlayerView.STRIP_SECRETS,

  turn: { maxMoves: 1 },

  moves: {
    pick: ({ G, playerID, random }, square) => {
      if (!withinReach(G, playerID).includes(square)) return INVALID_MOVE;
      const own = G.players[playerID];
      G.points[playerID] += G.field[square];
      if (G.field[square] === own.order) {
        G.points[playerID] += BONUS;
        own.order = random.D6();
      }
      G.field[square] = 0;
      G.tractor = square;
    },
  },

  // A game ends with { winner: playerID } or { draw: true }.
  endIf: ({ G, ctx }) => {
    const picked = G.field.filter((crop) => !crop).length - 1;
    if (withinReach(G, String(picked % 2)).length) return;
    return G.points[0] === G.points[1] ? { draw: true } : { winner: G.points[0] > G.points[1] ? "0" : "1" };
  },

  // Required: every legal move, and nothing else.
  ai: {
    enumerate: (G, ctx) => withinReach(G, ctx.currentPlayer).map((square) => ({ move: "pick", args: [square] })),
  },

  // boardgame.io ignores a key named `ladderproof`.
  ladderproof: {
    // A shuffled list could be a face-down deck, so the game says that this one lies face up.
    inPlainView: ["G.field"],

    // Optional: scores, features for weights tables, and what search needs in a game with secrets.
    //
    // scores: ({ G }) => G.points,
    // features: ["worth"],
    // actionFeatures: ({ G }, { args }) => [G.field[args[0]] / 9],
    // redraw: ({ G, playerID, random }) => {
    //   G.players[1 - playerID].order = random.D6();
    //   return G;
    // },
  },
};
