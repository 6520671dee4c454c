"""The stages of `tune`: search, confirm on games that the search never saw, check the ladder.

`old` and `new` are the setups before and after the tuning. It may change numbers in the rules, or
the weights of the first player's table.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ...agents.core import Player
from ...agents.tables import table_bytes
from ...envs.core import InputError, derive
from ...envs.io import Output
from ..balance.batch import Simulation
from ..balance.parameters import with_parameters
from ..balance.setup import Setup
from ..ladders import Ladder, ladder_arguments, load_ladder, numbers_bytes
from ..presentation.wording import shortened
from ..running import Arena
from ..verdicts import headline, judge, play_tournament
from .confirming import confirm
from .goal import Goal
from .search import GoalSearch
from .tuned_file import TUNED, LadderCheck, TargetResult, Tuned, tuned_html

_OPTIONS_FILE, _TABLE_FILE = "options.csv", "table.toml"
_UNCHANGED_GAMES_DIVISOR = 4
"""The unchanged game is only shown for comparison, so it gets this many times fewer games."""


def run_tune(
    goal: Goal, arena: Arena, command: str, check_ladder: bool = True, plots: bool = True
) -> Tuned:
    """Tune the game towards `goal`, write the files into the arena's folder, and return the result.

    `command` is recorded as the way to repeat the run. `check_ladder` also plays a tournament, to
    see that the tiers keep their order after any change. Without `plots`, there is no HTML page.
    """
    # Search for the best point.
    search, old = GoalSearch(goal, arena), goal.setup
    point = search.find_best()
    new = with_parameters(old, goal.parameters, point)
    values = list(zip(goal.parameters, point, strict=True))
    changed = [(parameter, value) for parameter, value in values if value != parameter.current]

    # Measure the game before and after the change, on new deals.
    deal = replace(old.deal, seed=derive(old.deal.seed, "confirm"))
    smaller_deal = replace(deal, games=deal.games // _UNCHANGED_GAMES_DIVISOR)
    unchanged = Simulation(replace(old, deal=smaller_deal), count_usage=False)
    arena.run([unchanged])
    before, after = unchanged.metrics(), confirm(goal, replace(new, deal=deal), arena)

    # Check that the ladder survives the change.
    files = _tuned_files(old, new, any(parameter.is_weight for parameter, _ in changed))
    ladder_check = None
    if changed and check_ladder:
        ladder_check = _check_ladder(old, new, _TABLE_FILE in files, arena)

    tuned = Tuned(
        title=after.title,
        values={parameter.name: value for parameter, value in values},
        before={parameter.name: parameter.current for parameter in goal.parameters},
        at_limit=[each.name for each, value in changed if value in (each.low, each.high)],
        targets=[TargetResult.of(each, after.metrics.get(each.metric)) for each in goal.targets],
        metrics=after.metrics,
        metrics_before=before.metrics,
        games=after.games,
        distinct_games=after.distinct_games,
        seed=deal.seed,
        tried=search.points_tried,
        ladder=ladder_check,
        files=[*files],
        command=command,
        stale=new.stale_notes(),
    )
    page = {"report.html": tuned_html(tuned)} if plots else {}
    arena.out.write({**files, **page, TUNED: tuned.json_text()}, players=[_TABLE_FILE], kind="tune")
    return tuned


def _tuned_files(old: Setup, new: Setup, table_changed: bool) -> dict[str, Output]:
    """Return the contents of the files with which a user applies the tuning, by file name.

    They hold the game's changed numbers, any changed data file such as a card list, and with
    `table_changed`, the player's weights.
    """
    game, files = new.game, {}
    if names := _changed_numbers(old, new):
        files[_OPTIONS_FILE] = numbers_bytes(game, names, Path(_OPTIONS_FILE))
    # A file such as a card list keeps the format in which the user gave it.
    given_files = game.reference.files if game.reference else {}
    for option, content in game.tuned_files().items():
        name = option + Path(given_files.get(option, _OPTIONS_FILE)).suffix.lower()
        files[name] = game.file_options[option].to_bytes(content, Path(name))
    if table_changed and (table := new.players[0].as_table()):
        comment = "Tuned by `ladderproof tune`."
        files[_TABLE_FILE] = table_bytes(table, Path(_TABLE_FILE), game, comment)
    return files


def _changed_numbers(old: Setup, new: Setup) -> list[str]:
    """Return the names of the game's numbers that differ from their default in either setup."""
    return [*{**old.game.tuned, **new.game.tuned}]


def _check_ladder(old: Setup, new: Setup, table_changed: bool, arena: Arena) -> LadderCheck | None:
    """Play the ladder under the tuned numbers, and return whether its tiers are still proved.

    If they are not, also play it under the old numbers. With `table_changed`, the tuned table takes
    its tier's place. Return None if the ladder has fewer than two tiers.
    """
    name = old.names[0]
    is_tuned_tier = table_changed and old.ladder and name in old.ladder.listed
    try:
        ladder = _load_ladder_under(old, new, {name: new.players[0]} if is_tuned_tier else {})
    except InputError as error:
        return LadderCheck(None, None, f"It could not be played: {shortened(str(error), 300)}")
    if len(ladder.tiers) < 2:
        return None
    arena.note("Playing the ladder under the new numbers.")
    verdict = judge(play_tournament(ladder, arena))
    held_before = None
    if not verdict.graduated:
        held_before = judge(play_tournament(_load_ladder_under(old, old, {}), arena)).graduated
    return LadderCheck(verdict.graduated, held_before, headline(verdict))


def _load_ladder_under(old: Setup, new: Setup, replacements: dict[str, Player]) -> Ladder:
    """Load the whole ladder of `old` with the numbers of `new`, and `replacements` by player name.

    The ladder is set to play only the tuned board, with its own file's random openings, and to play
    on until its verdict is decided.
    """
    assert old.ladder
    arguments: dict[str, Any] = {
        **ladder_arguments(old.ladder.origin),
        "options": {name: new.game.value_of(name) for name in _changed_numbers(old, new)},
        "boards": [new.game.board],
        "allow_stale": old.ladder.origin.get("allow_stale") or "rules",
        "opening_plies": None,  # The batch has its own, which is not the ladder's.
    }
    return load_ladder(**arguments, until_decided=True, replace_players=replacements)
