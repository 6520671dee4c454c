"""The part of a match that a worker runs."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from ...agents.core import Player
from ...envs.core import Game, game_seeds
from ..running import lent_agent
from .outcomes import Outcomes
from .playing import play_games

Pair = tuple[str, str]


@dataclass(frozen=True)
class Deal:
    """How games are dealt."""

    games: int = 50
    seed: int = 42
    opening_plies: int = 2
    forfeits: bool = False
    start: int = 0
    """The number of the first game."""


@dataclass(frozen=True)
class Span:
    """Some games of one cell."""

    pair: Pair
    start: int
    count: int
    again: bool = False


def play_spans(
    game: Game, players: Mapping[str, tuple[str, Player]], deal: Deal, spans: Sequence[Span],
    run: str,
) -> list[tuple[Span, Outcomes, str | None]]:  # fmt: skip
    """A job. It stops at a player's failure, and still returns the games before it."""
    played = []
    with ExitStack() as stack:
        agents = {
            name: stack.enter_context(lent_agent(run, key, player, game))
            for name, (key, player) in players.items()
        }
        for span in spans:
            seeds = game_seeds(deal.seed, game.board, deal.start + span.start, span.count)
            seated = [agents[name] for name in span.pair]
            outcomes, failure = play_games(game, seated, seeds, deal.opening_plies, deal.forfeits)
            if failure is None:
                played.append((span, outcomes, None))
                continue
            message = (
                f"player {span.pair[failure.seat]!r} failed: {failure}\n"
                f"Position: {game.board_name(game.board)}, game "
                f"{deal.start + span.start + len(outcomes)} of {span.pair[0]!r} against "
                f"{span.pair[1]!r}, seat {failure.seat}, after moves {failure.moves}\n"
                f"{failure.position}"
            )
            played.append((span, outcomes, message.rstrip()))
            break
    return played
