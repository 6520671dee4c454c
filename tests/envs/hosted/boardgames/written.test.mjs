// Legal moves, secrets, endings and the quick path. The Python test runs this on several versions of boardgame.io.
import assert from "node:assert/strict";
import { test } from "node:test";
import { types } from "node:util";
import * as internal from "boardgame.io/internal";
import { adapt } from "./tiers.boardgame.mjs";
import { Auction, Cells, forLibrary, Phases, Tricks } from "./written.mjs";

const range = (length) => Array.from({ length }, (_, index) => index);
const withKeys = (game, keys) => ({ ...game, ladderproof: { ...game.ladderproof, ...keys } });
const rulesOf = (game, board) => new (adapt(forLibrary(game, internal), internal))(board);

function after(game, ...actions) {
  const state = rulesOf(game).newState(1);
  for (const action of actions) state.play(action);
  return state;
}

/** Every state of a game from `seed`, in which the moves go round the legal ones. */
function record(rules, seed) {
  const [state, states] = [rules.newState(seed), []];
  for (let ply = seed; state.toMove() !== null; ply++) {
    const legal = state.legalActions();
    state.play(legal[ply % legal.length]);
    states.push([legal, state.state.G, state.state.ctx]);
  }
  return JSON.stringify([states, state.winner()]);
}

test("a candidate is legal only if the move itself changes something", () => {
  assert.deepEqual(after(Cells, "click(1)").legalActions(), ["click(0)", "click(2)", "click(3)"]);
});

test("a move without arguments needs no entry, may only pass the turn, and is left out by null", () => {
  const game = { ...Cells, moves: { ...Cells.moves, pass: () => {}, resign: (G) => void (G.resigned = true) } };
  assert.deepEqual(after(withKeys(game, { args: { click: [[0]], resign: null } })).legalActions(), [
    "click(0)",
    "pass()",
  ]);
  assert.deepEqual(after(withKeys(game, { args: () => ({ click: [[0]] }) })).legalActions(), ["click(0)"]);
  const endless = withKeys({ ...game, turn: {} }, { args: { resign: null, endTurn: [] } });
  assert.deepEqual(after(endless).legalActions(), ["endTurn()"]);
});

test("lists may depend on the position and on earlier arguments, and a refusal or a throw leaves no trace", () => {
  function jump(G, ctx, from, to) {
    G.cells[from] = to;
    if (to === 1) return "INVALID_MOVE";
    if (to === 2) throw new Error("not there");
  }
  const args = { jump: ({ G }) => [G.cells.slice(0, 2).keys(), (from) => range(4).slice(from)] };
  const state = after(withKeys({ ...Cells, moves: { jump } }, { args }));
  assert.deepEqual(state.legalActions(), ["jump(0,0)", "jump(0,3)", "jump(1,3)"]);
  assert.deepEqual(state.state.G.cells, [null, null, null, null]);
});

test("a long list has the same legal moves, whatever its refused ones do on the way", () => {
  const legalAmong = (pick) =>
    after(withKeys({ ...Cells, moves: { pick } }, { args: { pick: [range(90)] } })).legalActions();
  const takingIf = (isAllowed) => (G, ctx, number) =>
    isAllowed(G, ctx, number) ? void (G.cells[0] = number) : "INVALID_MOVE";
  const wanted = ["pick(7)", "pick(47)", "pick(87)"];
  assert.deepEqual(legalAmong(takingIf((G, ctx, number) => G.cells[0] === null && number % 40 === 7)), wanted);
  // A refused move that marks G or ctx must not hide a later one.
  for (const place of [(G) => G, (G, ctx) => ctx]) {
    const isFirstTry = (G, ctx) => (place(G, ctx).tries = (place(G, ctx).tries ?? 0) + 1) === 1;
    assert.deepEqual(legalAmong(takingIf((G, ctx, number) => isFirstTry(G, ctx) && number % 40 === 7)), wanted);
  }
  // Each candidate meets the same roll, so exactly one names it.
  for (const roll of [(ctx) => ctx.random.Die(90) - 1, () => Math.floor(90 * Math.random())]) {
    assert.equal(legalAmong(takingIf((G, ctx, number) => number === roll(ctx))).length, 1);
  }
});

