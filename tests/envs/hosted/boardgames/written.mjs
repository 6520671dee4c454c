// Games as their authors write them: with no ai.enumerate, and trusting their interfaces.
const range = (length) => Array.from({ length }, (_, index) => index);

function shuffled(cards) {
  const order = cards.map((card) => [Math.random(), card]).sort(([a], [b]) => a - b);
  return order.map(([, card]) => card);
}

/** A click on a full cell changes nothing, and still uses up the turn. */
export const Cells = {
  setup: () => ({ cells: Array(4).fill(null) }),
  turn: { moveLimit: 1 },
  moves: {
    click: (G, ctx, cell) => {
      if (G.cells[cell] === null) G.cells[cell] = ctx.currentPlayer;
    },
  },
  endIf: (G) => (G.cells.includes(null) ? undefined : { winner: G.cells[0] }),
  ladderproof: { args: { click: [range(6)] } },
};

/** The higher card takes a trick, and both then draw. Nothing checks a card's index, and nothing is hidden. */
export const Tricks = {
  name: "tricks",
  setup: () => {
    const deck = shuffled(range(12).map((rank) => ({ rank })));
    return {
      player_0: { hand: deck.splice(0, 3) },
      player_1: { hand: deck.splice(0, 3) },
      deck,
      table: [],
      points: [0, 0],
    };
  },
  moves: {
    play(G, ctx, index) {
      G.table.push(G[`player_${ctx.currentPlayer}`].hand.splice(index, 1)[0]);
      ctx.events.endTurn();
    },
  },
  turn: {
    onEnd(G) {
      if (G.table.length < 2) return;
      G.points[Number(G.table[1].rank > G.table[0].rank)] += G.table[0].rank;
      G.table = [];
      if (G.deck.length) for (const id of [0, 1]) G[`player_${id}`].hand.push(G.deck.pop());
    },
  },
  endIf: (G) =>
    G.player_1.hand.length || G.table.length ? undefined : { winner: { id: Number(G.points[1] > G.points[0]) } },
  ai: {},
  ladderproof: { args: { play: [range(3)] }, hidden: { "G.deck": "all", "G.player_{id}.hand": "others" } },
};

/** All bid at once, and the highest then rolls for points in a phase with stages. */
export const Auction = {
  name: "auction",
  setup: (ctx) => ({ bids: Array(ctx.numPlayers).fill(null), points: Array(ctx.numPlayers).fill(0), rounds: 0 }),
  phases: {
    bid: {
      start: true,
      next: "roll",
      turn: { activePlayers: { all: null, moveLimit: 1 } },
      moves: { bid: (G, ctx, amount) => void (G.bids[ctx.playerID] = amount) },
      endIf: (G) => !G.bids.includes(null),
    },
    roll: {
      next: "bid",
      turn: {
        order: { first: (G) => G.bids.indexOf(Math.max(...G.bids)), next: () => undefined },
        activePlayers: { currentPlayer: "rolling" },
        stages: {
          rolling: {
            moves: {
              roll(G, ctx) {
                G.points[ctx.currentPlayer] += ctx.random.D6() + Math.floor(2 * Math.random());
                ctx.events.setStage("paying");
              },
            },
          },
          paying: {
            moves: {
              pay(G, ctx) {
                G.points[ctx.currentPlayer] -= G.bids[ctx.currentPlayer];
                ctx.events.endPhase();
              },
            },
          },
        },
      },
      onEnd: (G) => ({ ...G, bids: G.bids.map(() => null), rounds: G.rounds + 1 }),
    },
  },
  endIf: (G) => (G.rounds < 3 ? undefined : String(G.points.indexOf(Math.max(...G.points)))),
  ai: {},
  ladderproof: { boards: [2, 3], seats: (board) => board, args: { bid: [range(3)] } },
};

/** Phases end by their order, by endIf and by events, and every hook leaves its mark. */
const noting = (word) => (G, ctx) => void G.log.push(`${word} ${ctx.turn} ${ctx.phase} ${ctx.currentPlayer}`);
const notingTurn = (rest) => ({ onBegin: noting("turn"), onMove: noting("move"), onEnd: noting("turn over"), ...rest });
export const Phases = {
  setup: () => ({ log: [], total: 0 }),
  phases: {
    once: {
      start: true,
      next: "free",
      onEnd: noting("once over"),
      turn: notingTurn({
        moveLimit: 1,
        order: { playOrder: () => ["1", "0"], first: () => 0, next: (G, ctx) => (ctx.playOrderPos ? undefined : 1) },
      }),
    },
    free: {
      onBegin: noting("free"),
      endIf: (G) => G.total % 5 === 0 && G.total > 0 && { next: "count" },
      turn: notingTurn({ endIf: (G) => G.total % 2 === 0 }),
    },
    count: { onBegin: (G) => void G.total++, endIf: (G) => G.total % 5 !== 0, next: "once", turn: {} },
  },
  moves: {
    add(G, ctx, amount) {
      G.total += ctx.random.Die(amount);
      if (ctx.phase === "free" && amount === 3) ctx.events.endTurn({ next: ctx.currentPlayer });
      if (ctx.phase === "free" && amount === 4) ctx.events.setPhase("once");
      if (G.total === 29) ctx.events.endGame("1");
    },
  },
  endIf: (G) => G.total > 29 && "0",
  onEnd: noting("over"),
  ladderproof: { args: { add: [[1, 2, 3, 4]] } },
};

/** Return a game that is written as above in the form that this boardgame.io, `internal`, takes. */
export function forLibrary(game, internal) {
  const G = {};
  if (internal.ProcessGameConfig({}).playerView({ G }) !== G) return game;
  const oldCtx = ({ G, ctx, ...rest }) => ({ ...ctx, ...rest });
  function converted(part, key) {
    if (key === "setup") return (context, data) => part(oldCtx(context), data);
    if (typeof part === "function") {
      const inNewForm = (context, ...args) => part(context.G, oldCtx(context), ...args);
      return Object.defineProperty(inNewForm, "length", { value: Math.max(part.length - 1, 0) });
    }
    if (typeof part !== "object" || part === null || Array.isArray(part) || key === "ladderproof") return part;
    return Object.fromEntries(Object.entries(part).map(([name, inner]) => [name, converted(inner, name)]));
  }
  return converted(game);
}
