"""The job that a worker runs for `Matches`: some games of one or more cells.

A *cell* is a matchup of two players, as `pairing` describes. A `Deal` gives the games' seed,
random opening moves and move cap.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import NamedTuple

from ...agents.core import Player, PlayerFailure
from ...envs.core import Game, InputError, game_seeds
from ..running import lent_agent
from .deal import Deal, Start
from .in_step import Forfeit
from .outcomes import Example, Outcomes
from .playing import play_matchup

Pair = tuple[str, str]
"""The names of two players. Between two sides, a cell's first player moves first."""


@dataclass(frozen=True)
class Span:
    """The games of one cell on consecutive openings."""

    pair: Pair
    start: int
    """The number of the first opening, counted from the deal's own `start`."""
    count: int
    again: bool = False
    """Whether these games are being played a second time, to check that they repeat."""


class PlayedSpan(NamedTuple):
    """The games of a span, up to the failure that cut it short if there was one."""

    span: Span
    outcomes: Outcomes
    failure: InputError | None


def play_spans(
    game: Game,
    players: Mapping[str, tuple[str, Player]],
    deal: Deal,
    spans: Sequence[Span],
    run: str,
    starts: Sequence[Sequence[Start]] = (),
) -> list[PlayedSpan]:
    """Play the spans in order. Stop at a failure, and still return the games before it.

    `players` maps each name to a cache key and its player. A worker reuses an agent for all jobs
    with that key and the same `run` id. `starts` has, for each span, the start position of each
    game, or is empty.
    """
    played = []
    with ExitStack() as stack:
        agents = {
            name: stack.enter_context(lent_agent(run, key, player, game))
            for name, (key, player) in players.items()
        }
        for span, span_starts in zip(spans, starts or [()] * len(spans), strict=True):
            seeds = game_seeds(deal.seed, game.board, deal.start + span.start, span.count)
            player, others = (agents[name] for name in span.pair)
            outcomes, failure = play_matchup(game, player, others, seeds, deal, span_starts)
            if failure:
                number = deal.start + span.start + outcomes.openings
                failure = _located_failure(failure, game, span.pair, number)
            played.append(PlayedSpan(span, outcomes, failure))
            if failure:
                break
    return played


def _located_failure(failure: InputError, game: Game, pair: Pair, number: int) -> InputError:
    """Return an error that adds to `failure` the board, players and game in which it happened."""
    first, second = pair
    where = f"{game.board_name(game.board)}, game {number} of {first!r} against {second!r}"
    if not isinstance(failure, Forfeit):
        return InputError(f"{failure}\nIt happened on {where}.".replace(" on default,", " in"))
    position = f"{where}, seat {failure.seat}, after moves {failure.moves}\n{failure.position}"
    name = game.seating.line_up(first, second, failure.place)[failure.seat]
    return PlayerFailure(
        f"player {name!r} failed: {failure}\nPosition: {position.rstrip()}\n"
        "Finished games are kept: add --resume to carry on, unless your fix changes how the "
        "player moves. Or start again with --forfeit to count such games as losses."
    )


def plays_as_before(job: Callable[[], list[PlayedSpan]], examples: Sequence[Example]) -> bool:
    """Run a job whose spans are single openings, and return whether they match the `examples`.

    A failure or a forfeit counts as a match, and is left for the run itself to report.
    """
    return all(
        failure
        or games.forfeits.max() >= 0
        or games.example(example.get("place", 0), span.start) == example
        for (span, games, failure), example in zip(job(), examples, strict=False)
    )