test("a card that the hand does not hold is not played, though the game accepts it", () => {
  assert.deepEqual(after(Tricks, ...Array(8).fill("play(0)")).legalActions(), ["play(0)", "play(1)"]);
});

test("a place in a hand is named by its card, and any other number is not", () => {
  const { G } = after(Tricks).state;
  const namesIn = (state) => state.legalActions().map((action) => state.actionName(action));
  assert.deepEqual(
    namesIn(after(Tricks)),
    G.player_0.hand.map(({ rank }) => `play(${rank})`),
  );
  const play = (G, ctx, claim, index) => {
    G.claim = claim;
    Tricks.moves.play(G, ctx, index);
  };
  const claiming = withKeys({ ...Tricks, moves: { play } }, { args: { play: [[1], [2, 0]] } });
  assert.deepEqual(
    namesIn(after(claiming)),
    [2, 0].map((index) => `play(1, ${G.player_0.hand[index].rank})`),
  );
});

test("what G holds for each player is a list in the observation", () => {
  const setup = () => ({ ...Cells.setup(), gold: { 1: 5, 0: 4 }, p0: "a", p1: "b", row0: 1, row1: 2, row2: 3 });
  const { cells, ...rest } = after({ ...Cells, setup }).observation(1).G;
  assert.deepEqual(rest, { gold: [4, 5], "p{id}": ["a", "b"], row0: 1, row1: 2, row2: 3 });
});

test("what is ignored is shown to nobody, and is no change", () => {
  const click = (G, ctx, cell) => {
    G.log = `${Date.now()} ${cell}`;
    Cells.moves.click(G, ctx, cell);
  };
  const state = after(withKeys({ ...Cells, moves: { click } }, { ignored: ["G.log"] }), "click(0)");
  assert.deepEqual([state.legalActions().length, state.observation(1).G.log], [3, null]);
});

