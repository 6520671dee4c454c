"""What `tune` is asked for, checked before any work."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from ...envs.core import MAX_GAMES, InputError, derive, placed
from ..balance.batch import Simulation
from ..balance.metrics import summarise
from ..balance.setup import Setup
from ..balance.targets import MetricTarget, read_target
from ..ladders import check_max_games, ladder_command, typed_number
from ..running import Arena
from ..stats import Estimate, Z
from .knobs import Knob, each_once, find_knob

MAX_KNOBS = 30
LEAST_GAMES, _MOST_GAMES = 100, 40_000
_PILOT = 30
_PLAYING_ON = 16
"""By default, a confirmation may grow to this many times its first games."""
_EXCLUSIVE = {"first_player_win_rate", "draw_rate"}


@dataclass(frozen=True)
class Goal:
    setup: Setup
    """Its number of games is that of the confirmation's first round."""
    targets: tuple[MetricTarget, ...]
    knobs: tuple[Knob, ...]
    insets: tuple[float, ...]
    """How far inside each target to aim, so that the confirmation can show it."""
    max_games: int
    """The most that the confirmation plays while a target is open. A resumed run may raise it."""

    def settings(self) -> dict[str, Any]:
        targets = [f"{target.metric} {target}" for target in self.targets]
        knobs = [f"{knob.name} {knob.low:g}:{knob.high:g}" for knob in self.knobs]
        return self.setup.settings() | {"the targets": targets, "what may vary": knobs}


def make_goal(
    setup: Setup,
    targets: Sequence[str],
    vary: Sequence[str],
    games: int | None,
    max_games: int | None = None,
) -> Goal:
    """A few games show which metrics there are, and how many games each target will take."""
    assert setup.ladder
    if not targets or not vary:
        raise InputError(
            "give a --target, such as turns=10, and a number to --vary. "
            f"`{ladder_command('options', setup.ladder.origin)}` lists the game's"
        )
    if len(vary) > MAX_KNOBS:
        raise InputError(f"--vary: {len(vary)} numbers are past the limit of {MAX_KNOBS}")
    if games is not None and not LEAST_GAMES <= games <= MAX_GAMES:
        raise InputError(f"--games confirms the result: give {LEAST_GAMES} or more, not {games}")
    check_max_games(max_games, least=games or LEAST_GAMES)
    each_once(knobs := tuple(_knob(setup, text) for text in vary))
    deal = replace(setup.deal, games=_PILOT, seed=derive(setup.deal.seed, "pilot"))
    with Arena(workers=1) as arena:
        arena.run([pilot := Simulation(replace(setup, deal=deal), rows=False)])
    figures = summarise(pilot.setup, pilot.tally).metrics
    wanted = tuple(read_target(text, figures, "--target") for text in targets)
    _check_together(wanted)
    spreads = [_spread(target, figures[target.metric]) for target in wanted]
    # Enough for an interval half as wide as the narrowest target.
    needed = max((2 * Z * s / t.scale) ** 2 for s, t in zip(spreads, wanted, strict=True))
    usual = min(max(100 * round(needed / 100), 4 * LEAST_GAMES), _MOST_GAMES)
    games = games or min(usual, max_games or usual)
    insets = (
        min(Z * spread / math.sqrt(games), target.scale / 2) or target.scale / 2
        for spread, target in zip(spreads, wanted, strict=True)
    )
    setup = replace(setup, deal=replace(setup.deal, games=games))
    return Goal(
        setup, wanted, knobs, tuple(insets), max_games or min(_PLAYING_ON * games, MAX_GAMES)
    )


def _spread(target: MetricTarget, figure: Estimate) -> float:
    """One game's standard deviation."""
    if target.is_rate:
        return 0.5
    return figure.margin / Z * math.sqrt(figure.samples) if math.isfinite(figure.margin) else 0


def _knob(setup: Setup, text: str) -> Knob:
    with placed(f"--vary {text}"):
        name, _, span = text.rpartition("=") if "=" in text else (text, "", ":")
        knob = find_knob(setup, name)
        if span.count(":") != 1:
            raise InputError(f"write NAME=LOW:HIGH, as in {knob.name}={knob.low:g}:{knob.high:g}")
        low, high = (
            knob.checked(typed_number(part)) if part.strip() else end
            for part, end in zip(span.split(":"), (knob.low, knob.high), strict=True)
        )
        if low >= high:
            raise InputError("the range leaves no choice: put a lower number first")
    return replace(knob, low=low, high=high)


def _check_together(targets: Sequence[MetricTarget]) -> None:
    for one, other in combinations(targets, 2):
        if one.metric == other.metric:
            raise InputError(f"--target: {one.metric} is named twice: give it one range, LOW:HIGH")
    kinds = {t.metric for t in targets if t.metric.startswith("win_kind/")} | {"draw_rate"}
    for group in (_EXCLUSIVE, kinds):
        parts = [target for target in targets if target.metric in group]
        if sum(max(target.low, 0) for target in parts) > 1:
            names = " and ".join(target.metric for target in parts)
            raise InputError(f"--target: {names} can't add up to over 100%: lower one")
