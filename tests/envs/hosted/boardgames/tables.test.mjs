// The adapter at tables that are not for two opponents, as the host and a client use it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "boardgame.io/client";
import * as internal from "boardgame.io/internal";
import { Local } from "boardgame.io/multiplayer";
import { Rps } from "./games.mjs";
import { Bids, Count, SealedBids, TwoSteps } from "./tables.mjs";
import { adapt } from "./tiers.boardgame.mjs";

const rulesOf = (game, board) => new (adapt(game, internal))(board);
const SEEDS = Array.from({ length: 20 }, (_, seed) => seed);

function after(rules, ...actions) {
  const state = rules.newState(1);
  for (const action of actions) state.play(action);
  return state;
}

/** All that a state shows to anyone. */
const sight = (state) => [
  state.toMove(),
  state.legalActions(),
  [0, 1, 2].map((seat) => state.observation(seat)),
  state.render(),
  state.storedData(),
  state.actionFeatures?.(),
  state.scores?.(),
];

test("two play if they can, and otherwise the fewest who can, or as many as the game says", () => {
  const seats = (more, board) => rulesOf({ ...Rps, ...more }, board).seats;
  const notUnder = (fewest) => (_, count) => (count < fewest ? "too few" : undefined);
  assert.deepEqual(
    [{ minPlayers: 1, maxPlayers: 4 }, { minPlayers: 3 }, { maxPlayers: 1 }, { validateSetupData: notUnder(4) }].map(
      (more) => seats(more),
    ),
    [2, 3, 1, 4],
  );
  assert.deepEqual(
    [seats({ ladderproof: { seats: 5 } }), seats({ ladderproof: { seats: { big: 6 } } }, "big")],
    [5, 6],
  );
  assert.deepEqual(rulesOf(SealedBids, "teams").teams, [
    [0, 2],
    [1, 3],
  ]);
  assert.throws(() => seats({ minPlayers: 3, ladderproof: { seats: 2 } }), /give a number from 3 to 8/);
  assert.throws(() => seats({ minPlayers: 9 }), /games for 1 to 8/);
  assert.throws(() => seats({ validateSetupData: notUnder(4), ladderproof: { seats: 3 } }), /too few/);
  assert.throws(() => seats({ ladderproof: { seats: { big: 6 } } }, "small"), /no number for the board small/);
});

