import pickle
import shutil
import subprocess
import sys

import cloudpickle
import pytest
from own_projects import NIM, tournament, write

from ladderproof.envs import InputError, make_game

PROJECT = {
    "envs/__init__.py": "",
    "envs/rules.py": NIM,
    "envs/game.py": """
        from .rules import Pile
        from agents.sizes import SIZES

        class Heaps:
            boards = tuple(SIZES)
            def __init__(self, board):
                self.board = board
            def new_state(self, seed):
                import late
                pile = Pile(seed)
                pile.left = SIZES[self.board] + late.EXTRA
                return pile
    """,
    "agents/sizes.py": "SIZES = {'small': 5, 'large': 21}",
    "late.py": "EXTRA = 1",
}


def test_a_bare_class_becomes_a_whole_game(tmp_path):
    game = make_game("nim.py:Nim", folder=write(tmp_path, {"nim.py": NIM}))
    assert (game.name, game.boards, game.features, game.has_score) == (
        "Nim",
        ("default",),
        (),
        False,
    )
    state = game.new_state(0)
    twin = state.search_copy(1)
    twin.play(3)
    assert (state.left, twin.left, state.scores(), state.render(0)) == (13, 10, (0, 0), "")
    assert state.action_features().shape == (3, 0)
    with pytest.raises(ValueError, match="play"):
        state.play(7)


@pytest.mark.parametrize("name", ["envs/game.py:Heaps", "envs.game:Heaps"])
def test_a_project_with_its_own_envs_and_agents(tmp_path, name):
    game = make_game(name, folder=write(tmp_path, PROJECT))
    assert (game.board, game.new_state(0).left) == ("large", 22)
    assert game.on("small").new_state(0).left == 6
    with pytest.raises(InputError, match="did you mean 'small'"):
        game.on("smal")


def test_a_game_travels_to_a_machine_without_its_files(tmp_path):
    project = write(tmp_path / "project", PROJECT)
    parcel = cloudpickle.dumps(make_game("envs/game.py:Heaps", "small", folder=project))
    shutil.rmtree(project)
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).new_state(0).left)"
    done = subprocess.run([sys.executable, "-Pc", script], input=parcel, capture_output=True)
    assert done.stdout.strip() == b"6", done.stderr


def test_a_long_lived_worker_never_plays_stale_code(tmp_path):
    old = make_game("envs/game.py:Heaps", folder=write(tmp_path, PROJECT))
    write(tmp_path, {"agents/sizes.py": "SIZES = {'large': 40}"})
    new = make_game("envs/game.py:Heaps", folder=tmp_path)
    assert old.source_digest != new.source_digest
    assert [pickle.loads(pickle.dumps(g)).new_state(0).left for g in (old, new)] == [22, 41]


@pytest.mark.parametrize("file", ["select.py", "my game.py", "nim/nim.py", "v1.2/nim.py"])
def test_awkward_file_names(tmp_path, file):
    game = make_game(f"{file}:Nim", folder=write(tmp_path, {file: NIM}))
    assert game.new_state(0).legal_actions() == [1, 2, 3]
    assert hasattr(sys.modules["select"], "select")


def test_a_subclass_of_ours_keeps_its_options_but_not_a_stale_engine(tmp_path):
    text = f"""{NIM}
from ladderproof.envs import Game
from ladderproof.envs.cell_division.game import CellDivision

class Sized(Game):
    name, boards, features = "sized", (3, 4), ("taken",)
    def new_state(self, seed):
        pile = Pile(seed)
        pile.left, pile.scores, pile.action_features = self.board, lambda: (1, 2), list
        return pile

class Renamed(CellDivision):
    name = "renamed"

class Changed(CellDivision):
    def new_state(self, seed):
        return super().new_state(seed)
"""
    write(tmp_path, {"mine.py": text})
    game = make_game("mine.py:Sized", "3", folder=tmp_path)
    assert (game.name, game.board, game.has_score, game.new_state(0).left) == ("sized", 3, True, 3)
    renamed = make_game("mine.py:Renamed", 5, folder=tmp_path)
    assert (renamed.default_boards, renamed.engine.size) == ((4, 5, 6, 7, 8), 5)
    assert make_game("mine.py:Changed", folder=tmp_path).engine is None


def test_a_class_or_an_instance_from_python():
    scope = {}
    exec(NIM, scope)
    for thing in (scope["Nim"], scope["Nim"]()):
        assert make_game(thing).new_state(0).to_move() == 0


def test_an_installed_plugin(tmp_path, monkeypatch):
    files = {
        "nim_plugin.py": NIM,
        "nim_plugin-1.dist-info/METADATA": "Name: nim-plugin\nVersion: 1\n",
        "nim_plugin-1.dist-info/entry_points.txt": "[ladderproof.games]\nheap = nim_plugin:Nim\n",
    }
    monkeypatch.syspath_prepend(write(tmp_path, files))
    assert make_game("heap").new_state(0).legal_actions() == [1, 2, 3]
    with pytest.raises(InputError, match="did you mean 'heap'"):
        make_game("heep")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("absent.py:Nim", NIM, "no such file"),
        ("absent:Nim", NIM, "no module 'absent'"),
        ("bad.py", NIM, "a colon and a name"),
        ("bad.py:Nym", NIM, "did you mean 'Nim'"),
        ("bad.py:Pile", NIM, "no new_state"),
        ("bad.py:Nim", "x = 1\ndef f(:\n", r"bad.py, line 2: is not valid Python"),
        ("bad.py:Nim", "\n\nimport nothing_so_named", r"bad.py, line 3: .*ModuleNotFoundError"),
        ("bad.py:Nim", "raise SystemExit(3)", r"bad.py, line 1: .*SystemExit"),
        ("bad.py:Nim", NIM.replace("13, 0", "1 / 0, 0"), r"bad.py, line 8: .*ZeroDivisionError"),
        ("bad.py:Nim", NIM.replace("def winner", "def champion"), r"lacks winner\(\)"),
        ("bad.py:Nim", NIM + "Nim.boards = (1, 2)", r"needs  def __init__\(self, board\)"),
        ("bad.py:Nim", NIM + "Nim.boards = [(6, 7)]", "whole numbers or names"),
        ("bad.py:Nim", NIM + "Nim.features = 'gain'", "tuple of names"),
        ("bad.py:Nim", NIM + "Nim.features = ('gain',)", "needs action_features"),
    ],
)
def test_mistakes_are_told_by_file_and_line(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        make_game(name, folder=write(tmp_path, {"bad.py": text}))


def test_workers_give_the_same_results_and_tell_errors_by_line(tmp_path):
    ladder = """
        game = "envs/game.py:Heaps"
        games = 10
        player = [{ name = "random" }, { name = "search", mcts = 20 }]
    """
    write(tmp_path, PROJECT | {"ladder.toml": ladder})
    alone = tournament(tmp_path / "ladder.toml")
    assert alone.boards == ["small", "large"]
    assert alone.json() == tournament(tmp_path / "ladder.toml", workers=2).json()
    write(tmp_path, {"envs/rules.py": NIM.replace("-= action", "-= action + 0 // (self.left - 9)")})
    with pytest.raises(InputError, match=r"rules.py, line 16: play\(\d\) raised ZeroDivisionError"):
        tournament(tmp_path / "ladder.toml", workers=2)
