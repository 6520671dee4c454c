"""boardgame.io games, as they stand."""

import json
from pathlib import Path

import clients
import pytest
from networks import random_dense
from own_projects import copy_example, need_node
from small_games import edit, line_of

from ladderproof.agents.core import Manner
from ladderproof.agents.export import export
from ladderproof.envs import make_game
from ladderproof.envs.core import behaviour_digests, random_walk
from ladderproof.envs.core.errors import InputError

GAME = "boardgame.io:game.mjs:Harvest"
STAGES = """
export default {
  setup: (_, size) => ({ bids: [], size }),
  phases: {
    bid: {
      start: true,
      next: "take",
      turn: {
        activePlayers: { all: "bidding", maxMoves: 1 },
        stages: { bidding: { moves: { bid: ({ G }, amount) => void G.bids.push(amount) } } },
      },
      endIf: ({ G }) => G.bids.length === 2,
    },
    take: { moves: { win: ({ events, playerID }) => events.endGame({ winner: playerID }) } },
  },
  ai: {
    enumerate: (G, ctx) => ctx.phase === "bid"
      ? [1, 2].map((n) => ({ move: "bid", args: [n] }))
      : [{ event: "endTurn" }, { move: "win" }],
  },
  ladderproof: { boards: [3, 4] },
};
"""


@pytest.fixture(autouse=True)
def project(ladderproof):
    copy_example("boardgame_io")
    need_node(".")


def with_extras():
    """The optional keys, which the example shows in a comment."""
    head, _, tail = Path("game.mjs").read_text().partition("    //\n    // scores")
    Path("game.mjs").write_text(f"{head}scores{tail.replace('  // ', '')}")


def test_a_seat_sees_its_player_view_and_the_dice_follow_the_seed(ladderproof):
    game = make_game(GAME)
    assert (game.name, game.hidden_information, game.has_luck) == ("harvest", True, True)
    state = game.new_state(3)
    assert [list(state.observation(seat)["G"]["players"]) for seat in (0, 1)] == [["0"], ["1"]]
    assert '"1":' not in state.render(0) and '"1":' in state.render()
    assert state.action_name(state.legal_actions()[0]) == "pick(10)"
    assert behaviour_digests(game) == behaviour_digests(make_game(GAME))
    assert "redraw" in game.copy_fault


def test_the_optional_key_gives_tables_and_search_and_they_export(ladderproof):
    with_extras()
    assert "foresee" not in ladderproof.output("check-game", GAME, "--games", 2)
    game = make_game(GAME)
    manner = Manner(noticing=1, sight=2, never=(("pick(10)",), ()))
    tiers = {"elite": random_dense(game, simulations=6).in_manner(manner)}
    files = export(tiers, game, "typescript", Path("tiers.ts"))
    assert [file.name for file in files[-2:]] == ["tiers.boardgame.mjs", "tiers.bots.ts"]
    Path("client.mjs").write_text("""
        import { Client } from "boardgame.io/client";
        import * as internal from "boardgame.io/internal";
        import { Harvest } from "./game.mjs";
        import { adapt } from "./tiers.boardgame.mjs";
        import { checkVectors, chooseAction } from "./tiers";
        import vectors from "./tiers.vectors.json";

        const Rules = adapt(Harvest, internal);
        const client = Client({ game: Harvest, debug: false });
        const bot = new Rules().join(client, "1");
        const choose = (state, ply) => chooseAction("elite", "default", state, 7, ply);
        while (!client.getState().ctx.gameover) {
          const stored = client.store.getState();
          const state = new Rules().at(stored);
          const { move, args } = state.moveOf(choose(state, stored._stateID));
          client.moves[move](...args);
          if (!bot.move(choose) && !client.getState().ctx.gameover) throw new Error("no move");
        }
        const newState = (board, seed) => new Rules().newState(seed);
        console.log(JSON.stringify(checkVectors(vectors, newState)));
    """)
    bundle = "client.mjs", "--bundle", "--platform=node", "--outfile=client.cjs"
    clients.output(clients.MODULES / ".bin/esbuild", *bundle)
    assert json.loads(clients.output("node", "client.cjs")) == {"checked": 16, "skipped": 0}


def test_phases_stages_events_and_setup_data():
    Path("stages.js").write_text(STAGES)
    game = make_game("boardgame.io:stages.js:default", 3)
    state, seen = game.new_state(0), []
    assert (state.observation(0)["G"]["size"], game.copy_fault) == (3, "")
    for move in ("bid(2)", "bid(1)", "endTurn()", "win()"):
        seen.append(state.to_move())
        state.play(state.action_number(move))
    assert (seen, state.to_move(), state.winner()) == ([0, 1, 1, 0], None, 0)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("ai: {", "bots: {", "has no ai.enumerate"),
        ("args: [square] }", "args: [square + 7] }", "let ai.enumerate list only legal moves"),
        ("{ winner: G.points", "{ champion: G.points", "{ winner: playerID }"),
    ],
)
def test_mistakes_are_named(old, new, words):
    edit("game.mjs", old, new)
    with pytest.raises(InputError, match=r"game\.mjs") as error:
        state = make_game(GAME).new_state(0)
        list(random_walk(state, 0))
        state.winner()
    assert words in str(error.value)


def test_a_move_that_throws_has_its_line_and_a_plain_name_is_corrected(ladderproof):
    edit("game.mjs", "G.tractor = square;", "G.tractor = square.a.b;")
    assert line_of("square.a.b", "game.mjs") in ladderproof("check-game", GAME).out
    assert f"name it as {GAME}" in ladderproof.refusal("check-game game.mjs:Harvest")
