"""`tune`: search, confirm on deals that the search never saw, and look at the ladder."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ...agents.core import Player
from ...agents.tables import table_bytes
from ...envs.core import InputError, derive
from ...envs.io import Output
from ..balance.batch import Simulation
from ..balance.metrics import summarise
from ..balance.setup import Setup
from ..ladders import Ladder, ladder_arguments, load_ladder, numbers_bytes
from ..presentation.wording import short
from ..running import Arena
from ..verdicts import headline, judge, play_tournament
from .confirming import confirm
from .goal import Goal
from .knobs import turned
from .search import GoalSearch
from .tuned_file import TUNED, LadderCheck, Reached, Tuned, tuned_html

OPTIONS, TABLE = "options.csv", "table.toml"
_BEFORE_PART = 4
"""The unchanged game is only shown for comparison, so it gets fewer games."""


def run_tune(
    goal: Goal, arena: Arena, command: str, check_ladder: bool = True, plots: bool = True
) -> Tuned:
    search, setup = GoalSearch(goal, arena), goal.setup
    point = search.best()
    new, deal = turned(setup, goal.knobs, point), setup.deal
    deal = replace(deal, seed=derive(deal.seed, "confirm"))
    fewer = replace(deal, games=deal.games // _BEFORE_PART)
    arena.run([unchanged := Simulation(replace(setup, deal=fewer), rows=False)])
    before = summarise(unchanged.setup, unchanged.tally)
    after = confirm(goal, replace(new, deal=deal), arena)
    moved = [(knob, v) for knob, v in zip(goal.knobs, point, strict=True) if v != knob.now]
    files = _new_files(setup, new, any(not knob.declared for knob, _ in moved))
    tuned = Tuned(
        title=after.title,
        values={knob.name: value for knob, value in zip(goal.knobs, point, strict=True)},
        before={knob.name: knob.now for knob in goal.knobs},
        at_limit=[knob.name for knob, value in moved if value in (knob.low, knob.high)],
        targets=[Reached.of(target, after.metrics.get(target.metric)) for target in goal.targets],
        metrics=after.metrics,
        metrics_before=before.metrics,
        games=after.games,
        distinct_games=after.distinct_games,
        seed=deal.seed,
        tried=search.tried,
        ladder=_ladder_check(setup, new, TABLE in files, arena) if moved and check_ladder else None,
        files=[*files],
        command=command,
        stale=new.stale_notes(),
    )
    page = {"report.html": tuned_html(tuned)} if plots else {}
    arena.out.write({**files, **page, TUNED: tuned.json_text()}, [TABLE], kind="tune")
    return tuned


def _new_files(old: Setup, new: Setup, has_weights: bool) -> dict[str, Output]:
    game, files = new.game, {}
    if names := [*{**old.game.tuned, **game.tuned}]:
        files[OPTIONS] = numbers_bytes(game, names, Path(OPTIONS))
    given = game.reference.files if game.reference else {}
    for option, content in game.tuned_files().items():
        name = option + Path(given.get(option, OPTIONS)).suffix.lower()
        files[name] = game.file_options[option].to_bytes(content, Path(name))
    if has_weights and (table := new.players[0].as_table()):
        files[TABLE] = table_bytes(table, Path(TABLE), game, "Tuned by `ladderproof tune`.")
    return files


def _ladder_check(old: Setup, new: Setup, has_weights: bool, arena: Arena) -> LadderCheck | None:
    """On the board that was tuned, with the ladder file's own deal, played until decided."""
    try:
        swapped = has_weights and old.ladder and old.names[0] in old.ladder.listed
        ladder = _ladder(old, new, {old.names[0]: new.players[0]} if swapped else {})
    except InputError as error:
        return LadderCheck(None, None, f"It could not be played: {short(str(error), 300)}")
    if len(ladder.tiers) < 2:
        return None
    arena.note("Playing the ladder under the new numbers.")
    verdict = judge(play_tournament(ladder, arena))
    held = verdict.graduated or judge(play_tournament(_ladder(old, old, {}), arena)).graduated
    return LadderCheck(verdict.graduated, None if verdict.graduated else held, headline(verdict))


def _ladder(old: Setup, new: Setup, players: dict[str, Player]) -> Ladder:
    assert old.ladder
    numbers = {name: new.game.value_of(name) for name in {**old.game.tuned, **new.game.tuned}}
    given: dict[str, Any] = {
        **ladder_arguments(old.ladder.origin),
        "options": numbers,
        "boards": [new.game.board],
        "allow_stale": old.ladder.origin.get("allow_stale") or "rules",
        "opening_plies": None,  # The batch has its own, which is not the ladder's.
    }
    return load_ladder(**given, until_decided=True, replace_players=players)
