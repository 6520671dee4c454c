// The guide's recipe, in each kind of boardgame.io client. The Python test writes recipe.mjs from the guide.
import assert from "node:assert/strict";
import { once } from "node:events";
import { after, test as nodeTest } from "node:test";
import { Client } from "boardgame.io/client";
import * as internal from "boardgame.io/internal";
import { Local, SocketIO } from "boardgame.io/multiplayer";
import { Server } from "boardgame.io/server";
import * as games from "./games.mjs";
import { followGuide } from "./recipe.mjs";
import { adapt } from "./tiers.boardgame.mjs";

/** A game that is stuck would otherwise be waited for as long as the server runs. */
const test = (name, body) => nodeTest(name, { timeout: 60_000 }, body);

const server = Server({
  games: [games.Rps, games.Sealed, games.Dice, games.Discards, { ...games.Careless, name: "careless" }],
  origins: false,
});
const listener = server.app.listen(0, "127.0.0.1");
const listening = once(listener, "listening");
const started = [];
after(() => {
  started.forEach((client) => client.stop());
  server.app._io.close();
});

const until = (client, holds) =>
  new Promise((resolve) => client.store.subscribe(() => holds(client.store.getState()) && setTimeout(resolve)));

/** The person's client and the bot's, which without `multiplayer` are the same. */
async function clientsOf(game, kind) {
  await listening;
  const transports = { Local, SocketIO: () => SocketIO({ server: `127.0.0.1:${listener.address().port}` }) };
  const matchID = `match ${started.length}`;
  const clients = [];
  for (const playerID of kind === "single" ? ["0"] : ["0", "1"]) {
    const client = Client({ game, multiplayer: transports[kind]?.(), matchID, playerID, debug: false });
    const synced = client.store.getState() || until(client, Boolean);
    client.start();
    await synced;
    clients.push(client);
  }
  started.push(...clients);
  return [clients[0], clients.at(-1)];
}

/** A whole game, in which the person makes `moves` in turn. Returns what `look` gave at each of the bot's moves. */
async function played(game, kind, moves, look = (state) => state.observation(1)) {
  const [person, client] = await clientsOf(game, kind);
  const seen = [];
  const over = until(person, ({ ctx }) => ctx.gameover);
  followGuide(game, client, (tier, board, state) => {
    const before = JSON.stringify(client.store.getState());
    seen.push(look(state));
    assert.equal(JSON.stringify(client.store.getState()), before);
    return state.legalActions().at(-1);
  });
  const left = [...moves];
  let movedAt = -1;
  const moveIfActive = () => {
    const { isActive, _stateID, ctx, plugins } = person.getState();
    const isGuess = kind !== "single" && plugins.random.data;
    // A server's bot does not wait in its own turn, and a server drops the slower of two moves that cross.
    const botGoesFirst = kind === "SocketIO" && ctx.currentPlayer === "1" && ctx.activePlayers?.[1];
    if (!isActive || isGuess || botGoesFirst || _stateID === movedAt || !left.length) return;
    movedAt = _stateID;
    const [name, ...args] = left.shift();
    (person.moves[name] ?? person.events[name])(...args);
  };
  person.subscribe(() => setTimeout(moveIfActive));
  await over;
  return seen;
}

function searched(state) {
  const copy = state.searchCopy(3);
  const redrawn = copy.storedData();
  while (copy.toMove() !== null) copy.play(copy.legalActions()[0]);
  return [state.observation(1), redrawn];
}

for (const kind of ["single", "Local", "SocketIO"]) {
  test(`${kind}: the bot can't tell the person's throw`, async () => {
    const [rock, paper] = [
      await played(games.Rps, kind, [["show", 0]], searched),
      await played(games.Rps, kind, [["show", 1]], searched),
    ];
    assert.deepEqual(rock, paper);
    assert.deepEqual(
      rock.map(([observation]) => observation.G.throws),
      [[null, null]],
    );
  });

  test(`${kind}: a game that hides and redraws its own choices is searched`, async () => {
    const seen = await played(games.Sealed, kind, Array(3).fill(["bid", 2]), searched);
    assert.deepEqual(
      seen.map(([observation]) => observation.G.points),
      [
        [0, 0],
        [2, 1],
        [4, 2],
      ],
    );
    assert.deepEqual(seen[0][0].G.bids, ["sealed", null]);
  });

  test(`${kind}: the bot sees its own part of a plugin's data`, async () => {
    const look = (state) => (kind === "SocketIO" ? state.observation(1) : searched(state)[0]);
    const seen = await played(games.Dice, kind, Array(4).fill(["guess", 1]), look);
    assert.deepEqual(
      seen.map(({ plugins }) => Object.keys(plugins.player.players)),
      Array(4).fill(["1"]),
    );
  });
}

