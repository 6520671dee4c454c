"""The boardgame.io adapter: choices made at once, plugins, versions, and the guide's client."""

import re
import shutil
from pathlib import Path

import clients
import pytest
from own_projects import ROOT, need_node, write

from ladderproof.envs import make_game
from ladderproof.envs.admission import admit
from ladderproof.envs.core import random_walk
from ladderproof.envs.core.errors import InputError
from ladderproof.envs.hosted.client_files import adapter_source

INPUTS = Path(__file__).with_name("boardgames")
OLD_SIGNATURES = """
import { PlayerView } from "boardgame.io/core";
import { PluginPlayer } from "boardgame.io/plugins";
export const Old = {
  plugins: [PluginPlayer({ setup: (id) => `card ${id}`, playerView: (all, id) => [all[id]] })],
  setup: (ctx) => ({ secret: ctx.random.D4(), hits: [] }),
  playerView: PlayerView.STRIP_SECRETS,
  turn: { maxMoves: 1 },
  moves: {
    guess: (G, ctx, die) => ({ secret: ctx.random.D4(), hits: [...G.hits, die === G.secret] }),
  },
  endIf: (G) => (G.hits.length < 2 ? undefined : { winner: G.hits[0] ? "0" : "1" }),
  ai: { enumerate: () => [1, 2, 3, 4].map((die) => ({ move: "guess", args: [die] })) },
  ladderproof: { redraw: ({ G, random }) => ({ ...G, secret: random.D4() }) },
};
"""
PILE = """
class Pile { left = 7; }
export const Nim = {
  setup: () => ({ pile: { left: 7 }, last: null }),
  turn: { maxMoves: 1 },
  moves: { take: ({ G, playerID }, count) => { G.pile.left -= count; G.last = playerID; } },
  endIf: ({ G }) => (G.pile.left > 0 ? undefined : { winner: G.last }),
  ai: { enumerate: (G) => [1, 2].map((count) => ({ move: "take", args: [count] })) },
};
"""


@pytest.fixture
def project(ladderproof):
    need_node(".")
    shutil.copytree(INPUTS, ".", dirs_exist_ok=True)


def install_as_boardgame_io(package):
    Path("node_modules").mkdir()
    Path("node_modules/boardgame.io").symlink_to(clients.MODULES / package, True)


def guides_recipe():
    """The guide's code, with the names that it leaves to the reader as a function's parameters."""
    guide = (ROOT / "docs/guides/boardgame-io.md").read_text(encoding="utf-8")
    (code,) = re.findall(r"```js\n(import \* as internal.*?)```", guide, re.DOTALL)
    imports, _, body = code.partition('import { chooseAction } from "./tiers";\n')
    parameters = "MyGame, client, chooseAction, seed = 7"
    return f"{imports}export function followGuide({parameters}) {{{body}}}"


@pytest.mark.parametrize("script", ["adapter.test.mjs", "clients.test.mjs", "tables.test.mjs"])
def test_the_adapter_in_javascript(project, script):
    Path("tiers.boardgame.mjs").write_text(adapter_source())
    Path("recipe.mjs").write_text(guides_recipe())
    bundle = "--bundle", "--platform=node", "--packages=external", "--outfile=bundle.cjs"
    clients.output(clients.MODULES / ".bin/esbuild", script, *bundle)
    assert "\n# fail 0\n" in clients.output("node", "--test-reporter=tap", "bundle.cjs")


@pytest.mark.parametrize(
    ("name", "has_secrets"), [("Rps", True), ("Dice", True), ("Animated", False)]
)
def test_the_host_plays_them_and_search_is_allowed(project, name, has_secrets):
    game = make_game(f"boardgame.io:games.mjs:{name}")
    assert (game.hidden_information, bool(game.copy_fault)) == (has_secrets, False)


@pytest.mark.parametrize(
    ("name", "board", "seating", "is_simultaneous"),
    [
        ("SealedBids", "teams", "4 seats in 2 teams", True),
        ("TwoSteps", None, "3 seats", True),
        ("Count", None, "3 seats that co-operate", False),
    ],
)
def test_any_table_is_admitted_and_may_be_searched(project, name, board, seating, is_simultaneous):
    game = make_game(f"boardgame.io:tables.mjs:{name}", board)
    assert (str(game.seating), game.simultaneous) == (seating, is_simultaneous)
    admit([game])
    assert not game.copy_fault


def test_version_49_hides_its_secrets(ladderproof):
    need_node()
    install_as_boardgame_io("boardgame.io-0.49")
    write(Path(), {"old.mjs": OLD_SIGNATURES, "new.mjs": PILE})
    game = make_game("boardgame.io:old.mjs:Old")
    state = game.new_state(0)
    seen = state.observation(1)
    assert (seen["G"], seen["plugins"]) == ({"hits": []}, {"player": {"players": ["card 1"]}})
    assert not game.copy_fault and len(list(random_walk(state, 0))) == 3
    said = ladderproof.refusal("check-game boardgame.io:new.mjs:Nim")
    assert "0.49.13 is installed: run  npm install boardgame.io@0.50" in said


def test_other_versions_are_refused_by_name(ladderproof):
    need_node()
    package = {"node_modules/boardgame.io/package.json": '{"version": "0.38.1"}'}
    write(Path(), {"nim.mjs": PILE.replace("({ G, playerID }, ", "(G, ctx, "), **package})
    said = ladderproof.refusal("check-game boardgame.io:nim.mjs:Nim")
    assert "boardgame.io 0.38.1 is installed" in said and "npm install boardgame.io@0.49" in said


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"{ left: 7 }": "new Pile()"}, "G.pile is an instance of Pile, which take("),
        (
            {"({ G, playerID }, ": "(G, ctx, ", "({ G })": "(G)"},
            "its moves take (G, ctx, ...args), as in boardgame.io 0.49",
        ),
        ({"turn:": "playerView: (G, ctx, id) => G, turn:"}, "let it take ({ G, ctx, playerID })"),
        ({"-= count": "-= count.a.b"}, "line 6: the move take("),
        ({"=> [1, 2]": "=> G.counts"}, "line 8: ai.enumerate threw TypeError"),
    ],
)
def test_advice_is_in_the_words_of_boardgame_io(project, changes, words):
    source = PILE
    for old, new in changes.items():
        source = source.replace(old, new)
    write(Path(), {"nim.mjs": source})
    with pytest.raises(InputError) as error:
        list(random_walk(make_game("boardgame.io:nim.mjs:Nim").new_state(0), 0))
    said = str(error.value)
    assert words in said, said
    assert not re.search(r"searchCopy|toMove|legalActions|play\(|newState's", said), said
