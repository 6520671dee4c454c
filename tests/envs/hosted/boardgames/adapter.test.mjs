// The adapter on its own, as the host uses it.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as internal from "boardgame.io/internal";
import { PlayerView } from "boardgame.io/core";
import { PluginPlayer } from "boardgame.io/plugins";
import * as games from "./games.mjs";
import { adapt } from "./tiers.boardgame.mjs";

const rulesOf = (game) => new (adapt(game, internal))();
const SEEDS = Array.from({ length: 30 }, (_, seed) => seed);

function after(game, ...actions) {
  const state = rulesOf(game).newState(1);
  for (const action of actions) state.play(action);
  return state;
}

/** All that the mover is given. */
function sight(state) {
  const seat = state.toMove();
  return [
    seat,
    state.legalActions(),
    state.observation(seat),
    state.render(seat),
    state.actionFeatures?.(),
    state.scores?.(),
  ];
}

/** The movers of a game in which each plays their first legal action. */
function movers(state) {
  const seats = [];
  for (; state.toMove() !== null; state.play(state.legalActions()[0])) seats.push(state.toMove());
  return seats;
}

for (const [name, ...opening] of [["Rps"], ["Unlimited"], ["Careless"], ["Later", "begin()"]]) {
  test(`${name}: the second player can't tell the first throw, and copies redraw it`, () => {
    const states = [0, 1, 2].map((hand) => after(games[name], ...opening, `show(${hand})`));
    const throwsInCopies = (state) => SEEDS.map((seed) => state.searchCopy(seed).storedData().G.throws[0]);
    assert.equal(rulesOf(games[name]).hiddenInformation, true);
    assert.deepEqual(new Set(throwsInCopies(states[0])), new Set([0, 1, 2]));
    states.forEach((state, hand) => {
      assert.deepEqual(sight(state), sight(states[0]));
      assert.deepEqual(sight(state.searchCopy(5)), sight(state));
      assert.deepEqual(throwsInCopies(state), throwsInCopies(states[0]));
      assert.deepEqual([state.storedData().G.throws[0], state.observation(0).G.throws[0]], [hand, hand]);
    });
    states.forEach((state) => state.play("show(1)"));
    assert.deepEqual(
      states.map((state) => state.winner()),
      [1, null, 0],
    );
  });
}

test("other stored data reaches the later player, except for the pending choice", () => {
  const state = after({ ...games.Rps, setup: () => ({ throws: [0, null], stake: 1 }) }, "show(0)");
  const changed = state.withStoredData({ G: { throws: [2, null], stake: 5 } });
  assert.deepEqual(changed.observation(1).G, { throws: [0, null], stake: 5 });
  assert.deepEqual(
    [changed, state].map((each) => each.storedData().G.throws[0]),
    [2, 0],
  );
});

test("a game that hides its own choices keeps its view, its order and its redraw", () => {
  const state = after(games.Sealed, "bid(3)");
  assert.deepEqual(state.observation(1), {
    G: { bids: ["sealed", null], points: [0, 0] },
    phase: null,
    stage: "bidding",
    moves: 1,
  });
  assert.deepEqual(sight(state.searchCopy(2)), sight(state));
  const rolled = (seed) =>
    internal.InitializeGame({ game: { seed: `redraw ${seed}`, setup: ({ random }) => [random.D4()] } }).G[0];
  assert.deepEqual(
    SEEDS.map((seed) => state.searchCopy(seed).storedData().G.bids[0]),
    SEEDS.map(rolled),
  );
  assert.deepEqual(movers(after(games.Sealed)), [0, 1, 0, 1, 0, 1]);
});

test("a pending choice is redrawn when the author's redraw forgets it, or counts on it", () => {
  const countsOnIt = ({ G, random }) => void (G.bids[0] = G.bids[0].valueOf() && random.D4());
  for (const redraw of [({ G }) => G, countsOnIt]) {
    const state = after({ ...games.Sealed, ladderproof: { redraw } }, "bid(3)");
    assert.deepEqual(
      new Set(SEEDS.map((seed) => state.searchCopy(seed).storedData().G.bids[0])),
      new Set([1, 2, 3, 4]),
    );
  }
});

test("over several moves, the later player sees their own real card and nothing of the other's", () => {
  const state = after(games.Draft, "draw(true)", "keep(true)", "draw(true)");
  assert.deepEqual(
    [state.storedData().G.cards, state.observation(1).G.cards],
    [
      [5, 4],
      [null, 4],
    ],
  );
  const copies = SEEDS.map((seed) => state.searchCopy(seed));
  assert.deepEqual(sight(copies[0]), sight(state));
  assert.ok(new Set(copies.map((copy) => copy.storedData().G.cards[0])).size > 1);
});

test("a move that the pending choice has ruled out is chosen again, in the open", () => {
  const state = after(games.Grab, "grab(3)");
  assert.deepEqual(state.legalActions(), ["grab(1)", "grab(2)", "grab(3)"]);
  state.play("grab(3)");
  assert.deepEqual([state.toMove(), state.legalActions()], [1, ["grab(1)", "grab(2)"]]);
  const unguarded = { ...games.Grab, moves: { grab: ({ G, playerID }, prize) => void (G.prizes[playerID] = prize) } };
  assert.throws(() => after(unguarded, "grab(3)", "grab(3)"), /ai.enumerate stops listing grab\(3\).*INVALID_MOVE/);
});

