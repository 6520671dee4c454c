"""The ladder file that `init` writes."""

import math
import re
import textwrap
import time
from pathlib import Path

import loky
import tomlkit

from ...agents.shipped import LADDER
from ...envs.checking.check_game import require_sound
from ...envs.core import Game, InputError, draw
from ...envs.core.commands import command_line
from ...envs.io import read_text, write_output
from ...envs.registry import DEFAULT_GAME, make_game
from ..presentation.wording import duration
from .ladder_file import USUAL_CAP

_UNTIL_DECIDED = "until_decided = true  # and more where a claim is still open"
_SIZES = ((50, (4, 10, 80)), (50, (2, 5, 30)), (20, (2, 5, 30)), (20, (1, 3, 12)), (10, (1, 2, 6)))
"""Games, and the tiers' simulations. The second step is the wider, as the verdict asks."""
_LONGEST = 2000
_PATIENCE = 240
"""Seconds, for the tournament of a starter."""


def write_starter(name: str | None, out: Path, force: bool = False) -> str:
    """Write a ladder for the game `name` that runs as it stands, and say what to do next."""
    name, path = name or DEFAULT_GAME, out / LADDER if out.is_dir() or not out.suffix else out
    game = make_game(name)
    if path.exists() and not force:
        raise InputError(f"{path}: is already there; add --force to replace it, or choose --out")
    require_sound(game)
    shipped = game.players_folder / LADDER
    advice = ""
    if game.name == name and shipped.is_file():
        text = re.sub(r"(?m)^games = .*", rf"\g<0>\n{_UNTIL_DECIDED}", read_text(shipped))
    else:
        text, advice = _starter(game, name, path.parent)
    write_output(path, text + _examples(game, path))
    return f"Wrote {path} for {game.name}. Next:  {command_line('tournament', path)}{advice}"


def _starter(game: Game, name: str, folder: Path) -> tuple[str, str]:
    """The ladder, sized by how quick the game is, and what to say of that."""
    assert game.reference
    unit = 0 if game.copy_fault else sum(_search_seconds(game.on(b)) for b in game.default_boards)
    # Each tier has six sides of a round robin, and plays itself once more.
    costs = {size: 8 * size[0] * sum(size[1]) * unit / loky.cpu_count() for size in _SIZES}
    games, budgets = next((size for size in _SIZES if costs[size] <= _PATIENCE), _SIZES[-1])
    seconds = costs[games, budgets]
    is_full = (games, budgets) == _SIZES[0]
    # Playing on doubles the games of about half of the cells.
    most = games * 2 ** max(int(math.log2(2 * _PATIENCE / max(seconds, 1))), 0)
    cap = [f"max_games = {most}  # so that playing on takes minutes at most"] * (most < USUAL_CAP)
    lines = [
        "# Players stand weakest first. Paths are relative to this file.",
        "# A ladder file that names code runs that code.",
        "format = 1",
        *(f"{key} = {_toml(value)}" for key, value in game.reference.ladder_keys(folder).items()),
        f"boards = {_toml(list(game.default_boards))}",
        f"games = {games}  # per seat, for each pair of players on each board",
        *([_UNTIL_DECIDED, *cap] if is_full else [f"# {_UNTIL_DECIDED}"]),
        "seed = 42",
    ]
    if game.copy_fault:
        why = textwrap.wrap(f"Search can't play, so add your own tiers. {game.copy_fault}", 98)
        lines += ["", *(f"# {line}" for line in why)]
        return "\n".join([*lines, "[[player]]", 'name = "random"', ""]), ""
    lines += ["", "# Search needs no features. Its number is the simulations per move."]
    for tier, simulations in zip(("easy", "medium", "hard"), budgets, strict=True):
        lines += ["[[player]]", f'name = "{tier}"', f"mcts = {simulations}", ""]
    advice = (
        f"\nSearch is slow in this game, so the ladder is a small one, and takes about "
        f"{duration(seconds)}. `{command_line('build', name)}` makes tiers that are stronger and "
        "far quicker."
    )
    return "\n".join(lines), "" if is_full else advice


def _search_seconds(game: Game) -> float:
    """For one side of a game, at one simulation a move: a copy, and half a game at random."""
    began, plies, games = time.process_time(), 0, 0
    while games < 50 and (not games or time.process_time() < began + 0.5):
        state, games = game.new_state(games).search_copy(games), games + 1
        while state.to_move() is not None and plies < games * _LONGEST:
            legal = state.legal_actions()
            state.play(legal[draw(games, plies := plies + 1) % len(legal)])
    return (time.process_time() - began) / games * plies / games / 4


def _examples(game: Game, path: Path) -> str:
    hard, elite = (command_line(f"train {tier}", ladder=path) for tier in ("hard", "elite"))
    lines = ["", "# Other kinds of player:"]
    if game.features:
        weights = ", ".join(f"{tomlkit.key(name).as_string()} = 1.0" for name in game.features[:2])
        lines += [
            f"#   weights = {{ {weights} }}",
            f'#   weights = "runs/hard/hard.toml"    from `{hard}`',
        ]
    lines.append(f'#   network = "runs/elite/elite.npz"   from `{elite}`')
    lines += ['#   command = ["node", "bot.js"]', '#   python = "bot.py:choose"', ""]
    return "\n".join(lines)


def _toml(value: object) -> str:
    return tomlkit.item(value).as_string()
