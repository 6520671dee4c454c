"""Programs that follow the manual of release bccb6ff keep working.

`files/interface.toml` has the release's commands, and every command line that its manual shows.
The keys of a ladder file and the attributes of a game are held by `test_runs.py`, since the
pinned ladders and games use them all and must give the same games.
"""

import shlex
import tomllib
from pathlib import Path

import pytest
import typer.main
from clients import need

from ladderproof.agents import Table
from ladderproof.cli.app import app
from ladderproof.envs import make_game
from ladderproof.evaluation import load_ladder, run_tournament

from .. import test_interface as earlier
from . import toolchains
from .pinned import FILES, unpack

PINNED = tomllib.loads((FILES / "interface.toml").read_text(encoding="utf-8"))
PINNED["signatures"] = {
    "ladderproof.evaluation:load_ladder": "path=None, *, game=None, players=None, boards=None, "
    "games=None, seed=None, opening_plies=None, forfeit=None, move_cap=None, until_decided=None, "
    "max_games=None, probes=None, starts=None, anchor=None, cards=None, options=None, "
    "replace_players=None"
}
"""The only documented signature that grew since the release in the folder above."""


@pytest.fixture(autouse=True)
def hold_to_this_release(monkeypatch):
    """The earlier release's tests then check this release's lists."""
    monkeypatch.setattr(earlier, "PINNED", PINNED)
    command = typer.main.get_command(app)
    monkeypatch.setattr(typer.main, "get_command", lambda _: command)  # It is slow to build.


def test_every_command_keeps_its_arguments_and_flags():
    for name in PINNED["commands"]:
        earlier.test_a_command_keeps_its_arguments_and_flags(name)


def test_every_function_takes_the_same_calls():
    for name in PINNED["signatures"]:
        earlier.test_a_function_takes_the_same_calls(name)


def test_every_command_line_of_the_manual_is_accepted():
    """They are parsed and not run, since most take minutes or name the reader's own files."""
    assert len(PINNED["lines"]) > 80
    for line in PINNED["lines"]:
        command, words = typer.main.get_command(app), shlex.split(line)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        assert command.make_context(line, words).args == [], line


def test_a_ladders_settings_from_python():
    settings = {"move_cap": 5, "until_decided": True, "max_games": 6, "probes": [0.5]}
    settings |= {"starts": "ladders/starts.txt", "anchor": "easy=1000", "options": {"bonus": 7}}
    ladder = load_ladder("plain.toml", games=3, replace_players={"easy": Table()}, **settings)
    data = run_tournament(ladder, workers=1).results.data
    assert (data["move_cap"], data["max_games"], data["game_options"]["bonus"]) == (5, 6, 7)
    assert [row["probe"] for row in data["roster"]].count(True) == 1
    assert data["starts"]


def test_a_games_attributes_are_read():
    crates, tricks = make_game("code/crates.py:Crates"), make_game("code/tricks.py:Tricks")
    assert (crates.name, crates.version, crates.num_actions) == ("crates", 3, 20)
    assert (tuple(crates.boards), tuple(crates.default_boards)) == ((14, 20), (20,))
    assert (crates.board_name(14), tuple(crates.features)) == ("14 crates", ("worth", "breaks"))
    assert (tricks.hidden_information, tricks.plays_for_score, tricks.length) == (True, True, 8)
    assert (crates.hidden_information, crates.plays_for_score) == (False, False)


OPEN_MAP = """
import copy
import random

from crates import Crates, Row


class OpenRow(Row):
    def search_copy(self, seed):
        return copy.deepcopy(self)


class OpenMap(Crates):
    luck_in_plain_view = True

    def new_state(self, seed):
        return OpenRow(random.Random(seed).choices(range(1, 9), k=self.size), [0, 0], 0, 0)
"""


def test_search_plays_a_game_that_declares_its_luck_in_plain_view(ladderproof):
    Path("code/open_map.py").write_text(OPEN_MAP, encoding="utf-8")
    line = "tournament ladders/libraries.toml --game code/open_map.py:OpenMap --games 1"
    ladderproof.output(f"{line} {earlier.QUICK}")


@pytest.mark.parametrize(
    ("language", "game"),
    [
        ("python", "starters/python/kalah.py:Kalah"),
        ("javascript", "starters/javascript/reversi.mjs:Reversi"),
        ("typescript", "starters/typescript/rules.ts:MyGame"),
    ],
)
def test_the_game_that_init_wrote_still_plays(ladderproof, language, game):
    """The host that it wrote for C# serves the pinned game of that name in `test_runs.py`."""
    unpack(f"starters/{language}")
    if language != "python":
        need("typescript")
        toolchains.link_node_packages()
    ladderproof.output(f"simulate --players random --games 1 {earlier.QUICK} --game", game)


@pytest.mark.parametrize(
    "line",
    [
        "build missing.py:Game",
        "tune --ladder plain.toml --target nothing=1 --vary bonus",
        "sweep number nothing --ladder plain.toml",
        "options nothing --ladder plain.toml",
        "people missing.jsonl --ladder plain.toml",
        "people logs/games.jsonl --ladder plain.toml --moves-are pictures",
        "fit logs/games.jsonl --ladder plain.toml --moves-are names --person nobody",
        "tournament plain.toml --gauntlet hard --check",
        "init --language cobol",
    ],
)
def test_bad_input_to_a_newer_command_exits_with_2(ladderproof, line):
    assert ladderproof.refusal(line)
