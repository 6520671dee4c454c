// Calling the colour of cards, which no honest player does better than another.
const next = (dice) => (dice * 48271) % 2147483647;
const diceFrom = (seed) => next(next((seed % 2147483646) + 1));

class Calls {
  constructor(seed) {
    Object.assign(this, { dice: diceFrom(seed), points: [0, 0], ply: 0 });
    this.map = Array.from({ length: 6 }, () => this.roll(50));
  }
  roll(sides) {
    this.dice = next(this.dice);
    return Math.floor(this.dice / 1000) % sides;
  }
  toMove() { return this.ply < 6 ? this.ply % 2 : null; }
  legalActions() { return [0, 1]; }
  play(call) { this.points[this.ply % 2] += call === this.roll(2) ? this.map[this.ply] : 0; this.ply++; }
  scores() { return this.points; }
  winner() { return this.points[0] === this.points[1] ? null : Number(this.points[1] > this.points[0]); }
  observation() { return { map: this.map, ply: this.ply }; }
}

/** The map is in plain view, as it says. The dice are not, and the default copy keeps them. */
export class DeclaredMapKeepsDice {
  static luckInPlainView = true;
  newState(seed) { return new Calls(seed); }
}

export class DeclaredMap extends DeclaredMapKeepsDice {
  newState(seed) { return new (class extends Calls {
    searchCopy(fresh) { return Object.assign(Object.create(this), structuredClone({ ...this }), { dice: diceFrom(fresh) }); }
  })(seed); }
}

/** A state that is all closures, and whose copy keeps the coins that were tossed in advance. */
function closures(coins, points, keepsCoins) {
  const toss = (seed, count) => Array.from({ length: count }, () => Math.floor((seed = next(seed)) / 1000) % 2);
  if (typeof coins === "number") coins = toss(diceFrom(coins), 6);
  return {
    toMove: () => (coins.length ? coins.length % 2 : null),
    legalActions: () => [0, 1],
    play: (call) => { points[coins.length % 2] += Number(call === coins.pop()); },
    scores: () => points,
    winner: () => (points[0] === points[1] ? null : Number(points[1] > points[0])),
    observation: () => ({ left: coins.length }),
    searchCopy: (seed) => closures(keepsCoins ? [...coins] : toss(diceFrom(seed), coins.length), [...points], keepsCoins),
  };
}
export const ClosuresKeepCoins = { newState: (seed) => closures(seed, [0, 0], true) };
export const Closures = { newState: (seed) => closures(seed, [0, 0], false) };

/** Each seat guesses the other's secret. It is all closures, and its copy redraws only a die. */
function duel(secrets, die, guesses) {
  const hit = (seat) => Number(guesses[seat] === secrets[1 - seat]);
  return {
    toMove: () => (guesses.length < 2 ? guesses.length : null),
    legalActions: () => [0, 1, 2, 3],
    play: (guess) => { guesses.push(guess); },
    winner: () => (hit(0) === hit(1) ? die : hit(1)),
    observation: (seat) => ({ mine: secrets[seat], table: secrets[2] }),
    searchCopy: (seed) => duel(secrets, Math.floor(diceFrom(seed) / 1000) % 2, [...guesses]),
  };
}
export const ClosuresKeepSecret = {
  hiddenInformation: true,
  newState(seed) {
    const [first, second] = [diceFrom(seed), next(diceFrom(seed))].map((dice) => Math.floor(dice / 1000));
    return duel([first % 4, second % 4, seed], 0, []);
  },
};

// For boardgame.io.
const calling = {
  setup: ({ random }) => ({ deck: random.Shuffle([0, 1, 2, 3, 4, 5, 6, 7]), points: [0, 0] }),
  turn: { maxMoves: 1 },
  moves: { call: ({ G, playerID }, colour) => { G.points[playerID] += Number(colour === G.deck.pop() % 2); } },
  endIf: ({ G }) => (G.deck.length > 4 ? undefined : G.points[0] === G.points[1] ? { draw: true } : { winner: G.points[0] > G.points[1] ? "0" : "1" }),
  ai: { enumerate: () => [0, 1].map((colour) => ({ move: "call", args: [colour] })) },
};
const playerView = ({ G }) => ({ ...G, deck: G.deck.length });
const redraw = ({ G, random }) => ({ ...G, deck: random.Shuffle(G.deck) });
export const DeckInG = calling;
export const RedrawWithoutView = { ...calling, ladderproof: { redraw } };
export const ViewWithoutRedraw = { ...calling, playerView };
export const IdleRedraw = { ...calling, playerView, ladderproof: { redraw: ({ G }) => G } };
export const FaceDownDeck = { ...calling, playerView, ladderproof: { redraw } };
export const FaceUpDeck = { ...calling, ladderproof: { inPlainView: ["G.deck"] } };
/** Its view hides the deck and yet shows the top card, which only the mark and not the observation reads. */
export const MarksByTopCard = {
  ...calling,
  playerView: ({ G }) => ({ points: G.points, top: G.deck.at(-1) }),
  ladderproof: {
    redraw,
    observation: ({ G }) => G.points,
    actionMark: ({ G }, { args }) => (args[0] === G.top % 2 ? "always" : null),
  },
};
export const MarksByPoints = {
  ...FaceDownDeck,
  ladderproof: { redraw, actionMark: ({ G, playerID }, { args }) => (args[0] < G.points[playerID] ? "never" : null) },
};
export const Endless = { ...calling, moves: { call() {} }, endIf: () => undefined };
