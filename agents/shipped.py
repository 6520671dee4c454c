"""The players and the ladder that come with a game, and players named on a command line."""

from pathlib import Path
from typing import Any

from ..envs.core import Game, InputError, unknown
from ..envs.io import read_toml
from .core import Player
from .tables import Table, blend, load_table

LADDER = "ladder.toml"
_SUFFIXES = (".toml", ".npz")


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
    """A shipped player by its name, or the player in a file."""
    files, blends = _files(game), shipped_blends(game)
    if name in blends:
        start, end, amount = blends[str(name)]
        return blend(load_table(files[start]), load_table(files[end]), amount)
    if name == "random" and name not in files:
        return Table(source="random")
    path = files.get(str(name)) if isinstance(name, str) else name
    if path is None:
        path = Path(name)
        if not path.suffix and len(path.parts) < 2:
            raise InputError(unknown("player", name, shipped_names(game)))
    if path.suffix.lower() == ".npz":
        from .networks import load_network

        player: Player = load_network(path)
    else:
        player = load_table(path, game)
    player.agent(game).close()
    return player
