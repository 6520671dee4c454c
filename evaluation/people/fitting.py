"""A table that plays like the people in a log, and how well it foresees moves that it never saw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...agents.core import Player
from ...agents.tables import Table
from ...envs.core import MAX_WEIGHT, WEIGHT_SCALE, Game, InputError, counted, derive
from ..ladders import load_ladder
from ..presentation.wording import listed
from ..stats import Estimate, alike_features, fit_choices, grouped_rate
from .decisions import Decisions

FOLDS = 5
_ENOUGH_GAMES, _ENOUGH_PEOPLE = 30, 20


@dataclass(frozen=True)
class StandIn:
    table: Table
    errors: Mapping[str, float]
    """Half the width of each weight's 95% interval, at the table's temperature."""
    best_move: Estimate
    """How often, in games held out, its best move is the one that was made."""
    as_it_plays: Estimate
    """The same, when it draws its move at its temperature."""
    chance: Estimate
    tiers: Mapping[str, Estimate]
    warnings: Sequence[str]


def game_and_tiers(
    path: Path | None, name: str | None, cards: Path | None, options: Sequence[str] | None = None
) -> tuple[Game, dict[str, Player]]:
    players = None if path else []
    ladder = load_ladder(path, game=name, cards=cards, options=options, players=players)
    return ladder.game, {tier: ladder.player(tier) for tier in ladder.tiers}


def fit_stand_in(decisions: Decisions, game: Game, seed: int) -> StandIn:
    choices, games = decisions.choices, decisions.game
    if (different := len(np.unique(games))) < FOLDS:
        raise InputError(
            f"has {counted(different, 'different game')} in which a person had a choice, and a fit "
            f"needs {FOLDS} or more: log more games, or loosen --person and --opponent"
        )
    # One person's habits run through all of their games.
    many = len(np.unique(decisions.person)) >= _ENOUGH_PEOPLE
    groups = decisions.person if many else games
    fit = fit_choices(choices, groups)
    if not fit.error.any():
        raise InputError(
            f"no feature of {game.name} differs between the moves of any position in it: "
            "give the game features that tell its moves apart"
        )
    shuffled = np.random.default_rng(derive(seed, "folds")).permutation(different)
    fold = shuffled[np.unique(games, return_inverse=True)[1]] % FOLDS
    best, drawn = np.empty((2, len(games)))
    for held in (fold == number for number in range(FOLDS)):
        weights, unseen = fit_choices(choices.only(~held), games[~held]).weights, choices.only(held)
        best[held] = unseen.best_matches(weights)
        drawn[held] = unseen.chances(weights)[unseen.picked_rows]
    # Only weight / temperature bears on play. The largest weight is made 1, as people write tables.
    scale = 1 / max(np.abs(fit.weights).max(), 1 / MAX_WEIGHT)
    temperature = max(_readable(scale), 1 / WEIGHT_SCALE)
    weights = dict(zip(game.features, map(_readable, fit.weights * scale), strict=True))
    return StandIn(
        table=Table(game.name, weights, temperature),
        errors=dict(zip(game.features, (fit.error * scale).tolist(), strict=True)),
        best_move=grouped_rate(best, groups),
        as_it_plays=grouped_rate(drawn, groups),
        chance=grouped_rate(1 / choices.counts, groups),
        tiers={
            name: grouped_rate(matched[asked], groups[asked])
            for name, matched in decisions.tiers.items()
            if (asked := ~np.isnan(matched)).any()
        },
        warnings=_warnings(decisions, fit.error, game.features, different),
    )


def _readable(value: float) -> float:
    return round(float(f"{value:.3g}"), 6) + 0.0


def _warnings(
    decisions: Decisions, errors: np.ndarray, features: Sequence[str], games: int
) -> list[str]:
    lines = [
        f"The log can't tell {listed(features[at] for at in alike)} apart: they rise and fall "
        "together in its positions. Their joint effect is right, but don't read their weights "
        "one by one."
        for alike in alike_features(decisions.choices)
    ]
    if flat := [name for name, error in zip(features, errors, strict=True) if not error]:
        lines.append(
            f"The log says nothing of {listed(flat)}, which never differed between the moves of a "
            "position. The table has 0 there."
        )
    if games < _ENOUGH_GAMES:
        lines.append(f"{games} different games are too few for more than a rough table.")
    return lines