test("the player whose turn it is moves, and such a game hides nothing", () => {
  for (const game of [games.AllActive, games.OthersWait]) {
    assert.deepEqual(movers(after(game)), [0, 1, 0, 1, 0, 1, 0, 1, 0]);
    assert.equal(rulesOf(game).hiddenInformation, undefined);
  }
});

test("a player who answers a move sees it", () => {
  const state = after(games.Duel, 'attack("left")');
  assert.deepEqual([state.observation(1).G.attack, state.legalActions().length], ["left", 3]);
});

test("a choice at once that the sample missed is told, with a remedy that works", () => {
  const rare = { ...games.Later, ladderproof: {} };
  rare.moves = { ...rare.moves, begin: (context, isMeant) => (isMeant ? games.Later.moves.begin(context) : undefined) };
  let isSampling = true;
  rare.ai = {
    enumerate: (G, ctx) => (ctx.activePlayers ? games.Rps.ai.enumerate() : [{ move: "begin", args: [!isSampling] }]),
  };
  const rules = rulesOf(rare);
  assert.equal(rules.hiddenInformation, undefined);
  isSampling = false;
  assert.throws(() => movers(rules.newState(0)), /hiddenInformation: true/);
  assert.deepEqual(movers(after({ ...rare, ladderproof: { hiddenInformation: true } })), [0, 0, 1]);
});

test("a player who never finishes, and one with no move, are named", () => {
  assert.throws(
    () => movers(after({ ...games.Unlimited, ai: games.Rps.ai })),
    /player 0 has moved 1000 times.*maxMoves/,
  );
  assert.throws(
    () => movers(after({ ...games.Rps, ai: { enumerate: () => {} } })),
    /ai.enumerate lists nothing for player 0/,
  );
  assert.throws(
    () => movers(after({ ...games.Rps, ai: { enumerate: () => ["show"] } })),
    /ai.enumerate gave \["show"\]/,
  );
});

test("a plugin's data is seen through its playerView, and can be redrawn", () => {
  const state = after(games.Dice);
  const { players } = state.storedData().plugins.player;
  assert.equal(rulesOf(games.Dice).hiddenInformation, true);
  for (const seat of [0, 1])
    assert.deepEqual(state.observation(seat).plugins, { player: { players: { [seat]: players[seat] } } });
  const dice = (seat) =>
    new Set(SEEDS.map((seed) => state.searchCopy(seed).storedData().plugins.player.players[seat].die));
  assert.deepEqual([dice(0), dice(1)], [new Set([players[0].die]), new Set([1, 2, 3, 4])]);
  assert.equal(after({ ...games.Dice, ladderproof: {} }).searchCopy, undefined);
});

test("a view that hides nothing counts as none", () => {
  const traits = (more) => {
    const rules = rulesOf({ ...games.OthersWait, ...more });
    return [rules.hiddenInformation, rules.showsEverything];
  };
  assert.deepEqual(traits({ playerView: ({ G }) => G }), [undefined, true]);
  assert.deepEqual(traits({ plugins: [PluginPlayer()] }), [undefined, true]);
  assert.deepEqual(traits({ playerView: PlayerView.STRIP_SECRETS }), [true, true]);
  assert.deepEqual(traits({ playerView: ({ G }) => (G.pile > 3 ? G : {}) }), [true, false]);
});

test("neither a copy nor the adapter changes the real game or its rules", () => {
  const rules = JSON.stringify(games.Dice);
  const state = after(games.Dice);
  const before = JSON.stringify(state.state);
  movers(state.searchCopy(1));
  movers(state.withStoredData(state.storedData()));
  assert.deepEqual([JSON.stringify(state.state), JSON.stringify(games.Dice)], [before, rules]);
  assert.ok(!rules.includes("wrapped"));
  assert.deepEqual(movers(state), [0, 0, 1, 1, 0, 0, 1, 1]);
});

test("only an ending that names a winner or a draw counts", () => {
  const winnerAfter = (gameover, ladderproof) => {
    const moves = { take: ({ events }) => events.endGame(gameover) };
    return after({ ...games.OthersWait, moves, ladderproof }, "take(1)").winner();
  };
  assert.deepEqual(
    [{ winner: "1" }, { winner: 0, draw: false }, "1", { draw: true }, { winner: null }].map((end) => winnerAfter(end)),
    [1, 0, 1, null, null],
  );
  const unclear = [
    undefined,
    true,
    { winner: "white" },
    { winner: null, draw: false },
    { winner: "0", draw: true },
    { draw: "no" },
  ];
  for (const end of unclear) assert.throws(() => winnerAfter(end), /can't tell who won/);
  assert.deepEqual(
    ["1", [0], ["0", "1"], null].map((id) => winnerAfter(undefined, { winner: () => id })),
    [1, 0, null, null],
  );
  assert.throws(() => winnerAfter(undefined, { winner: () => {} }), /ladderproof.winner gave undefined/);
});

test("a game that asks a stranger to move is refused", () => {
  assert.throws(() => after({ ...games.Rps, turn: { activePlayers: ["2"] } }), /asks player 2 to move/);
});

test("a game that is made without its numbers gets their defaults", () => {
  const game = {
    setup: (_, { pile }) => ({ pile }),
    moves: { pass() {} },
    ai: { enumerate: () => [{ move: "pass" }] },
    ladderproof: { tunables: { pile: { default: 7, low: 1, high: 9 } } },
  };
  assert.equal(after(game).storedData().G.pile, 7);
});
