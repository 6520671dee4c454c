"""Preparing a run of `people`: the boards to play, or saved results that fit its ladder."""

import re
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from ...envs.core import InputError
from ...envs.io import find_run, folder_of, warn_once
from ..ladders import Ladder, command_line, load_ladder, load_run
from ..presentation.wording import listed
from ..verdicts import Results, load_results
from .careers import UNKNOWN_BOARD, Careers, is_rated
from .report import TOURNAMENT

_WORD = re.compile(r"[^\W_]+")
_OF_A_NEW_TOURNAMENT = (
    "games",
    "seed",
    "replace",
    "opening_plies",
    "move_cap",
    "starts",
    "forfeit",
)
"""The arguments of a ladder that would have no effect on saved results."""


def saved_tournament(saved: Path, path: Path | None, **settings: Any) -> tuple[Ladder, Results]:
    """Load the results that `--results` names, with their ladder, and check that the two agree.

    `path` is a ladder file, and `settings` go to `load_ladder`. Without a ladder file or a game,
    the saved run's own record finds them.
    """
    found = find_run(saved)
    is_survey = found is not None and found.kind == "people"
    results = load_results(folder_of(saved) / TOURNAMENT if is_survey else saved)
    given = {key: value for key, value in settings.items() if value is not None}
    if unused := [key for key in _OF_A_NEW_TOURNAMENT if key in given]:
        flag = unused[0].replace("_", "-")
        raise InputError(f"--{flag} sets up a new tournament: drop --results")
    run = None if path or "game" in given else load_run(folder_of(saved))
    ladder = run.ladder(folder_of(saved), **given) if run else load_ladder(path, **given)
    if results.data["game"] != ladder.game.name:
        raise InputError(
            f"{saved}: these results are of {results.data['game']}, not {ladder.game.name}: "
            "give their ladder with --ladder"
        )
    wanted = ladder.boards if "boards" in given else results.boards
    if missing := [board for board in wanted if board not in results.boards]:
        raise InputError(f"{saved}: has no results on board {missing[0]}: leave out --results")
    ladder = replace(ladder, boards=tuple(map(ladder.game.find_board, wanted)))
    game, board_index = ladder.games[0], results.boards.index(wanted[0])
    changed = [
        name
        for name, player in ladder.players.items()
        if name in results.roster
        and results.roster[name]["fingerprints"][board_index] != player.fingerprint(game)
    ]
    if changed:
        warn_once(
            saved, f"rates an earlier {listed(changed)}, which is right if people met that one"
        )
    return ladder, results


def tiers_of_dial(ladder: Ladder, saved: Results | None) -> list[str]:
    """Return the tiers that the levels are counted along, or none if `saved` rates only some."""
    is_partial = saved and (ladder.origin.get("players") or saved.tiers != ladder.tiers)
    return [] if is_partial else ladder.tiers


def on_boards_played(ladder: Ladder, careers: Careers) -> Ladder:
    """Return the ladder, set to the boards on which people played rated games.

    Each board is rated apart, so no others are needed. If any game's board is unknown, the ladder's
    own boards are kept too.
    """
    numbers = np.unique(careers.games["board"][is_rated(careers.games)]).tolist()
    boards = {ladder.game.boards[number] for number in numbers if number != UNKNOWN_BOARD}
    boards |= {*ladder.boards} if UNKNOWN_BOARD in numbers else set()
    return replace(ladder, boards=tuple(board for board in ladder.game.boards if board in boards))


def people_command(log: Path, real_names: frozenset[str], **flags: Any) -> str:
    """Return the command to record for this run, or "" if a path in it would give a name away.

    Punctuation is ignored, so that `ann_lee.jsonl` gives away "Ann Lee". The names are lower case.
    """
    paths = " ".join(str(each) for each in (log, *flags.values()) if isinstance(each, Path))
    words = _WORD.findall(paths.casefold())
    phrases = {"".join(words[start:end]) for start, end in combinations(range(len(words) + 1), 2)}
    is_revealing = log.stem.casefold() in real_names or any(
        "".join(_WORD.findall(name)) in phrases for name in real_names
    )
    return "" if is_revealing else command_line("people", str(log), **flags)
