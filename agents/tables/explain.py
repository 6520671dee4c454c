"""Why a table picks what it picks: each legal action's score as a sum of named rows."""

from dataclasses import dataclass

import numpy as np

from ...envs.core import FEATURE_SCALE, WEIGHT_SCALE, Game, State, draw, odds, pick
from .table import Table


@dataclass(frozen=True)
class Term:
    feature: str
    weight: float
    value: float

    @property
    def points(self) -> float:
        return self.weight * self.value


@dataclass(frozen=True)
class ScoredAction:
    action: int
    name: str
    score: float
    terms: tuple[Term, ...]
    """The rows that add something, in the table's order."""
    best: bool
    chance: float


@dataclass(frozen=True)
class Explanation:
    options: tuple[ScoredAction, ...]
    """Best first."""
    choice: ScoredAction
    temperature: float
    varies: bool = False
    """Its variety gives moves that are only near the best the same chance."""

    @property
    def ties(self) -> list[ScoredAction]:
        """The actions with the best score, if there are several."""
        best = [option for option in self.options if option.best]
        return best if len(best) > 1 else []


def explain(table: Table, game: Game, state: State, ply: int = 0, seed: int = 0) -> Explanation:
    """The scores are the agent's own, and the choice is its move with the seat's seed `seed`."""
    agent, legal = table.agent(game), state.legal_actions()
    scores, temperature = agent.exact_scores(state, ply), agent.exact_temperature(ply)
    weights = agent.linear.weights[int(ply >= agent.linear.switch)] / WEIGHT_SCALE
    features = np.asarray(state.action_features(), float).reshape(len(legal), len(weights))
    picked = agent.as_picked(scores, ply)
    chances, best, unit = odds(picked, temperature), max(scores), WEIGHT_SCALE * FEATURE_SCALE
    total = sum(chances)
    options = []
    for action, score, row, chance in zip(legal, scores, features, chances, strict=True):
        parts = zip(game.features, weights.tolist(), row.tolist(), strict=True)
        terms = tuple(Term(name, weight, value) for name, weight, value in parts if weight * value)
        name = state.action_name(action)
        options.append(
            ScoredAction(int(action), name, score / unit, terms, score == best, chance / total)
        )
    choice = options[pick(picked, temperature, draw(seed, ply))]
    options.sort(key=lambda option: (-option.score, option is not choice))
    return Explanation(tuple(options), choice, temperature / unit, picked != scores)


def explanation_text(explanation: Explanation, most: int | None = None) -> str:
    """A line for each action: > marks the choice, and = the actions that tie with the best."""
    options, ties = explanation.options[:most], explanation.ties
    names = max(len(option.name) for option in options)
    scores = max(len(_figure(option.score)) for option in options)
    lines = []
    for option in options:
        mark = ">" if option is explanation.choice else "=" if option.best and ties else " "
        chance = f"{option.chance:6.1%}  " if explanation.temperature or explanation.varies else ""
        start = f"{mark} {option.name:<{names}}  {chance}{_figure(option.score):>{scores}}"
        lines.append(f"{start} = {_sum(option.terms)}" if option.terms else start)
    if explanation.temperature:
        why = f"drawn with the chances shown, at temperature {explanation.temperature:g}"
    elif explanation.varies:
        why = "drawn from the near-best actions, for variety"
    elif ties:
        why = f"drawn by the seed from {len(ties)} actions that tie at {_figure(ties[0].score)}"
    else:
        why = "the best score" if len(explanation.options) > 1 else "the only legal action"
    return "\n".join([*lines, "", f"Choice: {explanation.choice.name} ({why})."])


def _figure(value: float) -> str:
    return f"{round(value, 4) + 0.0:.10g}"


def _sum(terms: tuple[Term, ...]) -> str:
    text = ""
    for term in terms:
        product = "" if term.value == 1 else f" ({_figure(term.weight)} × {_figure(term.value)})"
        sign = " - " if term.points < 0 else " + "
        text += f"{sign}{_figure(abs(term.points))} {term.feature}{product}"
    return f"-{text[3:]}" if text.startswith(" -") else text[3:]
