"""Web games as their authors wrote them: versions, loading, `init`, and the exported bots."""

import json
import shutil
from pathlib import Path

import clients
import pytest
from networks import random_dense
from own_projects import need_node, write

from ladderproof.agents.core import Manner
from ladderproof.agents.export import export
from ladderproof.envs import make_game
from ladderproof.envs.admission import admit
from ladderproof.envs.core import InputError, behaviour_digests, random_walk
from ladderproof.envs.hosted.client_files import adapter_source

INPUTS = Path(__file__).with_name("boardgames")
PACKAGE = '{ "dependencies": { "boardgame.io": "0.49.13" } }'
CARDS = """
import shuffle from "lodash/shuffle";
import back from "./back.png";
import "./table.css";
import React, { useState } from "react";
import { SIZE } from "settings";

const side = sessionStorage.getItem("side") ?? window.location.search;
export class Card extends React.Component { state = useState(side); }
export const Cards = {
  setup: () => {
    const deck = shuffle([...Array(SIZE).keys()].map((rank) => ({ rank, back })));
    const hands = [deck.splice(0, 3), deck.splice(0, 3)];
    return { deck, hands, trump: deck.pop(), points: [0, 0], began: Date.now(), isReady: false };
  },
  moves: {
    play(G, ctx, index) {
      const hand = G.hands[ctx.currentPlayer];
      G.points[ctx.currentPlayer] += hand.splice(index, 1)[0].rank * ctx.turn;
      if (G.deck.length) hand.push(G.deck.pop());
      ctx.events.endTurn();
    },
    sendMessage(G, ctx, text) { G.said = text; },
    bet(G, ctx, amount) { G.bet = amount; },
  },
  endIf: (G, ctx) => ctx.turn > 6 && { winner: String(+(G.points[1] > G.points[0])) },
};
"""
SQUARES = """
export default {
  setup: () => ({ squares: Array(9).fill(null), chosen: false }),
  moves: {
    mark(G, ctx, x, y) {
      if (G.squares[3 * y + x] !== null || ctx.numMoves > 1) return "INVALID_MOVE";
      G.squares[3 * y + x] = ctx.currentPlayer;
    },
    lift(G) { G.chosen = true; },
    cancel(G) { G.chosen = false; },
  },
  endIf: (G) => (G.squares.includes(null) ? undefined : ENDING),
};
"""
ROLLS = """
import random from "lodash/random";
export class Rolls {
  static luckInPlainView = true;
  newState() { return new Table(); }
}
class Table {
  points = [random(3), 0];
  ply = 0;
  toMove() { return this.ply < 6 ? this.ply % 2 : null; }
  legalActions() { return [1, 2]; }
  play(dice) { this.points[this.ply++ % 2] += dice * Math.floor(6 * Math.random()) - 2 * dice; }
  observation() { return this.points; }
  winner() { return +(this.points[1] > this.points[0]); }
}
"""


def install(*packages, version="0.49"):
    """Give the project only these packages, and boardgame.io in this version."""
    need_node()
    own = {"boardgame.io": f"boardgame.io-{version}".removesuffix("-0.50")}
    for name, source in (own | {name: name for name in packages}).items():
        Path("node_modules", name).parent.mkdir(exist_ok=True, parents=True)
        Path("node_modules", name).symlink_to(clients.MODULES / source, True)


def run_bundled(script, *flags):
    bundle = "--bundle", "--platform=node", "--packages=external", "--outfile=bundle.cjs"
    clients.output(clients.MODULES / ".bin/esbuild", script, *bundle)
    return clients.output("node", *flags, "bundle.cjs")


@pytest.mark.parametrize("script", ["written.test.mjs", "bots.test.mjs"])
@pytest.mark.parametrize("version", ["0.39", "0.43", "0.49", "0.50"])
def test_the_adapter_on_each_version(ladderproof, script, version):
    install(version=version)
    shutil.copytree(INPUTS, ".", dirs_exist_ok=True)
    Path("tiers.boardgame.mjs").write_text(adapter_source())
    assert "\n# fail 0\n" in run_bundled(script, "--test-reporter=tap")


@pytest.mark.parametrize(
    ("file", "packages"),
    [
        ("game.ts", ["typescript"]),
        ("game.ts", ["esbuild"]),
        ("game.jsx", ["@babel"]),
        ("game.js", []),
    ],
)
def test_init_finds_the_game_and_writes_glue_that_works(ladderproof, file, packages):
    install("lodash", *packages)
    source = CARDS if packages else CARDS.replace('"settings"', '"./settings"')
    source += "export const Face = () => <Card />;" * file.endswith("x")
    config = "tsconfig.json" if file.endswith("ts") else "jsconfig.json"
    files = {f"src/{file}": source, "src/settings.js": "export const SIZE = 16;"}
    write(Path(), {"package.json": PACKAGE, config: '{"compilerOptions": {"baseUrl": "src"}}'})
    write(Path(), files)

    said = ladderproof.output("init")
    glue = Path("src", f"game.ladderproof{Path(file).suffix.removesuffix('x')}")
    assert f"Wrote {glue}" in said and "Wrote ladder.toml" in said
    assert Path("src", file).read_text() == source
    text = glue.read_text()
    assert 'hidden: { "G.deck": "all", "G.hands.{id}": "others" }' in text
    assert "play: [range(3)]" in text and 'ignored: ["G.began"]' in text
    assert "sendMessage: null" in text and "accepts any number at all as amount" in text
    game = make_game(f"boardgame.io:{glue}:Cards")
    assert game.has_luck and game.hidden_information and not game.copy_fault
    assert "is already there" in ladderproof.refusal("init")


