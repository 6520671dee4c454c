"""Playing games between two agents, on the compiled path where there is one."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from ...agents.core import Agent
from ...envs.core import (
    CHANCE,
    MAX_PLIES,
    MAX_SCORE,
    Batch,
    Game,
    InputError,
    State,
    draws,
    game_seeds,
)
from ..running import cancelled
from .deal import Deal, Start
from .in_step import Played, Watcher, play_in_step
from .independence import luck_of
from .outcomes import CAPPED, SCORE_SCALE, Outcomes

_WIDTH = 200
"""Games in step."""


def play_game(
    game: Game,
    agents: Sequence[Agent],
    seeds: Sequence[int],
    opening_plies: int,
    watch: Watcher | None = None,
    move_cap: int = MAX_PLIES,
    start: Start = Start(),  # noqa: B008
) -> tuple[State, list[int]]:
    """One game, as plain states. `seeds` is a row of `game_seeds`, as Python integers.

    The state is unfinished if the game reached `move_cap`.
    """
    rows, lines = [start.seeded(seeds)], [start.moves]
    (played,) = play_in_step(
        Batch(game), agents, rows, opening_plies, move_cap, False, watch, lines
    )
    return played.position, played.moves


def is_compiled(game: Game, agents: Sequence[Agent]) -> bool:
    """Whether their games need no Python, and so suit threads."""
    return game.engine is not None and all(agent.compiled is not None for agent in agents)


def width_in_step(game: Game, agents: Sequence[Agent]) -> int:
    """How many games to play at a time."""
    gains = all(a.in_step for a in agents) or any(a.needs_company for a in agents)
    return _WIDTH if gains and game.plays_in_step else 1


def play_games(
    game: Game,
    agents: Sequence[Agent],
    seeds: np.ndarray,
    opening_plies: int,
    forfeits: bool = False,
    move_cap: int = MAX_PLIES,
    starts: Sequence[Start] = (),
) -> tuple[Outcomes, InputError | None]:
    """One game per row of `seeds`, up to any failure of the game's or, unless `forfeits`, a
    player's. That failure is returned, so that the games before it can be kept.

    `starts` has a position for each game, or is empty.
    """
    if starts:
        seeds = np.array(list(map(Start.seeded, starts, seeds.tolist())), np.int64)
    given = [start.moves for start in starts]
    agents = [agent.in_seat(seat) for seat, agent in enumerate(agents)]
    batch, policies, before = game.batch(), [agent.compiled for agent in agents], None
    if batch.plays_out(policies, move_cap, given):
        whole = batch.play_out(policies, seeds, opening_plies, move_cap, _stop_if_cancelled, given)
        diffs = np.rint(whole.leads * SCORE_SCALE).astype(np.int64)
        marks = np.where(whole.capped, CAPPED, -1)
        before = _outcomes(game, seeds, whole.moves, whole.results, diffs, marks)
        if whole.failure or not len(seeds := seeds[len(before) :]):
            return before, whole.failure
    width = width_in_step(game, agents) if len(seeds) > 1 else 1
    play = partial(_endings, batch, agents, opening_plies, move_cap, forfeits)
    deals = zip_longest(seeds.tolist(), given[len(given) - len(seeds) :], fillvalue=())
    ends, failure = _up_to_failure(play, list(deals), width)
    rows, lines = [row for row, _ in ends], [line for _, line in ends]
    outcomes = _outcomes(game, seeds, lines, *np.array(rows, np.int64).reshape(-1, 3).T)
    return before.then(outcomes) if before else outcomes, failure


def _outcomes(
    game: Game, seeds: np.ndarray, moves: Any, results: np.ndarray, diffs: np.ndarray,
    forfeited: np.ndarray,
) -> Outcomes:  # fmt: skip
    digests = _digests(_padded(moves) if isinstance(moves, list) else moves, diffs)
    if (luck := luck_of(game, seeds[: len(moves), CHANCE])) is not None:
        digests += luck
    return Outcomes(results, diffs, forfeited, digests, moves)


def _stop_if_cancelled() -> None:
    if cancelled.is_set():
        raise KeyboardInterrupt


def _up_to_failure(
    play: Callable[[list[Any]], list[Any]], seeds: list[Any], width: int
) -> tuple[list[Any], InputError | None]:
    ends: list[Any] = []
    for start in range(0, len(seeds), width):
        part = seeds[start : start + width]
        try:
            ends += play(part)
        except InputError as error:
            # One at a time shows which game it was, and keeps those before it.
            before, again = _up_to_failure(play, part, 1) if len(part) > 1 else ([], None)
            return (ends + before, again) if again else (ends, error)
    return ends, None


def _endings(
    batch: Batch, agents: Sequence[Agent], opening_plies: int, move_cap: int, forfeits: bool,
    deals: list[tuple[list[int], Sequence[int]]],
) -> list[tuple[tuple[int, int, int], list[int]]]:  # fmt: skip
    """Each game's place in `Outcomes`: its result, diff and forfeit, and its moves."""
    seeds, lines = zip(*deals, strict=True)
    games = play_in_step(batch, agents, seeds, opening_plies, move_cap, forfeits, None, lines)
    results = iter(batch.results([game.position for game in games if game.ended]))

    def ending(game: Played) -> tuple[int, int, int]:
        if game.forfeit:
            return 2 * game.forfeit.seat, 0, game.forfeit.seat
        if not game.ended:
            return 1, 0, CAPPED
        winner, lead = next(results)
        if not abs(lead) <= MAX_SCORE:
            first, second = batch.state(game.position).scores()
            raise InputError(
                f"{batch.game.name}: scores must be within ±{MAX_SCORE:,}, not {first}, {second}"
            )
        return 1 if winner is None else 2 - 2 * winner, round(lead * SCORE_SCALE), -1

    return [(ending(game), game.moves) for game in games]


def play_both_seats(game: Game, agents: Sequence[Agent], deal: Deal) -> tuple[Outcomes, Outcomes]:
    """With no arena: the same openings with the first agent moving first, and then second."""
    seeds, played = game_seeds(deal.seed, game.board, deal.start, deal.games), []
    starts = deal.starts_of(game.board, deal.start, deal.games)
    for seated in (agents, agents[::-1]):
        outcomes, failure = play_games(
            game, seated, seeds, deal.opening_plies, False, deal.move_cap, starts
        )
        if failure:
            raise failure
        played.append(outcomes)
    return played[0], played[1]


def mean_lead(there: Outcomes, back: Outcomes) -> float:
    """Of the first agent of `play_both_seats`, in points a game."""
    return float(np.mean(there.diffs / SCORE_SCALE) - np.mean(back.diffs / SCORE_SCALE)) / 2


def _padded(lines: list[list[int]]) -> np.ndarray:
    lengths = np.array(list(map(len, lines)), np.int64)
    moves = np.full((len(lines), lengths.max(initial=0)), -1, np.int64)
    moves[np.arange(moves.shape[1]) < lengths[:, None]] = np.fromiter(chain(*lines), np.int64)
    return moves


def _digests(moves: np.ndarray, diffs: np.ndarray) -> np.ndarray:
    """A random linear hash, modulo 2^64, in which the padding of -1 counts for nothing."""
    factors = draws(0, np.arange(moves.shape[1] + 1)) | 1
    return (moves.astype(np.int64) + 1) @ factors[1:] + diffs * factors[0]
