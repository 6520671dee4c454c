"""The players and ladders in `checkpoints`, and players named on a command line."""

from importlib import resources
from pathlib import Path

from ..envs.core.errors import InputError, unknown
from ..envs.core.game import Game
from .core.player import Player
from .tables.blending import blend
from .tables.table import Table
from .tables.table_file import load_table

LADDER = "ladder.toml"
BLENDS = {"cell-division": {"blended-hard": ("medium", "hard", 0.25)}}
"""Shipped probes, which follow their ends: from, to and amount."""
_SUFFIXES = (".toml", ".npz")


def shipped_folder(game: Game) -> Path:
    return Path(str(resources.files("ladderproof.checkpoints"))) / game.name


def _files(game: Game) -> dict[str, Path]:
    folder = shipped_folder(game)
    files = sorted(folder.iterdir()) if folder.is_dir() else []
    return {file.stem: file for file in files if file.suffix in _SUFFIXES and file.name != LADDER}


def shipped_names(game: Game) -> list[str]:
    return sorted({*_files(game), *BLENDS.get(game.name, {}), "random"})


def everyday_player(game: Game) -> str:
    """Who plays when nobody is named: the game's medium, or else random."""
    return "medium" if "medium" in shipped_names(game) else "random"


def load_player(name: str | Path, game: Game) -> Player:
    """A shipped player by its name, or the player in a file."""
    files, blends = _files(game), BLENDS.get(game.name, {})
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
        from .networks.network_file import load_network

        player: Player = load_network(path)
    else:
        player = load_table(path, game)
    player.agent(game).close()
    return player


def require_table(player: Player, name: object) -> Table:
    if not isinstance(player, Table):
        kind = player.describe()["kind"]
        raise InputError(f"{name} is a {kind} player, and this needs a weights table")
    return player