def test_init_finds_a_board_an_event_and_an_undoing_move_and_says_what_it_could_not(ladderproof):
    install()
    write(Path(), {"package.json": PACKAGE, "a.js": SQUARES.replace("ENDING", '{ by: "X" }')})
    said = ladderproof.refusal("init")
    text = Path("a.ladderproof.js").read_text()
    assert "mark: [range(3), range(3)]" in text and "endTurn: []" in text
    assert "cancel: null" in text and 'ended with {"by":"X"}' in text
    assert "can't tell who won" in said and "init boardgame.io:a.ladderproof.js:Game" in said
    write(Path(), {"a.ladderproof.js": text.replace("args: {", 'winner: () => "0", args: {')})
    assert "Wrote ladder.toml" in ladderproof.output("init boardgame.io:a.ladderproof.js:Game")


def test_init_asks_which_of_several_games_and_says_if_there_is_none(ladderproof):
    install()
    write(Path(), {"package.json": PACKAGE})
    assert "exports no boardgame.io game" in ladderproof.refusal("init")
    write(Path(), dict.fromkeys(["a.js", "b.js"], SQUARES.replace("ENDING", "{ draw: true }")))
    assert "ladderproof init boardgame.io:b.js:default" in ladderproof.refusal("init")
    assert "Wrote b.ladderproof.js" in ladderproof.output("init b.js")


def test_check_game_notices_nonsense_and_moves_that_undo_each_other(ladderproof):
    install()
    moves = "bet(G, ctx, n) { G.bet = n; ctx.events.endTurn(); }, say(G, ctx, text) {}, lift"
    glue = "ladderproof: { args: { mark: [[0, 1, 2], [0, 1, 2]], bet: [[1, 2]] } }, endIf"
    source = SQUARES.replace("ENDING", "{ draw: true }").replace("lift", moves)
    write(Path(), {"a.js": source.replace("endIf", glue)})
    said = ladderproof("check-game boardgame.io:a.js:default --games 2").out
    assert "accepts even bet(9999)" in said and "cancel() only undoes lift()" in said
    assert "nobody plays say" in said and "mark(" not in said


def test_a_secret_that_is_misspelt_or_left_out_is_refused(ladderproof):
    install()
    source = (INPUTS / "written.mjs").read_text()
    write(Path(), {"a.mjs": source.replace('"G.deck"', '"G.dekc"')})
    with pytest.raises(InputError, match=r"names G\.dekc, which no random game had"):
        make_game("boardgame.io:a.mjs:Tricks")
    write(Path(), {"b.mjs": source.replace('"G.deck": "all", ', "")})
    with pytest.raises(InputError, match=r"G\.deck"):
        admit([make_game("boardgame.io:b.mjs:Tricks")])


def test_exported_bots_play_in_a_client_as_they_were_measured(ladderproof):
    install()
    shutil.copy(INPUTS / "written.mjs", ".")
    game = make_game("boardgame.io:written.mjs:Tricks")
    hard = random_dense(game, simulations=6).in_manner(Manner(noticing=1))
    export({"easy": random_dense(game), "hard": hard}, game, "typescript", Path("tiers.ts"))
    script = """
        import { Client } from "boardgame.io/client";
        import * as internal from "boardgame.io/internal";
        import { Local } from "boardgame.io/multiplayer";
        import { checkVectors } from "./tiers";
        import { adapt } from "./tiers.boardgame.mjs";
        import { bots } from "./tiers.bots";
        import vectors from "./tiers.vectors.json";
        import { Tricks as game } from "./written.mjs";

        const rules = new (adapt(game, internal))();
        const { skipped } = checkVectors(vectors, (board, seed) => rules.newState(seed));
        const multiplayer = Local({ bots: { 1: bots.hard } });
        const client = Client({ game, playerID: "0", multiplayer, debug: false });
        client.start();
        bots.easy.join(client);
        client.subscribe((state) => state.ctx.gameover && console.log(state._stateID, skipped));
    """
    write(Path(), {"page.mjs": script})
    assert run_bundled("page.mjs").split()[:2] == ["12", "0"]


def test_math_random_follows_the_seed_in_plain_rules_and_in_their_export(ladderproof):
    install("lodash")
    write(Path(), {"rolls.mjs": ROLLS, "own.mjs": ROLLS.replace("random(3)", "0")})
    game = make_game("rolls.mjs:Rolls")
    admit([game])
    assert game.has_luck and not game.copy_fault
    assert behaviour_digests(game) == behaviour_digests(make_game("rolls.mjs:Rolls"))
    assert len({game.new_state(seed).observation(0)[0] for seed in range(30)}) == 4

    def ending(state):
        list(random_walk(state, 0))
        return tuple(state.observation(0))

    endings = [ending(game.new_state(0).search_copy(seed)) for seed in (1, 1, 2, 3)]
    assert endings[0] == endings[1] and len({*endings, ending(game.new_state(0))}) == 4

    own = make_game("own.mjs:Rolls")
    export({"hard": random_dense(own, simulations=8)}, own, "typescript", Path("tiers.ts"))
    script = """
        import { Rolls } from "./own.mjs";
        import { checkVectors } from "./tiers";
        import vectors from "./tiers.vectors.json";
        console.log(JSON.stringify(checkVectors(vectors, () => new Rolls().newState())));
    """
    write(Path(), {"check.mjs": script})
    assert json.loads(run_bundled("check.mjs"))["skipped"] == 0


def test_rules_that_ask_for_a_window_before_using_it_still_find_none(ladderproof):
    install("lodash")
    guard = 'if (typeof window !== "undefined") throw new Error("this is no page");'
    write(Path(), {"rolls.mjs": guard + ROLLS})
    assert make_game("rolls.mjs:Rolls").new_state(0).to_move() == 0
