"""The ladder file that `init` writes."""

from pathlib import Path

import tomlkit

from ...agents.shipped import LADDER
from ...envs.core import Game, InputError
from ...envs.io import decode, read_bytes, write_file
from ...envs.registry import DEFAULT_GAME, make_game
from .run_record import relative

_SEARCH_TIERS = {"easy": 4, "medium": 10, "hard": 80}
"""The second step is the wider, as the verdict asks by default."""


def write_starter(name: str | None, out: Path, force: bool = False) -> str:
    """Write a ladder for the game `name` that runs as it stands, and say what to do next."""
    name, path = name or DEFAULT_GAME, out / LADDER if out.is_dir() or not out.suffix else out
    game = make_game(name)
    if path.exists() and not force:
        raise InputError(f"{path}: is already there; add --force to replace it, or choose --out")
    shipped = game.players_folder / LADDER
    if game.name == name and shipped.is_file():
        text = decode(read_bytes(shipped))
    else:
        text = _starter(_seen_from(path.parent, name), game)
    write_file(path, text + _examples(game))
    return f"Wrote {path} for {game.name}. Next:  ladderproof tournament {path}"


def _seen_from(folder: Path, name: str) -> str:
    """The game's name with its file's path relative to the ladder's folder."""
    library = "pettingzoo:" if name.startswith("pettingzoo:") else ""
    file, _, attribute = name.removeprefix(library).rpartition(":")
    if not file.lower().endswith(".py"):
        as_file = Path(*file.split(".")).with_suffix(".py") if file.isprintable() and file else None
        if as_file is None or not as_file.is_file() or folder.resolve() == Path.cwd().resolve():
            return name
        file = str(as_file)  # The module would not be found from another folder.
    return f"{library}{relative(file, folder)}:{attribute}"


def _starter(name: str, game: Game) -> str:
    lines = [
        "# Players stand weakest first. Paths are relative to this file.",
        "# A ladder file that names code runs that code.",
        "format = 1",
        f"game = {_toml(name)}",
        f"boards = {_toml(list(game.default_boards))}",
        "games = 50  # per seat, for each pair of players on each board",
        "seed = 42",
    ]
    if not game.searchable:
        lines += ["", "# Search needs search_copy(seed) in this game, so add your own tiers."]
        return "\n".join([*lines, "[[player]]", 'name = "random"', ""])
    lines += ["", "# Search needs no features. Its number is the simulations per move."]
    for tier, simulations in _SEARCH_TIERS.items():
        lines += ["[[player]]", f'name = "{tier}"', f"mcts = {simulations}", ""]
    return "\n".join(lines)


def _examples(game: Game) -> str:
    lines = ["", "# Other kinds of player:"]
    if game.features:
        weights = ", ".join(f"{tomlkit.key(name).as_string()} = 1.0" for name in game.features[:2])
        lines += [
            f"#   weights = {{ {weights} }}",
            '#   weights = "runs/hard/hard.toml"    from `ladderproof train hard`',
        ]
    lines += ['#   command = ["node", "bot.js"]', '#   python = "bot.py:choose"', ""]
    return "\n".join(lines)


def _toml(value: object) -> str:
    return tomlkit.item(value).as_string()
