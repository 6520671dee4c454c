"""Explaining a table's choice, by writing each legal action's score as a sum over features."""

from dataclasses import dataclass

import numpy as np

from ...envs.core import FEATURE_SCALE, WEIGHT_SCALE, Game, State, draw, odds, pick
from .table import Table


@dataclass(frozen=True)
class Term:
    """One feature's contribution to an action's score."""

    feature: str
    weight: float
    value: float

    @property
    def points(self) -> float:
        """Return the weight times the feature's value."""
        return self.weight * self.value


@dataclass(frozen=True)
class ScoredAction:
    """A legal action, with its score and the terms that add up to that score."""

    action: int
    name: str
    score: float
    terms: tuple[Term, ...]
    """The terms are in the order of the game's features, and leave out any that are zero."""
    best: bool
    """This is true if no other action scores higher."""
    chance: float
    """The table plays the action with this probability, leaving its manner aside."""


@dataclass(frozen=True)
class Explanation:
    """A table's scores for every legal action in one position, and the action that it plays."""

    options: tuple[ScoredAction, ...]
    """The legal actions are sorted with the best first."""
    choice: ScoredAction
    temperature: float
    varies: bool = False
    """This is true if variety gives near-best moves the same chance as the best."""
    overruled: bool = False
    """This is true if the table's manner made another choice than its scores alone would have."""

    @property
    def ties(self) -> list[ScoredAction]:
        """Return the actions that share the best score, or none if one stands alone."""
        best = [option for option in self.options if option.best]
        return best if len(best) > 1 else []


def explain(table: Table, game: Game, state: State, ply: int = 0, seed: int = 0) -> Explanation:
    """Return how `table` scores each legal action in `state`, and which it plays.

    `ply` is the number of moves so far, and `seed` is the mover's random seed. With the same two,
    the table makes this very choice in a real game.
    """
    agent, legal = table.scorer(game), state.legal_actions()
    scores, temperature = agent.exact_scores(state, ply), agent.exact_temperature(ply)
    weights = agent.exact_weights(ply) / WEIGHT_SCALE
    features = np.asarray(state.action_features(), float).reshape(len(legal), len(weights))
    levelled = agent.with_variety(scores, ply)
    chances = odds(levelled, temperature)
    best, unit = max(scores), WEIGHT_SCALE * FEATURE_SCALE
    total = sum(chances)
    options = []
    for action, score, row, chance in zip(legal, scores, features, chances, strict=True):
        parts = zip(game.features, weights.tolist(), row.tolist(), strict=True)
        terms = tuple(Term(name, weight, value) for name, weight, value in parts if weight * value)
        name = state.action_name(action)
        options.append(
            ScoredAction(int(action), name, score / unit, terms, score == best, chance / total)
        )
    choice = by_scores = options[pick(levelled, temperature, draw(seed, ply))]
    if table.manner:
        choice = options[
            list(legal).index(table.agent(game).choose_action(state, seed, range(ply)))
        ]
    options.sort(key=lambda option: (-option.score, option is not choice))
    varies, overruled = levelled != scores, choice is not by_scores
    return Explanation(tuple(options), choice, temperature / unit, varies, overruled)


def explanation_text(explanation: Explanation, most: int | None = None) -> str:
    """Return a line for each of the best `most` actions, and then the reason for the choice.

    A ">" marks the choice, and a "=" marks the actions that tie for the best score.
    """
    options, ties = explanation.options[:most], explanation.ties
    name_width = max(len(option.name) for option in options)
    score_width = max(len(_rounded(option.score)) for option in options)
    lines = []
    for option in options:
        mark = ">" if option is explanation.choice else "=" if option.best and ties else " "
        chance = f"{option.chance:6.1%}  " if explanation.temperature or explanation.varies else ""
        score = _rounded(option.score).rjust(score_width)
        start = f"{mark} {option.name:<{name_width}}  {chance}{score}"
        lines.append(f"{start} = {_sum_text(option.terms)}" if option.terms else start)
    if explanation.overruled:
        why = "by its manner: a mark, a win, a threat, or moves that it never plays"
    elif explanation.temperature:
        why = f"drawn with the chances shown, at temperature {explanation.temperature:g}"
    elif explanation.varies:
        why = "drawn from the near-best actions, for variety"
    elif ties:
        why = f"drawn by the seed from {len(ties)} actions that tie at {_rounded(ties[0].score)}"
    else:
        why = "the best score" if len(explanation.options) > 1 else "the only legal action"
    return "\n".join([*lines, "", f"Choice: {explanation.choice.name} ({why})."])


def _rounded(value: float) -> str:
    """Return `value` to at most four decimals, and never as "-0"."""
    return f"{round(value, 4) + 0.0:.10g}"


def _sum_text(terms: tuple[Term, ...]) -> str:
    """Return the terms written as a sum, such as "2 gain (1 × 2) - 0.5 edge"."""
    text = ""
    for term in terms:
        product = "" if term.value == 1 else f" ({_rounded(term.weight)} × {_rounded(term.value)})"
        sign = " - " if term.points < 0 else " + "
        text += f"{sign}{_rounded(abs(term.points))} {term.feature}{product}"
    return "-" + text.removeprefix(" - ") if text.startswith(" -") else text.removeprefix(" + ")
