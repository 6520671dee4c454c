import shutil
from pathlib import Path

import pytest
from hosted_games import compile_csharp
from own_projects import need_node

from ladderproof.envs import make_game

GAMES = Path(__file__).with_name("games")


@pytest.fixture(scope="session")
def game_named(tmp_path_factory):
    """From a name such as `guessing_games.py:DealGame` to that game of `games/`."""
    folder = tmp_path_factory.mktemp("admission")
    shutil.copytree(GAMES, folder, dirs_exist_ok=True)

    def find(name):
        if name.startswith("C#:"):
            if not (folder / "bin").exists():
                with pytest.MonkeyPatch.context() as patch:
                    patch.chdir(folder)
                    compile_csharp("TableGames.cs")
            name = f"command:mono bin/Rules.exe {name[3:]}"
        elif ".mjs" in name:
            need_node(folder)
        return make_game(name, folder=folder)

    return find


@pytest.fixture
def project(ladderproof):
    """The working folder, with the games of `games/` in it."""
    shutil.copytree(GAMES, ".", dirs_exist_ok=True)
