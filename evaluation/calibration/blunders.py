"""A tier's worst moves, so that a designer can see whether its mistakes look human."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from ...agents.core import Agent, Player, agents_of
from ...envs.core import Game, State, derive, draw, game_seeds
from ..ladders import Blunder
from ..play import Deal, play_game

_GAMES, _SUSPECTS, _FINALISTS, _SHOWN, _PLAYOUTS = 3, 40, 4, 2, 6
_LONGEST = 1000
"""Plies. Two tiers may never finish a game."""


@dataclass(frozen=True)
class _Suspect:
    state: State
    moves: list[int]
    played: int
    better: int


def worst_blunders(
    game: Game, tier: Player, judge: Player, finisher: Player, deal: Deal
) -> list[Blunder]:
    """Moves in a few games where `judge` would have played otherwise, at the greatest cost.

    The cost is the difference in the final score (or share of the win) when `finisher` plays both
    sides on from either move. The worst are measured again on new seeds, since some were luck.
    """
    if game.copy_fault and not game.source_digest:  # A library's state may not copy at all.
        return []
    seed = derive(deal.seed, "blunders")
    with agents_of((tier, judge, finisher), game) as (mover, critic, closer):
        suspects: list[_Suspect] = []
        for row in game_seeds(seed, game.board, 0, _GAMES).tolist():
            suspects += _suspects(game, mover, critic, row, deal)
        suspects.sort(key=lambda suspect: draw(seed, len(suspect.moves) + 1000 * suspect.played))

        def cost(suspect: _Suspect, playouts: Sequence[int]) -> float:
            return fmean(
                _outcome(game, suspect, suspect.better, closer, draw(seed, number))
                - _outcome(game, suspect, suspect.played, closer, draw(seed, number))
                for number in playouts
            )

        finalists = sorted(suspects[:_SUSPECTS], key=lambda suspect: -cost(suspect, [0]))[
            :_FINALISTS
        ]
        costs = [(cost(suspect, range(1, 1 + _PLAYOUTS)), suspect) for suspect in finalists]
    return [
        Blunder(
            cost=round(lost, 2),
            seat=suspect.state.to_move() or 0,
            played=suspect.state.action_name(suspect.played),
            better=suspect.state.action_name(suspect.better),
            position=suspect.state.render(suspect.state.to_move()),
        )
        for lost, suspect in sorted(costs, key=lambda pair: -pair[0])[:_SHOWN]
        if lost > 0
    ]


def _suspects(
    game: Game, mover: Agent, critic: Agent, seeds: list[int], deal: Deal
) -> list[_Suspect]:
    found, moves = [], []

    def watch(state: State, ply: int, action: int) -> None:
        if ply >= deal.opening_plies:
            better = critic.choose_action(state, seeds[0], moves)
            if better != action:
                found.append(
                    _Suspect(state.search_copy(draw(seeds[0], ply)), [*moves], action, better)
                )
        moves.append(action)

    play_game(game, [mover, mover], seeds, deal.opening_plies, watch, min(deal.move_cap, _LONGEST))
    return found


def _outcome(game: Game, suspect: _Suspect, action: int, closer: Agent, seed: int) -> float:
    state, moves = suspect.state.search_copy(seed), [*suspect.moves, action]
    seat = state.to_move() or 0
    state.play(action)
    while state.to_move() is not None:
        if len(moves) >= 2 * _LONGEST:
            return 0 if game.has_score else 0.5
        moves.append(closer.choose_action(state, seed, moves))
        state.play(moves[-1])
    if game.has_score:
        return state.scores()[seat] - state.scores()[1 - seat]
    return 0.5 if state.winner() is None else float(state.winner() == seat)
