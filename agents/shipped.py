"""The players and the ladder that come with a game, and players named on a command line."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from ..envs.core import Game, InputError, unknown
from ..envs.io import read_toml
from ..envs.registry import make_game
from .core import Player
from .tables import Table, blend, load_table

LADDER = "ladder.toml"
CHECKPOINT = "checkpoint.npz"
"""Marks the folder of a run of `train hard`."""
_SUFFIXES = (".toml", ".npz")
_TRAINED = ("hard.toml", "elite.npz", "teacher.npz", "elite-linear.toml", "exploit.toml")


def shipped_ladder(game: Game) -> dict[str, Any]:
    """The keys of its ladder file. A game with none still has a player to measure others by."""
    path = game.players_folder / LADDER
    return read_toml(path) if path.is_file() else {"player": [{"name": "random"}]}


def shipped_blends(game: Game) -> dict[str, tuple[str, str, float]]:
    """The blends in its ladder, which follow their ends: from, to and amount."""
    recipes = {each["name"]: each.get("blend") for each in shipped_ladder(game)["player"]}
    return {name: (r["from"], r["to"], r["amount"]) for name, r in recipes.items() if r}


def _files(game: Game) -> dict[str, Path]:
    files = sorted(game.players_folder.iterdir()) if game.players_folder.is_dir() else []
    return {file.stem: file for file in files if file.suffix in _SUFFIXES and file.name != LADDER}


def shipped_names(game: Game) -> list[str]:
    return sorted({*_files(game), *shipped_blends(game), "random"})


def everyday_player(game: Game) -> str:
    """Who plays when nobody is named: the game's medium, or else random."""
    return "medium" if "medium" in shipped_names(game) else "random"


def load_player(name: str | Path, game: Game) -> Player:
    """A shipped player by its name, or the player in a file or a training run's folder."""
    files, blends = _files(game), shipped_blends(game)
    if name in blends:
        start, end, amount = blends[str(name)]
        return blend(load_table(files[start]), load_table(files[end]), amount)
    if name == "random" and name not in files:
        return Table(source="random")
    path = files.get(str(name)) if isinstance(name, str) else name
    if path is None:
        path = Path(name)
        if not is_path(str(name)) and not path.is_dir():
            raise InputError(unknown("player", name, shipped_names(game)))
    if path.is_dir():
        path = _trained_in(path)
    if path.suffix.lower() == ".npz":
        from .networks import load_network

        player: Player = load_network(path)
    else:
        player = load_table(path, game)
    player.try_on(game)
    return player


def is_path(name: str) -> bool:
    return bool(Path(name).suffix) or len(Path(name).parts) > 1


def trained_players(folder: Path) -> list[Path]:
    return [folder / name for name in _TRAINED if (folder / name).is_file()]


def _trained_in(folder: Path) -> Path:
    found = trained_players(folder)
    if len(found) > 1:
        raise InputError(f"{folder}: holds several players: name one, such as {found[0]}")
    if not found:
        raise InputError(f"{folder}: holds no trained player: name a file, or finish the training")
    return found[0]


def game_of_table(path: Path, default: str | None = None) -> Game:
    """The installed game that a table's file names. A table is data, so it may not name code."""
    name = load_table(path).game or default
    if name is None:
        raise InputError(f"{path}: does not name its game; give one with --game")
    if ":" not in name and not name.lower().endswith(".py"):
        with suppress(InputError):
            return make_game(name)
    raise InputError(
        f"{path}: is for the game {name!r}: say where that is, with --game my_game.py:MyGame"
    )
