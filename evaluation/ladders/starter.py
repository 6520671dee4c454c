"""The ladder file that `init` writes, as a first list of difficulty tiers for a game."""

import math
import re
import textwrap
import time
from pathlib import Path
from typing import NamedTuple

import loky
import tomlkit

from ...agents.shipped import LADDER
from ...envs.checking.check_game import require_sound
from ...envs.core import Game, InputError, counted, random_walk
from ...envs.core.commands import command_line
from ...envs.hosted.glue import find_web_game, write_glue
from ...envs.io import read_text, write_output
from ...envs.registry import DEFAULT_GAME, make_game
from ..presentation.wording import duration
from .max_games import USUAL_CAP

_UNTIL_DECIDED = "until_decided = true  # and more where a claim is still open"
_TOURNAMENT_SECONDS = 240
"""A starter ladder is made small enough for its tournament to take no longer than this."""
_TIMED_GAMES, _TIMED_SECONDS, _TIMED_PLIES = 50, 0.5, 2000
"""The limits on the random games that time the rules: games, seconds, and plies in a game."""


class _Size(NamedTuple):
    """The size of a starter ladder."""

    games: int
    simulations: tuple[int, int, int]
    """The simulations of Easy, Medium and Hard. The second step is wider, as the verdict asks."""


_SIZES = (
    _Size(50, (4, 10, 80)),
    _Size(50, (2, 5, 30)),
    _Size(20, (2, 5, 30)),
    _Size(20, (1, 3, 12)),
    _Size(10, (1, 2, 6)),
)
_NOTICING = {"easy": 0.8, "medium": 0.9, "hard": 1}


def write_starter(name: str | None, out: Path, force: bool = False) -> str:
    """Write a ready-to-run ladder for the game `name`, and return a message on what to do next.

    None names the game of the boardgame.io project that we are in, or else the default game. Such a
    game may first be given its glue. `out` is the file, or a folder for it. If a file is in the
    way, raise `InputError`, or with `force` move it aside.
    """
    path = out / LADDER if out.is_dir() or not out.suffix else out
    found = find_web_game(name)
    if not found or found.has_key or (found.lists_moves and name and name.endswith(found.export)):
        return _write_ladder(found.spec if found else name or DEFAULT_GAME, path, force)
    spec, doubts = write_glue(found, force)
    wrote = f"Wrote {found.glue_file}, which tells Ladderproof how to play {found.export}."
    if doubts:
        wrote += f" Read its {counted(doubts, 'comment')} marked “Check”."
    try:
        return f"{wrote}\n{_write_ladder(spec, path, force)}"
    except InputError as error:
        raise InputError(
            f"{error}\n{wrote} Once that is mended, go on with  {command_line('init', spec)}"
        ) from None


def _write_ladder(name: str, path: Path, force: bool) -> str:
    """Do the work of `write_starter` for a game that can be played as it is."""
    game = make_game(name)
    if path.exists() and not force:
        raise InputError(f"{path}: is already there; add --force to replace it, or choose --out")
    require_sound(game)
    shipped = game.players_folder / LADDER
    advice = ""
    if game.name == name and shipped.is_file():
        text = re.sub(r"(?m)^games = .*", rf"\g<0>\n{_UNTIL_DECIDED}", read_text(shipped))
    else:
        text, advice = _search_ladder(game, name, path.parent)
    write_output(path, text + _commented_examples(game, path))
    return f"Wrote {path} for {game.name}. Next:  {command_line('tournament', path)}{advice}"


def _search_ladder(game: Game, name: str, folder: Path) -> tuple[str, str]:
    """Return the text of a ladder file of tree-search tiers, and advice if it had to be small.

    The game is timed, and the slower it is, the fewer games and simulations the ladder gets. Paths
    are relative to `folder`. The advice calls the game `name`, as the user did. A game that can't
    be searched gets only a random player.
    """
    assert game.reference

    # Take the largest size whose tournament is quick enough.
    unit = 0 if game.copy_fault else sum(_tier_seconds(game.on(b)) for b in game.default_boards)
    costs = {size: size.games * sum(size.simulations) * unit / loky.cpu_count() for size in _SIZES}
    size = next((size for size in _SIZES if costs[size] <= _TOURNAMENT_SECONDS), _SIZES[-1])
    games, seconds, is_full = size.games, costs[size], size == _SIZES[0]
    # Playing on doubles the games of about half of the cells.
    most = games * 2 ** max(int(math.log2(2 * _TOURNAMENT_SECONDS / max(seconds, 1))), 0)
    cap = [f"max_games = {most}  # so that playing on takes minutes at most"] * (most < USUAL_CAP)

    # Write the settings, and then the players.
    lines = [
        "# Players stand weakest first. Paths are relative to this file.",
        "# A ladder file that names code runs that code.",
        "format = 1",
        *(
            f"{key} = {_toml_value(value)}"
            for key, value in game.reference.ladder_keys(folder).items()
        ),
        f"boards = {_toml_value(list(game.default_boards))}",
        f"games = {games}  # per seat, for each pair of players on each board",
        *([_UNTIL_DECIDED, *cap] if is_full else [f"# {_UNTIL_DECIDED}"]),
        "seed = 42",
    ]
    if game.copy_fault:
        why = textwrap.wrap(f"Search can't play, so add your own tiers. {game.copy_fault}", 98)
        lines += ["", *(f"# {line}" for line in why)]
        return "\n".join([*lines, "[[player]]", 'name = "random"', ""]), ""
    lines += [
        "",
        "# The search bot needs no features. It plays better with more simulations a move.",
    ]
    lines += ["# `noticing` is the chance that it looks for a win, and for a threat, at each move."]
    for (tier, noticing), simulations in zip(_NOTICING.items(), size.simulations, strict=True):
        lines += ["[[player]]", f'name = "{tier}"', 'bot = "search"']
        lines += [f"simulations = {simulations}", f"noticing = {noticing}", ""]
    advice = (
        f"\nSearch is slow in this game, so the ladder is a small one, and takes about "
        f"{duration(seconds)}. `{command_line('build', name)}` makes tiers that are stronger and "
        "far quicker."
    )
    return "\n".join(lines), "" if is_full else advice


def _tier_seconds(game: Game) -> float:
    """Estimate the seconds that one of three tiers searches in one opening, for each simulation.

    It plays itself twice. With each other tier, its seats add up to a whole game in each place.
    """
    games_with_others = 2 * len(game.seating.places) if game.seats > 1 else 0
    return (2 + games_with_others) * _search_seconds(game)


def _search_seconds(game: Game) -> float:
    """Time some random games, and estimate the seconds that search in every seat takes in a game.

    The estimate is for one simulation a move.
    """
    began, plies, games = time.process_time(), 0, 0
    while games < _TIMED_GAMES and (not games or time.process_time() < began + _TIMED_SECONDS):
        state, games = game.new_state(games).search_copy(games), games + 1
        plies += max(random_walk(state, games, _TIMED_PLIES))
    seconds_a_game, plies_a_game = (time.process_time() - began) / games, plies / games
    # A simulation plays half of a game on average.
    return plies_a_game * (seconds_a_game / 2)


def _commented_examples(game: Game, path: Path) -> str:
    """Return the comments that end the ladder file `path`, which show other kinds of player."""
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


def _toml_value(value: object) -> str:
    """Return a value as TOML writes it."""
    return tomlkit.item(value).as_string()
