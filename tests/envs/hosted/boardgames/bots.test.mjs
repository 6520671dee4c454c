// The exported bots in boardgame.io's own clients. The Python test runs this on several versions of boardgame.io.
import assert from "node:assert/strict";
import { once } from "node:events";
import { after, test as nodeTest } from "node:test";
import { Client } from "boardgame.io/client";
import * as internal from "boardgame.io/internal";
import { Local, SocketIO } from "boardgame.io/multiplayer";
import { Server } from "boardgame.io/server";
import { botsFor } from "./tiers.boardgame.mjs";
import { Auction, forLibrary, Tricks } from "./written.mjs";

const test = (name, body) => nodeTest(name, { timeout: 60_000 }, body);
const [tricks, auction] = [Tricks, Auction].map((game) => forLibrary(game, internal));
const blank = (list) => list.map(() => null);
const stripped = ({ G, playerID }) => {
  const other = `player_${1 - playerID}`;
  return { ...G, deck: blank(G.deck), [other]: { hand: blank(G[other].hand) } };
};
const playerView = (...given) => stripped(given.length > 1 ? { G: given[0], playerID: given[2] } : given[0]);
const guarded = { ...tricks, name: "guarded", playerView };

const server = Server({ games: [tricks, guarded], origins: false });
const listener = server.app.listen(0, "127.0.0.1");
const listening = once(listener, "listening");
const [started, complaints] = [[], []];
console.error = (...words) => complaints.push(words.join(" "));
after(() => {
  started.forEach((client) => client.stop());
  server.app._io.close();
});

/** Return bots whose one tier looks a move ahead and plays its last legal action, and what it `saw` at each move. */
function watchedBots() {
  const saw = [];
  function chooseAction(tier, board, state) {
    const [seat, action] = [state.toMove(), state.legalActions().at(-1)];
    const copy = state.searchCopy(1);
    saw.push({ tier, board, seat, G: state.view(seat).G, dealt: copy.state.G });
    copy.play(action);
    return action;
  }
  return { bots: botsFor({ TIER_NAMES: ["hard"], PERSONALITIES: [], chooseAction }, internal), saw };
}

function start(game, settings) {
  const client = Client({ game, debug: false, ...settings });
  started.push(client);
  client.start();
  return client;
}

const ended = (client) =>
  new Promise((resolve) => client.store.subscribe(() => client.store.getState()?.ctx.gameover && resolve()));

test("Local({ bots }) plays a whole game against a person, and the bot sees no secret", async () => {
  const { bots, saw } = watchedBots();
  const person = start(tricks, { playerID: "0", multiplayer: Local({ bots: { 1: bots.hard } }) });
  const play = () => person.getState().isActive && person.moves.play(0);
  person.subscribe(() => setTimeout(play));
  await ended(person);
  assert.equal(saw.length, 6);
  assert.ok(saw.every(({ G }) => [...G.deck, ...G.player_0.hand].every((card) => card === null)));
  assert.deepEqual(complaints, []);
});

test("a bot can play at a level of the dial", async () => {
  const { bots, saw } = watchedBots();
  const person = start(tricks, { playerID: "0", multiplayer: Local({ bots: { 1: bots.hard.at(1.5) } }) });
  person.subscribe(() => setTimeout(() => person.getState().isActive && person.moves.play(0)));
  await ended(person);
  assert.deepEqual([...new Set(saw.map(({ tier }) => tier))], [1.5]);
});

test("under Local({ bots }), two bots see no bid that is pending, or else say that they might", async () => {
  const { bots, saw } = watchedBots();
  let refusal;
  const refused = new Promise((resolve) => (refusal = resolve));
  class Reporting extends bots.hard {
    play(state, id) {
      return super.play(state, id).catch((error) => new Promise(() => refusal(error)));
    }
  }
  const person = start(auction, {
    playerID: "0",
    numPlayers: 3,
    multiplayer: Local({ bots: { 1: Reporting, 2: Reporting } }),
  });
  const bid = () => person.getState().isActive && person.moves.bid(0);
  person.subscribe(() => setTimeout(bid));
  const error = await Promise.race([ended(person), refused]);
  // Only the undo stack of later versions tells a bot of the moves that were made before it was asked.
  const [undoEntry] = internal.InitializeGame({ game: auction, numPlayers: 3, setupData: 3 })._undo;
  if (!undoEntry.plugins) return assert.match(error.message, /must not see/);
  const bidding = saw.filter(({ G }) => G.bids.includes(null));
  assert.deepEqual([error, bidding.length, bidding[0].board], [undefined, 6, 3]);
  assert.ok(bidding.every(({ G }) => G.bids.every((each) => each === null)));
});

test("joined bots fill every seat, move first, and see no pending bid", async () => {
  const { bots, saw } = watchedBots();
  const ofItsOwn = { ...auction }; // Local() keeps one match for each object.
  const clients = ["0", "1", "2"].map((playerID) => start(ofItsOwn, { playerID, numPlayers: 3, multiplayer: Local() }));
  for (const client of clients) bots.hard.join(client, { delay: 0 });
  await ended(clients[0]);
  assert.equal(saw.filter(({ G }) => G.bids.every((each) => each === null)).length, 9);
});

for (const game of [tricks, guarded]) {
  test(`${game.name}: joined bots finish a game on a server, and deal what they can't see`, async () => {
    await listening;
    complaints.length = 0;
    const { bots, saw } = watchedBots();
    const clients = [];
    for (const playerID of ["0", "1"]) {
      const multiplayer = SocketIO({ server: `127.0.0.1:${listener.address().port}` });
      const client = start(game, { playerID, multiplayer, matchID: game.name, gameID: game.name });
      await new Promise((resolve) => client.store.subscribe(() => client.store.getState() && resolve()));
      clients.push(client);
    }
    for (const client of clients) bots.hard.join(client, { delay: 0 });
    await ended(clients[0]);
    assert.deepEqual([saw.length, complaints], [12, []]);
    const { deck, player_0, player_1 } = saw[0].dealt;
    assert.equal(new Set([...deck, ...player_0.hand, ...player_1.hand].map(({ rank }) => rank)).size, 12);
  });
}
