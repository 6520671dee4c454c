"""Fitting a table to the moves in a log, and measuring how well it predicts unseen moves.

A *table* is a player that scores each move by a weighted sum of its features. Its *temperature* is
how far it strays from its best move.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ....agents.core import Player
from ....agents.tables import Table
from ....envs.core import MAX_WEIGHT, WEIGHT_SCALE, Game, InputError, counted, derive
from ...ladders import load_ladder
from ...presentation.wording import listed
from ...stats import Estimate, alike_features, fit_choices, grouped_rate
from .decisions import Decisions

FOLDS = 5
"""The games are cut into this many parts, and each is held out of one fit."""
_ENOUGH_GAMES = 30
"""With fewer different games, the table comes with a warning."""
_ENOUGH_PEOPLE = 20
"""With this many, intervals treat a person, and not a game, as the independent unit."""


@dataclass(frozen=True)
class StandIn:
    """A table that plays like the people in a log, and how often it and others match them."""

    table: Table
    errors: Mapping[str, float]
    """Half the width of each weight's 95% interval, at the table's temperature."""
    best_move: Estimate
    """How often, in games held out, its best move is the one that was made."""
    as_it_plays: Estimate
    """How often it makes the same move when it draws one at its temperature."""
    chance: Estimate
    """How often a random legal move is the same."""
    tiers: Mapping[str, Estimate]
    """How often each of the ladder's tiers makes the same move."""
    warnings: Sequence[str]


def game_and_tiers(
    path: Path | None, name: str | None, cards: Path | None, options: Sequence[str] | None = None
) -> tuple[Game, dict[str, Player]]:
    """Return the game for `fit`, and by name the tiers of the ladder file `path`, if there is one.

    `name`, `cards` and `options` are the flags `--game`, `--cards` and `--set`.
    """
    players = None if path else []
    ladder = load_ladder(path, game=name, cards=cards, options=options, players=players)
    return ladder.game, {tier: ladder.player(tier) for tier in ladder.tiers}


def fit_stand_in(decisions: Decisions, game: Game, seed: int) -> StandIn:
    """Fit a table to people's choices by maximum likelihood, and cross-validate it by game.

    `seed` decides which games share a fold.
    """
    choices, games = decisions.choices, decisions.game
    game_count = len(np.unique(games))
    if game_count < FOLDS:
        raise InputError(
            f"has {counted(game_count, 'different game')} in which a person had a choice, and a "
            f"fit needs {FOLDS} or more: log more games, or loosen --person and --opponent"
        )

    # Fit to everything. One person's habits run through all of their games, so group by person.
    has_many_people = len(np.unique(decisions.person)) >= _ENOUGH_PEOPLE
    groups = decisions.person if has_many_people else games
    fit = fit_choices(choices, groups)
    if not fit.error.any():
        raise InputError(
            f"no feature of {game.name} differs between the moves of any position in it: "
            "give the game features that tell its moves apart"
        )

    # Predict each fold's moves from a fit to the other folds.
    shuffled = np.random.default_rng(derive(seed, "folds")).permutation(game_count)
    _, game_indices = np.unique(games, return_inverse=True)
    folds = shuffled[game_indices] % FOLDS
    best_matches, drawn_matches = np.empty((2, len(games)))
    for fold in range(FOLDS):
        held_out = folds == fold
        fold_weights = fit_choices(choices.only(~held_out), games[~held_out]).weights
        unseen = choices.only(held_out)
        best_matches[held_out] = unseen.best_matches(fold_weights)
        drawn_matches[held_out] = unseen.chances(fold_weights)[unseen.picked_rows]

    # Only weight / temperature bears on play. The largest weight is made 1, as people write tables.
    scale = 1 / max(np.abs(fit.weights).max(), 1 / MAX_WEIGHT)
    temperature = max(_three_figures(scale), 1 / WEIGHT_SCALE)
    weights = dict(zip(game.features, map(_three_figures, fit.weights * scale), strict=True))
    return StandIn(
        table=Table(game.name, weights, temperature),
        errors=dict(zip(game.features, (fit.error * scale).tolist(), strict=True)),
        best_move=grouped_rate(best_matches, groups),
        as_it_plays=grouped_rate(drawn_matches, groups),
        chance=grouped_rate(1 / choices.counts, groups),
        tiers={
            name: grouped_rate(matched[asked], groups[asked])
            for name, matched in decisions.tiers.items()
            if (asked := ~np.isnan(matched)).any()
        },
        warnings=_warnings(decisions, fit.error, game.features, game_count),
    )


def _three_figures(value: float) -> float:
    """Round to three significant figures, and to the six decimal places that a table keeps."""
    return round(float(f"{value:.3g}"), 6) + 0.0


def _warnings(
    decisions: Decisions, errors: np.ndarray, features: Sequence[str], games: int
) -> list[str]:
    """Return warnings of features that the log can't tell apart or never varies, and of few games.

    `errors` has each feature's margin of error, or 0 if it never varied. `games` is the number of
    different games.
    """
    lines = [
        f"The log can't tell {listed(features[index] for index in alike)} apart: they rise and "
        "fall together in its positions. Their joint effect is right, but don't read their weights "
        "one by one."
        for alike in alike_features(decisions.choices)
    ]
    if constant := [name for name, error in zip(features, errors, strict=True) if not error]:
        lines.append(
            f"The log says nothing of {listed(constant)}, which never differed between the moves "
            "of a position. The table has 0 there."
        )
    if games < _ENOUGH_GAMES:
        lines.append(f"{games} different games are too few for more than a rough table.")
    return lines
