"""Playing games between two agents, on the compiled path where there is one."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from ...agents.core import Agent, PlayerFailure, fair_state
from ...agents.tables import Table
from ...envs.core import (
    CHANCE,
    MAX_PLIES,
    OPENING,
    Engine,
    Game,
    InputError,
    Linear,
    State,
    draw,
    draws,
    game_seeds,
)
from ..running import cancelled
from .deal import Deal
from .independence import luck_of
from .outcomes import CAPPED, SCORE_SCALE, Outcomes

MAX_SCORE = 10**9


class Forfeit(PlayerFailure):
    """A player's failure, with the game in which it happened."""

    def __init__(self, reason: str, seat: int, moves: list[int], position: str) -> None:
        super().__init__(reason)
        self.seat, self.moves, self.position = seat, moves, position


def play_game(
    game: Game,
    agents: Sequence[Agent],
    seeds: Sequence[int],
    opening_plies: int,
    watch: Callable[[State, int, int], None] | None = None,
    move_cap: int = MAX_PLIES,
) -> tuple[State, list[int]]:
    """One game on the general path. `seeds` is a row of `game_seeds`, as Python integers.

    `watch(state, ply, action)` sees each move before it is played. The state is unfinished if
    the game reached `move_cap`.
    """
    state, moves = game.new_state(seeds[CHANCE]), []
    keeps_secrets = game.hidden_information or game.has_luck
    for ply in range(move_cap):
        seat = state.to_move()
        if seat is None:
            return state, moves
        if ply < opening_plies:
            legal = state.legal_actions()
            action = legal[draw(seeds[OPENING], ply) % len(legal)]
        else:
            agent, shown = agents[seat], state
            if keeps_secrets and not agent.trusted:
                shown = fair_state(game, state, seeds[seat], ply)
            try:
                action = agent.choose_action(shown, seeds[seat], moves)
            except PlayerFailure as error:
                raise Forfeit(str(error), seat, moves, state.render()) from None
        if watch:
            watch(state, ply, action)
        state.play(action)
        moves.append(int(action))
    return state, moves


def is_compiled(game: Game, agents: Sequence[Agent]) -> bool:
    return game.engine is not None and all(agent.compiled is not None for agent in agents)


def play_games(
    game: Game,
    agents: Sequence[Agent],
    seeds: np.ndarray,
    opening_plies: int,
    forfeits: bool = False,
    move_cap: int = MAX_PLIES,
) -> tuple[Outcomes, InputError | None]:
    """One game per row of `seeds`, up to any failure of the game's or, unless `forfeits`, a
    player's. That failure is returned, so that the games before it can be kept.
    """
    if game.engine and is_compiled(game, agents) and move_cap >= (game.length or 0):
        return _play_compiled(game, game.engine, agents, seeds, opening_plies), None
    rows, lines, failure = [], [], None
    for row in seeds.tolist():
        try:
            state, moves = play_game(game, agents, row, opening_plies, move_cap=move_cap)
            rows.append(_ending(game, state))
        except InputError as error:
            if not (forfeits and isinstance(error, Forfeit)):
                failure = error
                break
            rows.append((2 * error.seat, 0, error.seat))
            moves = error.moves
        lines.append(moves)
    results, diffs, forfeited = np.array(rows, np.int64).reshape(-1, 3).T
    digests = _digests(_padded(lines), diffs)
    if (luck := luck_of(game, seeds[: len(lines), CHANCE])) is not None:
        digests += luck
    return Outcomes(results, diffs, forfeited, digests, lines), failure


def _ending(game: Game, state: State) -> tuple[int, int, int]:
    """One game's place in `Outcomes`: its result, diff and forfeit."""
    if state.to_move() is not None:
        return 1, 0, CAPPED
    winner, (first, second) = state.winner(), state.scores() if game.has_score else (0, 0)
    if not abs(first - second) <= MAX_SCORE:
        raise InputError(
            f"{game.name}: scores must be within ±{MAX_SCORE:,}, not {first}, {second}"
        )
    return 1 if winner is None else 2 - 2 * winner, round((first - second) * SCORE_SCALE), -1


def play_both_seats(game: Game, agents: Sequence[Agent], deal: Deal) -> tuple[Outcomes, Outcomes]:
    """With no arena: the same openings with the first agent moving first, and then second."""
    seeds, played = game_seeds(deal.seed, game.board, deal.start, deal.games), []
    for seated in (agents, agents[::-1]):
        outcomes, failure = play_games(
            game, seated, seeds, deal.opening_plies, False, deal.move_cap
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


def _play_compiled(
    game: Game, engine: Engine, agents: Sequence[Agent], seeds: np.ndarray, opening_plies: int
) -> Outcomes:
    positions = engine.start(len(seeds))
    policies: list[Any] = [agent.compiled for agent in agents]
    if all(isinstance(policy, Linear) for policy in policies):
        moves = engine.play_out(positions, policies[0], policies[1], seeds, opening_plies)
    else:
        uniform = Table().linear(game)
        moves = np.empty((len(seeds), game.length or 0), np.int64)
        for ply in range(moves.shape[1]):
            if cancelled.is_set():
                raise KeyboardInterrupt
            stream = OPENING if ply < opening_plies else ply % 2
            policy = uniform if stream == OPENING else policies[stream]
            own = np.ascontiguousarray(seeds[:, stream])
            if isinstance(policy, Linear):
                moves[:, ply] = engine.choose(positions, policy, own)
            else:
                moves[:, ply] = policy(positions, own, ply)
            engine.play(positions, moves[:, ply])
    scores = engine.scores(positions)
    diffs = (scores[:, 0] - scores[:, 1]) * SCORE_SCALE
    return Outcomes(
        np.sign(diffs) + 1, diffs, np.full(len(seeds), -1), _digests(moves, diffs), moves
    )
