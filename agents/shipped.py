"""Finding players by name: those that ship with a game, and those in files or training folders."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from ..envs.core import Game, InputError, NotFoundError, unknown
from ..envs.io import read_toml
from ..envs.registry import make_game
from .core import Player
from .simple.reference import REFERENCE_BOTS
from .tables import blend, load_table

LADDER = "ladder.toml"
CHECKPOINT = "checkpoint.npz"
"""A file of this name marks the folder of a run of `train hard`."""
_PLAYER_SUFFIXES = (".toml", ".npz")
_TRAINED_FILES = ("hard.toml", "elite.npz", "teacher.npz", "elite-linear.toml", "exploit.toml")


def shipped_ladder(game: Game) -> dict[str, Any]:
    """Return the contents of the ladder file that ships with `game`.

    A game that ships none gets a ladder of just the random player, to measure others against.
    """
    path = game.players_folder / LADDER
    return read_toml(path) if path.is_file() else {"player": [{"name": "random"}]}


def shipped_blends(game: Game) -> dict[str, tuple[str, str, float]]:
    """Return the (from, to, amount) recipe of each blend in the game's shipped ladder, by name."""
    recipes = {each["name"]: each.get("blend") for each in shipped_ladder(game)["player"]}
    return {name: (r["from"], r["to"], r["amount"]) for name, r in recipes.items() if r}


def _shipped_files(game: Game) -> dict[str, Path]:
    """Return the files of the game's shipped tables and networks, by player name."""
    files = sorted(game.players_folder.iterdir()) if game.players_folder.is_dir() else []
    return {
        file.stem: file for file in files if file.suffix in _PLAYER_SUFFIXES and file.name != LADDER
    }


def shipped_names(game: Game) -> list[str]:
    """Return the sorted names of all players that ship with `game`, and of the reference bots."""
    return sorted({*_shipped_files(game), *shipped_blends(game), *REFERENCE_BOTS})


def default_player_name(game: Game) -> str:
    """Return the player to use when none is named: "medium" if `game` ships one, else "random"."""
    return "medium" if "medium" in shipped_names(game) else "random"


def load_player(name: str | Path, game: Game) -> Player:
    """Return the shipped player `name`, or the player in the file or training folder `name`.

    Raise `InputError` if there is no such player, or if it can't play `game`.
    """
    files, blends = _shipped_files(game), shipped_blends(game)
    if name in blends:
        start, end, amount = blends[str(name)]
        return blend(load_table(files[start]), load_table(files[end]), amount)
    if name in REFERENCE_BOTS and name not in files:
        return REFERENCE_BOTS[str(name)]
    path = files.get(str(name)) if isinstance(name, str) else name
    if path is None:
        path = Path(name)
        if not is_path(str(name)) and not path.is_dir():
            raise NotFoundError(unknown("player", name, shipped_names(game)))
    if path.is_dir():
        path = _only_trained_player(path)
    if path.suffix.lower() == ".npz":
        # Imported here so that loading a table does not load the compiler.
        from .networks import load_network

        player: Player = load_network(path)
    else:
        player = load_table(path, game)
    player.try_on(game)
    return player


def is_path(name: str) -> bool:
    """Return whether `name` looks like a file's path rather than a player's name."""
    return bool(Path(name).suffix) or len(Path(name).parts) > 1


def trained_players(folder: Path) -> list[Path]:
    """Return the files of the finished players in a training run's folder."""
    return [folder / name for name in _TRAINED_FILES if (folder / name).is_file()]


def _only_trained_player(folder: Path) -> Path:
    """Return the one player's file in a training run's folder, or raise `InputError`."""
    found = trained_players(folder)
    if len(found) > 1:
        raise InputError(f"{folder}: holds several players: name one, such as {found[0]}")
    if not found:
        raise NotFoundError(
            f"{folder}: holds no trained player: name a file, or finish the training"
        )
    return found[0]


def game_of_table(path: Path, default: str | None = None) -> Game:
    """Return the installed game that the table file at `path` names, or else the game `default`.

    A table is data, so a name that would run a user's code is refused with `InputError`.
    """
    name = load_table(path).game or default
    if name is None:
        raise InputError(f"{path}: does not name its game; give one with --game")
    if ":" not in name and not name.lower().endswith(".py"):
        with suppress(InputError):
            return make_game(name)
    raise InputError(
        f"{path}: is for the game {name!r}: say where that is, with --game my_game.py:MyGame"
    )
