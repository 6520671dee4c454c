"""The traits by which a designer names a style, and the games in which they are measured.

A *trait* is one of the game's features, a metric of its games, or the moves whose names fit a
pattern. A *choice* is a position in which the player that we watch had more than one legal move.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from ...agents.core import Player, Turns, by_game
from ...agents.networks import DenseNetwork
from ...envs.core import Game, InputError, listed
from ..play import Deal
from ..play.observing import observed_games
from ..running import Arena
from ..stats import Estimate, Moments, Rate, mean_interval

_LENGTH = "turns"
"""Every game has this metric, which is the number of its moves."""
_GAMES_IN_A_JOB = 100
_UNIT = 10**6
"""A game's figure is counted in these parts, so that the figures add up exactly."""
_MOST_NAMED = 12


class Choice(NamedTuple):
    """One choice. Its lists and arrays have an entry for each legal move."""

    names: list[str]
    features: np.ndarray
    rows: np.ndarray
    """These are the moves' rows in the head of the network."""
    logits: np.ndarray
    """These are the network's own, with no search and no leaning."""
    chosen: int


class WatchedGame(NamedTuple):
    """One game's choices, and its metrics by name."""

    choices: list[Choice]
    metrics: Mapping[str, float]


@dataclass(frozen=True)
class Trait:
    """Something of which a personality is to have more, with a `sign` of 1, or less, with -1."""

    kind: Literal["feature", "metric", "moves"]
    name: str
    sign: int

    def of_moves(self, choice: Choice, game: Game) -> np.ndarray:
        """Return how much of this trait, which is no metric, each move of a choice has."""
        if self.kind == "feature":
            return choice.features[:, game.features.index(self.name)]
        return np.array([_fits(name, self.name) for name in choice.names], float)

    def of_game(self, watched: WatchedGame, game: Game) -> float | None:
        """Return the metric, or the mean over the moves that were chosen, or None if unknown."""
        if self.kind == "metric":
            return watched.metrics.get(self.name)
        own = [self.of_moves(choice, game)[choice.chosen] for choice in watched.choices]
        return float(np.mean(own)) if own else None

    def estimate(self, games: Sequence[WatchedGame], game: Game) -> Estimate:
        """Estimate the mean of `of_game`."""
        figures = [own for each in games if (own := self.of_game(each, game)) is not None]
        mean = mean_interval(
            Moments.of(np.array([round(_UNIT * own) for own in figures], object)), _UNIT
        )
        return Rate(*mean) if self.kind == "moves" else mean

    @property
    def label(self) -> str:
        """Return the words for this trait's figure."""
        units = {"feature": "{}, a move", "metric": "{}, a game", "moves": "moves like “{}”"}
        return units[self.kind].format(self.name)


def _fits(name: str, pattern: str) -> bool:
    """Return whether a move's name fits a pattern, in any case. Only * is special in that."""
    literal = pattern.replace("[", "[[]").replace("?", "[?]")
    return fnmatchcase(name.casefold(), literal.casefold())


def find_trait(name: str, sign: int, games: Sequence[WatchedGame], game: Game) -> Trait:
    """Return the feature, or else the metric, or else the moves that `name` stands for.

    The metrics and the moves are those of the `games`. Raise `InputError` if it is none of them.
    """
    metrics = sorted({metric for each in games for metric in each.metrics})
    moves = sorted({move for each in games for choice in each.choices for move in choice.names})
    if name in game.features:
        return Trait("feature", name, sign)
    if name in metrics:
        return Trait("metric", name, sign)
    if any(_fits(move, name) for move in moves):
        return Trait("moves", name, sign)
    kinds = {"features": game.features, "metrics": metrics, "moves": moves}
    known = "".join(
        f"\n  {kind}: {listed(names, _MOST_NAMED)}" for kind, names in kinds.items() if names
    )
    raise InputError(
        f"{'--more' if sign > 0 else '--less'}: {name!r} is no feature, metric or move of "
        f"{game.name}. Name one of these, with * for any part of a move's name:{known}"
    )


@dataclass(frozen=True)
class Watcher:
    """Plays games on one board, and notes one player's choices as the `network` sees them."""

    game: Game
    network: DenseNetwork
    until: int | None
    """Choices from this ply on are passed over."""

    def games(
        self, player: Player, opponent: Player, deal: Deal, arena: Arena
    ) -> list[WatchedGame]:
        """Return the games of `deal` for each side on which `player` can sit against `opponent`."""
        jobs = [
            partial(
                self._play,
                player,
                opponent,
                seats,
                replace(
                    deal,
                    start=side * deal.games + first,
                    games=min(_GAMES_IN_A_JOB, deal.games - first),
                ),
            )
            for side, seats in enumerate(self.game.seating.rotation)
            for first in range(0, deal.games, _GAMES_IN_A_JOB)
        ]
        return [each for wait in [*map(arena.pool().submit, jobs)] for each in wait()]

    def _play(
        self, player: Player, opponent: Player, seats: Sequence[int], deal: Deal
    ) -> list[WatchedGame]:
        """Play the games of `deal` with `player` in these `seats`. This is a job for a worker."""
        game, dense = self.game, self.network.on(self.game)
        choices: list[list[Choice]] = [[] for _ in range(deal.games)]

        def note(turns: Turns, games: list[int], actions: list[int]) -> None:
            """Keep those of these positions that are choices of the player."""
            if turns.seat not in seats or turns.ply >= (self.until or deal.move_cap):
                return
            batch, positions, legal = turns.batch, turns.positions, turns.legal
            encoded = dense.encoding.encode_turns(turns)
            features = np.zeros((len(encoded.rows), 0))
            if game.features:
                features = np.array(batch.features(positions, legal))
            arrays = features, encoded.rows, dense.run(encoded).logits
            by_position = [np.split(array, encoded.starts[1:-1]) for array in arrays]
            names = by_game(batch.names(positions, legal), legal)
            for index, action, own, *parts in zip(
                games, actions, legal, names, *by_position, strict=True
            ):
                if len(own) > 1:
                    choices[index].append(Choice(*parts, chosen=[*own].index(action)))

        players = [player if seat in seats else opponent for seat in range(game.seats)]
        batch, played = observed_games(game, players, deal, note)
        return [
            WatchedGame(own, {_LENGTH: len(each.moves), **batch.state(each.position).metrics()})
            for own, each in zip(choices, played, strict=True)
        ]