test("mistakes in the glue are named", () => {
  const refuses = (keys, words) => assert.throws(() => after(withKeys(Cells, keys)).legalActions(), words);
  refuses({ args: { clack: [[0]] } }, /names clack, and the game's moves are "click"/);
  refuses({ args: { click: [0, 1] } }, /one list for each argument/);
  refuses({ args: { click: [range(200), range(200)] } }, /over 20,000 candidates/);
  refuses({ args: {} }, /accepts nothing.*The moves here are click/);
  refuses({ hidden: ["G.cells"] }, /from whom each part is hidden/);
  refuses({ hidden: { "G.cells": "others" } }, /put \{id\} where/);
  refuses({ hidden: { cells: "all" } }, /a path such as "G.deck"/);
});

test("Math.random() follows the seed, a copy draws its own, and the page's is put back", () => {
  const [{ random }, rules] = [Math, rulesOf(Tricks)];
  assert.equal(record(rules, 3), record(rulesOf(Tricks), 3));
  assert.notDeepEqual(rules.newState(3).state.G.deck, rules.newState(4).state.G.deck);
  const roll = (G) => void (G.cells[0] = Math.random());
  const start = after(withKeys({ ...Cells, moves: { roll } }, { args: {} }));
  const rolled = (state) => (state.play("roll()"), state.state.G.cells[0]);
  const [one, same, other] = [5, 5, 6].map((seed) => rolled(start.searchCopy(seed)));
  assert.deepEqual([one === same, one === other, one === rolled(start), Math.random], [true, false, false, random]);
});

test("a module's deck that is shuffled in place follows the seed, and a hand that outlives a game is refused", () => {
  const deck = range(8);
  const shuffling = { ...Cells, setup: () => ({ ...Cells.setup(), deck: deck.sort(() => Math.random() - 0.5) }) };
  const [one, other, again] = [1, 2, 1].map((seed) => rulesOf(shuffling).newState(seed).state.G.deck);
  assert.deepEqual(one, again);
  assert.notDeepEqual(one, other);
  const hand = [];
  const dealing = { ...Cells, setup: () => (hand.push(1), { ...Cells.setup(), hand }) };
  assert.throws(() => after(dealing), /setup changes a list that outlives it/);
});

test("hidden parts are blank in the view, and a copy deals the same cards evenly", () => {
  const state = after(Tricks, "play(0)");
  const { G } = state.view(1);
  assert.deepEqual([G.deck, G.player_0.hand], [Array(6).fill(null), [null, null]]);
  assert.deepEqual(G.player_1, state.state.G.player_1);
  const unseen = ({ deck, player_0 }) => [...deck, ...player_0.hand].map(({ rank }) => rank);
  const timesHeld = new Map(unseen(state.state.G).map((rank) => [rank, 0]));
  for (const seed of range(800)) {
    const copy = state.searchCopy(seed);
    assert.deepEqual(copy.observation(1), state.observation(1));
    assert.deepEqual(unseen(copy.state.G).sort(), [...timesHeld.keys()].sort());
    for (const { rank } of copy.state.G.player_0.hand) timesHeld.set(rank, timesHeld.get(rank) + 1);
  }
  for (const times of timesHeld.values()) assert.ok(Math.abs(times - 200) < 50, String(times));
});

/** Return what some copies hold, for the first player, of a game that `setup` deals and that hides `hidden`. */
function copiesOf(setup, hidden, seed = 1) {
  const game = withKeys({ ...Cells, setup: (ctx) => ({ ...Cells.setup(), ...setup(ctx.random) }) }, { hidden });
  const state = rulesOf(game).newState(seed);
  return range(40).map((each) => state.searchCopy(each).state.G);
}

test("separate decks, and each player's own, are never mixed", () => {
  const twoDecks = (random) => ({ red: random.Shuffle(["r1", "r2", "r3"]), blue: random.Shuffle(["b1", "b2", "b3"]) });
  const copies = copiesOf(twoDecks, { "G.red": "all", "G.blue": "all" });
  assert.deepEqual(new Set(copies.map(({ red }) => red[0])), new Set(["r1", "r2", "r3"]));
  const ownDecks = (random) => ({ decks: [random.Shuffle([1, 1, 2]), random.Shuffle([1, 2, 2])] });
  for (const { decks } of copiesOf(ownDecks, { "G.decks.{id}": "all" })) {
    assert.deepEqual(
      decks.map((deck) => [...deck].sort()),
      [
        [1, 1, 2],
        [1, 2, 2],
      ],
    );
  }
});

test("dice, and a deck with cards left in the box, are dealt afresh, since a shuffle would keep a secret", () => {
  const dice = (random) => ({ cups: [random.Die(6, 3), random.Die(6, 3)] });
  const theirCups = (seed) => copiesOf(dice, { "G.cups.{id}": "others" }, seed).map(({ cups }) => cups[1]);
  assert.deepEqual(theirCups(1), theirCups(2));
  assert.equal(new Set(theirCups(1).flat()).size, 6);
  const short = (random) => {
    const [open, ...deck] = random.Shuffle(range(8).map((rank) => `card ${rank}`)).slice(0, 4);
    return { open, deck };
  };
  const copies = copiesOf(short, { "G.deck": "all" });
  assert.equal(new Set(copies.flatMap(({ deck }) => deck)).size, 7);
  assert.ok(copies.every(({ open, deck }) => new Set([open, ...deck]).size === 4));
});

test("a function says which cards are face down", () => {
  const cards = (random) => ({ cards: random.Shuffle(range(5)).map((face, index) => ({ face, isUp: index < 2 })) });
  const copies = copiesOf(cards, { "G.cards.*.face": ({ G }, index) => !G.cards[index].isUp });
  const facesAt = (index) => new Set(copies.map((G) => G.cards[index].face)).size;
  assert.deepEqual(range(5).map(facesAt), [1, 1, 3, 3, 3]);
});

test("the common endings are understood, and one that could mean two things is refused", () => {
  const winnerOf = (ending, keys = {}) =>
    after(withKeys({ ...Cells, endIf: (G) => G.cells[0] !== null && ending }, keys), "click(0)").winner();
  const board = (...points) => ({ scoreboard: points.map((score, place) => ({ playerID: String(1 - place), score })) });
  const understood = [
    ["1", 1],
    [{ winner: { id: "1", score: 3 } }, 1],
    [{ loser: "0" }, 1],
    [board(5, 2), 1],
    [board(2, 2), null],
    [{ winner: "draw" }, null],
    ["tie", null],
    [{ tie: true }, null],
  ];
  for (const [ending, winner] of understood) assert.equal(winnerOf(ending), winner, JSON.stringify(ending));
  const unclear = [
    true,
    { winner: "white" },
    { winner: 2 },
    { scores: [1, 2] },
    board(2, 5),
    { winner: "0", loser: "0" },
    { winner: "0", draw: true },
  ];
  for (const ending of unclear) assert.throws(() => winnerOf(ending), /can't tell who won/, JSON.stringify(ending));
  assert.throws(() => winnerOf({ loser: "0" }, { seats: 3 }), /can't tell who won/);
  assert.throws(
    () =>
      winnerOf(
        { winner: 1 },
        {
          teams: [
            [0, 1],
            [2, 3],
          ],
        },
      ),
    /can't tell who won/,
  );
  assert.equal(winnerOf(undefined, { isOver: ({ G }) => G.cells[0] !== null, winner: () => "1" }), 1);
});

test("an author may say that a playerView hides nothing, unless random games show that it does", () => {
  const withView = (playerView) => rulesOf(withKeys({ ...Cells, playerView }, { hiddenInformation: false }));
  assert.equal(withView((G) => ({ ...G })).hiddenInformation, false);
  assert.equal(withView(() => ({})).hiddenInformation, true);
});

test("setupData reaches setup", () => {
  const game = { ...Cells, setup: (ctx, { size }) => ({ cells: Array(size).fill(null) }) };
  const rules = rulesOf(withKeys(game, { boards: [5], setupData: (size) => ({ size }) }), 5);
  assert.equal(rules.newState(0).legalActions().length, 5);
});

for (const [name, game, board] of [
  ["Cells", Cells],
  ["Tricks", Tricks],
  ["Auction", Auction, 3],
  ["Phases", Phases],
]) {
  test(`${name}: the quick path plays the reducer's games, and seldom calls it`, () => {
    let calls = 0;
    const CreateGameReducer = (setting) => {
      const reducer = internal.CreateGameReducer(setting);
      return (state, action) => (calls++, reducer(state, action));
    };
    const quick = new (adapt(forLibrary(game, internal), { ...internal, CreateGameReducer }))(board);
    const real = rulesOf(withKeys(game, { quick: false }), board);
    const play = (first) => range(100).forEach((k) => assert.equal(record(quick, first + k), record(real, first + k)));
    play(0);
    assert.ok(calls > 0);
    calls = 0;
    play(100);
    assert.ok(calls < 60, String(calls));
  });
}

test("a move that works only on Immer's draft is still legal", () => {
  function click(G, ctx, cell) {
    assert.ok(types.isProxy(G));
    Cells.moves.click(G, ctx, cell);
  }
  assert.deepEqual(after({ ...Cells, moves: { click } }, "click(1)").legalActions(), [
    "click(0)",
    "click(2)",
    "click(3)",
  ]);
});

test("a move that the quick path gets wrong is left to the reducer, and a late difference stops the run", () => {
  // Only Immer lets a move tell that its G is a draft.
  const click = (from) => (G, ctx, cell) => void (G.cells[cell] ??= cell >= from && types.isProxy(G) ? "1" : "0");
  const game = (from) => withKeys({ ...Cells, moves: { click: click(from) } }, { args: { click: [range(4)] } });
  assert.deepEqual(after(game(0), "click(0)", "click(1)").state.G.cells, ["1", "1", null, null]);
  const start = rulesOf(game(3)).newState(0).position.real;
  const play = (cell) => range(20).forEach(() => start.after("0", { move: "click", args: [cell] }));
  play(0);
  assert.throws(() => play(3), /quick: false/);
});