test("a list of winners, and a co-operative ending, are understood", () => {
  const winnerAfter = (gameover, ladderproof) => {
    const moves = { add: ({ events }) => events.endGame(gameover) };
    return after(rulesOf({ ...Count, moves, ladderproof }), "add(2)").winner();
  };
  const endings = [
    { winner: "2" },
    { winner: ["2", 0] },
    { winners: ["1"] },
    { winner: ["0", "1", "2"] },
    { draw: true },
  ];
  assert.deepEqual(
    endings.map((end) => winnerAfter(end, { seats: 3 })),
    [2, [0, 2], 1, null, null],
  );
  const together = [
    { won: true },
    { lost: false },
    { winner: "1" },
    { victory: false },
    { lose: true },
    { winner: null },
  ];
  assert.deepEqual(
    together.map((end) => winnerAfter(end, Count.ladderproof)),
    [[0, 1, 2], [0, 1, 2], 1, null, null, null],
  );
  assert.deepEqual(winnerAfter(true, { seats: 4, winner: () => ["3", "1"] }), [1, 3]);
  assert.throws(() => winnerAfter({ won: true }, { seats: 3 }), /co-operate, add .*teams: \[\[0, 1, 2\]\]/);
  assert.throws(() => winnerAfter({ won: true, lost: true }, Count.ladderproof), /can't tell who won/);
  assert.throws(() => winnerAfter({ winner: "3" }, { seats: 3 }), /can't tell who won/);
});

for (const [name, rules] of [
  ["open", rulesOf(Bids)],
  ["sealed", rulesOf(SealedBids, 4)],
]) {
  test(`${name} bids: nothing shows a pending one, and a copy guesses all but the mover's`, () => {
    assert.deepEqual([rules.simultaneous, Boolean(rules.hiddenInformation)], [true, false]);
    const pointsInCopies = (state) =>
      SEEDS.map((seed) => {
        const copy = state.searchCopy(seed);
        copy.play("bid(3)");
        assert.equal(copy.state.ctx.turn, 2);
        return copy.scores().join();
      });
    for (const count of [0, 1, 2]) {
      const [one, other] = [
        ["bid(1)", "bid(2)"],
        ["bid(3)", "bid(3)"],
      ].map((bids) => after(rules, ...bids.slice(0, count)));
      assert.deepEqual([one.toMove(), one.pendingChoices()], [count, count]);
      assert.deepEqual(sight(one), sight(other));
      assert.deepEqual(pointsInCopies(one), pointsInCopies(other));
      assert.ok(new Set(pointsInCopies(one)).size > 2);
    }
  });
}

test("a view that hides more than pending choices is hidden information, even where the sample missed it", () => {
  const hiding = (isTime, ladderproof) =>
    rulesOf({ ...Bids, playerView: ({ G }) => (isTime() ? { bids: [] } : G), ladderproof });
  const always = hiding(() => true);
  assert.deepEqual([always.hiddenInformation, always.newState(0).searchCopy], [true, undefined]);
  assert.ok(hiding(() => true, { hiddenInformation: false }).newState(0).searchCopy);
  let isLate = false;
  const rare = rulesOf({ ...Bids, playerView: ({ G }) => ({ ...G, points: isLate ? [] : G.points }) });
  assert.equal(rare.hiddenInformation, undefined);
  isLate = true;
  assert.throws(() => after(rare, "bid(1)", "bid(1)", "bid(1)"), /hides something here.*hiddenInformation: true/);
});

test("other stored data keeps the pending choices, and every turn goes in seat order", () => {
  const state = after(rulesOf(Bids), "bid(1)", "bid(2)");
  const changed = state.withStoredData({ G: { bids: [null, null, null], points: [10, 0, 0] } });
  assert.deepEqual(changed.observation(2).G, { bids: [null, null, null], points: [10, 0, 0] });
  changed.play("bid(3)");
  assert.deepEqual([changed.scores(), changed.toMove(), changed.pendingChoices()], [[11, 2, 3], 0, 0]);
});

test("over several moves, a player sees their own and nobody else's", () => {
  const state = after(rulesOf(TwoSteps), "pick(3)", "times(2)", "pick(1)", "times(2)", "pick(3)");
  assert.deepEqual([state.toMove(), state.observation(2).G.picks, state.pendingChoices()], [2, [null, null, 3], 5]);
  state.play("times(2)");
  assert.deepEqual(state.winner(), [0, 2]);
});

test("between two opponents a pending choice is hidden information, unless the author says otherwise", () => {
  const declared = rulesOf({ ...Rps, ladderproof: { simultaneous: true } });
  assert.deepEqual(
    [rulesOf(Rps), declared].map((rules) => [rules.simultaneous, rules.hiddenInformation]),
    [
      [false, true],
      [true, undefined],
    ],
  );
  assert.equal(after(rulesOf(Rps), "show(1)").pendingChoices(), 1);
});

for (const kind of ["single", "Local"]) {
  for (const seat of ["0", "1", "2"]) {
    test(`${kind}: two bots play a person in seat ${seat}, and see no bid`, async () => {
      const multiplayer = kind === "Local" ? Local() : undefined;
      const clientOf = (playerID) => {
        const client = Client({
          game: Bids,
          numPlayers: 3,
          multiplayer,
          matchID: `match ${seat}`,
          playerID,
          debug: false,
        });
        client.start();
        return client;
      };
      const person = clientOf(seat);
      const others = ["0", "1", "2"].filter((id) => id !== seat);
      const bots = others.map((id) => rulesOf(Bids).join(multiplayer ? clientOf(id) : person, id));
      const seen = [];
      const choose = (state) => {
        seen.push(state.observation(state.toMove()).G.bids);
        return "bid(1)";
      };
      for (let turn = 0; turn < 2; turn++) {
        // The person does not wait to be asked.
        person.moves.bid(3);
        for (const bot of bots) {
          await new Promise(setTimeout);
          assert.ok(bot.move(choose));
        }
        await new Promise(setTimeout);
      }
      assert.deepEqual(seen, Array(4).fill([null, null, null]));
      assert.deepEqual(person.getState().ctx.gameover, { winner: [seat] });
    });
  }
}

test("a client must have as many players as the rules, and a stored state no pending choice", () => {
  const client = Client({ game: Bids, numPlayers: 3, playerID: "2", debug: false });
  assert.throws(() => rulesOf(SealedBids, 4).join(client, "1"), /has 3 players, and these rules are for 4/);
  assert.throws(() => rulesOf(Bids).join(client, "3"), /must be "0", "1" or "2"/);
  assert.equal(rulesOf(Bids).at(client.store.getState()).toMove(), 0);
  client.moves.bid(2);
  assert.throws(() => rulesOf(Bids).at(client.store.getState()), /must not see/);
});
