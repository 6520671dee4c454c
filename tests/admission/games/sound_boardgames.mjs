// Two boardgame.io games in which no player can see too much.

const range = (length) => Array.from({ length }, (_, index) => index);
const ascending = (numbers) => [...numbers].sort((a, b) => a - b);
const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);
const outcome = ([first, second]) => (first === second ? { draw: true } : { winner: first > second ? "0" : "1" });

// PocketYacht: roll three dice, reroll up to two of them one at a time, and fill one of four boxes.
const BOXES = {
  chance: total,
  sixes: (dice) => total(dice.filter((die) => die === 6)),
  pair: (dice) => (new Set(dice).size < 3 ? 10 : 0),
  run: (dice) => (new Set(dice).size === 3 && Math.max(...dice) - Math.min(...dice) === 2 ? 15 : 0),
};
const openBoxes = (sheet) => Object.keys(BOXES).filter((box) => !(box in sheet));

export const PocketYacht = {
  name: "pocket-yacht",
  ladderproof: { inPlainView: ["G.dice"] }, // With no playerView, the first roll could be a secret.
  setup: () => ({ dice: [1, 1, 1], rerolls: 0, sheets: [{}, {}] }),
  turn: {
    onBegin: ({ G, random }) => {
      G.dice = random.D6(3);
      G.rerolls = 2;
    },
  },
  moves: {
    reroll: ({ G, random }, die) => {
      if (G.rerolls === 0 || !range(3).includes(die)) return "INVALID_MOVE";
      G.dice[die] = random.D6();
      G.rerolls--;
    },
    fill: ({ G, playerID, events }, box) => {
      if (!openBoxes(G.sheets[playerID]).includes(box)) return "INVALID_MOVE";
      G.sheets[playerID][box] = BOXES[box](G.dice);
      events.endTurn();
    },
  },
  endIf: ({ G }) => (openBoxes(G.sheets[1]).length ? undefined : outcome(G.sheets.map((sheet) => total(Object.values(sheet))))),
  ai: {
    enumerate: (G, ctx) => [
      ...range(G.rerolls ? 3 : 0).map((die) => ({ move: "reroll", args: [die] })),
      ...openBoxes(G.sheets[ctx.currentPlayer]).map((box) => ({ move: "fill", args: [box] })),
    ],
  },
};

// ThirtyOne: play a card from a hand of three onto a running count, and draw. Making exactly 15 or
// 31 scores two. Going past 31 gives the rival one. From 31 or more the count starts again.
export const ThirtyOne = {
  name: "thirty-one",
  setup: ({ random }) => {
    const deck = random.Shuffle(range(30).map((card) => 1 + (card % 10)));
    const hands = range(2).map(() => ascending(deck.splice(0, 3)));
    return { deck, hands, played: [], count: 0, points: [0, 0] };
  },
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    playCard: ({ G, playerID }, card) => {
      const seat = Number(playerID), hand = G.hands[seat];
      if (!hand.includes(card)) return "INVALID_MOVE";
      hand.splice(hand.indexOf(card), 1);
      G.hands[seat] = ascending([...hand, G.deck.pop()]);
      G.played.push(card);
      G.count += card;
      if (G.count === 15 || G.count === 31) G.points[seat] += 2;
      if (G.count > 31) G.points[1 - seat] += 1;
      if (G.count >= 31) G.count = 0;
    },
  },
  endIf: ({ G }) => (G.played.length === 20 ? outcome(G.points) : undefined),
  playerView: ({ G, playerID }) => ({ hand: G.hands[playerID] ?? [], played: G.played, count: G.count, points: G.points }),
  ai: { enumerate: (G, ctx) => [...new Set(G.hands[ctx.currentPlayer])].map((card) => ({ move: "playCard", args: [card] })) },
  ladderproof: {
    scores: ({ G }) => [...G.points],
    features: ["scores", "busts"],
    actionFeatures: ({ G }, { args: [card] }) => [Number([15, 31].includes(G.count + card)), Number(G.count + card > 31)],
    redraw: ({ G, playerID, random }) => {
      const rival = 1 - Number(playerID), hands = G.hands.map((hand) => [...hand]);
      const deck = random.Shuffle(ascending([...hands[rival], ...G.deck]));
      hands[rival] = ascending(deck.splice(0, 3));
      return { ...G, hands, deck };
    },
  },
};
