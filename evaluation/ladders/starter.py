"""The ladder file that `init` writes."""

import re
import textwrap
from pathlib import Path

import tomlkit

from ...agents.shipped import LADDER
from ...envs.core import Game, InputError
from ...envs.io import decode, read_bytes, write_output
from ...envs.registry import DEFAULT_GAME, make_game
from ...envs.user.checking import check_game

_UNTIL_DECIDED = "until_decided = true  # and more where a claim is still open"
_SEARCH_TIERS = {"easy": 4, "medium": 10, "hard": 80}
"""The second step is the wider, as the verdict asks by default."""


def write_starter(name: str | None, out: Path, force: bool = False) -> str:
    """Write a ladder for the game `name` that runs as it stands, and say what to do next."""
    name, path = name or DEFAULT_GAME, out / LADDER if out.is_dir() or not out.suffix else out
    game = make_game(name)
    if path.exists() and not force:
        raise InputError(f"{path}: is already there; add --force to replace it, or choose --out")
    if game.source_digest and (check := check_game(game, games=3)).mistakes:
        raise InputError(
            "\n".join([f"{name} has a mistake; mend it first", *check.mistake_lines()])
        )
    shipped = game.players_folder / LADDER
    if game.name == name and shipped.is_file():
        text = re.sub(r"(?m)^games = .*", rf"\g<0>\n{_UNTIL_DECIDED}", decode(read_bytes(shipped)))
    else:
        text = _starter(game, path.parent)
    write_output(path, text + _examples(game))
    return f"Wrote {path} for {game.name}. Next:  ladderproof tournament {path}"


def _starter(game: Game, folder: Path) -> str:
    assert game.reference
    lines = [
        "# Players stand weakest first. Paths are relative to this file.",
        "# A ladder file that names code runs that code.",
        "format = 1",
        *(f"{key} = {_toml(value)}" for key, value in game.reference.ladder_keys(folder).items()),
        f"boards = {_toml(list(game.default_boards))}",
        "games = 50  # per seat, for each pair of players on each board",
        _UNTIL_DECIDED,
        "seed = 42",
    ]
    if game.copy_fault:
        why = textwrap.wrap(f"Search can't play, so add your own tiers. {game.copy_fault}", 98)
        lines += ["", *(f"# {line}" for line in why)]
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
