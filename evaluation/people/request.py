"""What `people` needs of a ladder: which boards to play, or saved results that fit it."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...envs.core import InputError
from ...envs.io import find_run, folder_of, notify
from ..ladders import Ladder, command_line, load_ladder, load_run
from ..presentation.wording import listed
from ..verdicts import Results, load_results
from .careers import UNKNOWN_BOARD, Careers, is_rated
from .report import TOURNAMENT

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
    """Without a ladder file or a game, the run's own record finds them."""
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
    game, at = ladder.games[0], results.boards.index(wanted[0])
    changed = [
        name
        for name, player in ladder.players.items()
        if name in results.roster
        and results.roster[name]["fingerprints"][at] != player.fingerprint(game)
    ]
    if changed:
        notify(saved, f"rates an earlier {listed(changed)}, which is right if people met that one")
    return ladder, results


def on_boards_played(ladder: Ladder, careers: Careers) -> Ladder:
    """No board's ratings depend on another's, so only those that people played are needed."""
    numbers = np.unique(careers.games["board"][is_rated(careers.games)]).tolist()
    boards = {ladder.game.boards[number] for number in numbers if number != UNKNOWN_BOARD}
    boards |= {*ladder.boards} if UNKNOWN_BOARD in numbers else set()
    return replace(ladder, boards=tuple(board for board in ladder.game.boards if board in boards))


def people_command(log: Path, hidden: frozenset[str], **flags: Any) -> str:
    """Empty if a path in it would give away one of the `hidden` names."""
    paths = " ".join(str(each) for each in (log, *flags.values()) if isinstance(each, Path))
    words = {log.stem.casefold(), *re.findall(r"[^\W_]+", paths.casefold())}
    return "" if words & hidden else command_line("people", str(log), **flags)
