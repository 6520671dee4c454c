"""The part of a match that a worker runs."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from ...agents.core import Player, PlayerFailure
from ...envs.core import Game, InputError, game_seeds
from ..running import lent_agent
from .deal import Deal, Start
from .in_step import Forfeit
from .outcomes import Example, Outcomes
from .playing import play_games

Pair = tuple[str, str]


@dataclass(frozen=True)
class Span:
    """Some games of one cell."""

    pair: Pair
    start: int
    count: int
    again: bool = False


def play_spans(
    game: Game, players: Mapping[str, tuple[str, Player]], deal: Deal, spans: Sequence[Span],
    run: str, starts: Sequence[Sequence[Start]] = (),
) -> list[tuple[Span, Outcomes, InputError | None]]:  # fmt: skip
    """A job. It stops at a failure, and still returns the games before it.

    `starts` has each span's own positions, so that no job need carry a whole file of them.
    """
    played, limits = [], (deal.opening_plies, deal.forfeits, deal.move_cap)
    with ExitStack() as stack:
        agents = {
            name: stack.enter_context(lent_agent(run, key, player, game))
            for name, (key, player) in players.items()
        }
        for span, own in zip(spans, starts or [()] * len(spans), strict=True):
            seeds = game_seeds(deal.seed, game.board, deal.start + span.start, span.count)
            seated = [agents[name] for name in span.pair]
            outcomes, failure = play_games(game, seated, seeds, *limits, own)
            number = deal.start + span.start + len(outcomes)
            played.append((span, outcomes, failure and _told(failure, game, span.pair, number)))
            if failure:
                break
    return played


def _told(failure: InputError, game: Game, pair: Pair, number: int) -> InputError:
    where = f"{game.board_name(game.board)}, game {number} of {pair[0]!r} against {pair[1]!r}"
    if not isinstance(failure, Forfeit):
        return InputError(f"{failure}\nIt happened on {where}.".replace(" on default,", " in"))
    position = f"{where}, seat {failure.seat}, after moves {failure.moves}\n{failure.position}"
    return PlayerFailure(
        f"player {pair[failure.seat]!r} failed: {failure}\nPosition: {position.rstrip()}\n"
        "Finished games are kept: add --resume to carry on, unless your fix changes how the "
        "player moves. Or start again with --forfeit to count such games as losses."
    )


def plays_as_before(job: Callable[[], list[Any]], examples: Sequence[Example]) -> bool:
    """Whether a job of single games gives these. A failure is left for the run itself to tell."""
    return all(
        failure or games.forfeits[0] >= 0 or games.example(0, span.start) == example
        for (span, games, failure), example in zip(job(), examples, strict=False)
    )