for (const kind of ["single", "Local"]) {
  test(`${kind}: the bot plays events, and the view is applied once`, async () => {
    const seen = await played(games.Discards, kind, [["discard"], ["endTurn"], ["endTurn"]]);
    assert.deepEqual(
      seen.map(({ G }) => G),
      [[3, 4], [3], [3], []].map((hand) => ({ hand, other: 1 })),
    );
  });
}

test("the bot waits for its own turn, and chooses again when its move is ruled out", async () => {
  const [client] = await clientsOf(games.AllActive, "single");
  const last = (state) => state.legalActions().at(-1);
  const bot = new (adapt(games.AllActive, internal))().join(client, "1");
  assert.equal(bot.move(last), false);
  client.moves.take(1);
  assert.deepEqual([bot.move(last), bot.move(last), client.getState().G.pile], [true, false, 5]);
  const offered = await played(games.Grab, "single", [["grab", 3]], (state) => state.legalActions().length);
  assert.deepEqual(offered, [3, 2]);
});

test("a bot in the first seat can't see a person who chose before it", async () => {
  const client = Client({ game: games.Rps, playerID: "1", debug: false });
  const bot = new (adapt(games.Rps, internal))().join(client, "0");
  client.moves.show(2);
  bot.move((state) => {
    assert.deepEqual(state.observation(0).G.throws, [null, null]);
    return "show(0)";
  });
  assert.deepEqual(client.getState().ctx.gameover, { winner: "0" });
});

test("without the game's history, a pending choice is an error and never a peek", async () => {
  for (const [game, kind] of [
    [games.Rps, "single"],
    [{ ...games.Unlimited, disableUndo: true }, "single"],
    [games.Rps, "Local"],
  ]) {
    const [person, client] = await clientsOf(game, kind);
    const rules = new (adapt(game, internal))();
    assert.equal(rules.at(client.store.getState()).toMove(), 0);
    person.moves.show(0);
    assert.throws(() => rules.at(client.store.getState()), /must not see.*join\(client/);
    const blindly = (state) => (assert.deepEqual(state.observation(1).G.throws, [null, null]), "show(1)");
    const joinAndMove = () => rules.join(client, "1").move(blindly);
    // The undo stack, where there is one, is history enough.
    if (game.disableUndo) assert.throws(joinAndMove, /must not see/);
    else assert.ok(joinAndMove());
  }
});

test("a server's client says what its view is not enough for", async () => {
  const botAfter = async (game, move) => {
    const [person, client] = await clientsOf(game, "SocketIO");
    const bot = new (adapt(game, internal))().join(client);
    const turnHasCome = until(client, () => client.getState().isActive && client.getState()._stateID > 0);
    move(person);
    await turnHasCome;
    return bot;
  };
  const first = (state) => state.legalActions()[0];
  const reshaped = await botAfter(games.Discards, (person) => person.events.endTurn());
  assert.throws(() => reshaped.move(first), /ai.enumerate failed on a player's view/);
  const careless = await botAfter({ ...games.Careless, name: "careless" }, (person) => person.moves.show(0));
  assert.throws(() => careless.move(first), /hide it in playerView/);
  const searching = await botAfter(games.Dice, async (person) => {
    person.moves.guess(1);
    await until(person, ({ ctx }) => ctx.numMoves === 1);
    person.moves.guess(1);
  });
  assert.throws(() => searching.move(searched), /redraw needs secrets/);
});

test("a state at a multiplayer client's store is its view, and a client's default playerView hides nothing", async () => {
  const [person] = await clientsOf(games.Discards, "Local");
  assert.deepEqual(new (adapt(games.Discards, internal))().at(person.store.getState()).observation(0).G, {
    hand: [1, 2],
    other: 2,
  });
  const [client] = await clientsOf(games.OthersWait, "single");
  assert.ok(new (adapt(games.OthersWait, internal))().at(client.store.getState()).searchCopy);
});
