"""Finding a tier's worst moves, so that a designer can see whether its mistakes look human.

A *tier* is the player of one difficulty level. The *judge* is a strong player, whose moves count as
the right ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from ....agents.core import Agent, Player, agents_of
from ....envs.core import Game, State, derive, draw, game_seeds
from ...ladders import Blunder
from ...play import Deal, play_game

_GAMES = 3
"""How many of the tier's games against itself are watched."""
_SUSPECTS, _FINALISTS, _SHOWN = 40, 4, 2
"""How many moves are costed roughly, how many of those with care, and how many are reported."""
_PLAYOUTS = 6
"""How many pairs of games are played out to cost a finalist."""
_MOST_PLIES = 1000
"""Two tiers may never finish a game, so a watched one stops here, and a playout at twice this."""


@dataclass(frozen=True)
class _Suspect:
    """A position in which the tier and the judge chose different moves."""

    state: State
    history: list[int]
    """The moves that led to the position."""
    played: int
    better: int


def worst_blunders(
    game: Game, tier: Player, judge: Player, finisher: Player, deal: Deal
) -> list[Blunder]:
    """Return the tier's costliest moves in a few games, of those that `judge` would not have made.

    A move's cost is how much worse the mover's result is than after the judge's move, when
    `finisher` plays every seat to the end. It is in points of lead, or in wins if the game has no
    score. `deal` gives the seed, the number of random opening moves and the move cap.
    """
    if game.copy_fault and not game.source_digest:  # A library's state may not copy at all.
        return []
    seed = derive(deal.seed, "blunders")
    with agents_of((tier, judge, finisher), game) as (tier_agent, judge_agent, finishing_agent):

        def cost(suspect: _Suspect, playouts: Sequence[int]) -> float:
            """Return the move's mean cost over the playouts with these numbers."""
            return fmean(
                _play_out(game, suspect, suspect.better, finishing_agent, draw(seed, number))
                - _play_out(game, suspect, suspect.played, finishing_agent, draw(seed, number))
                for number in playouts
            )

        # Collect the disagreements, and take a seeded sample of them.
        suspects: list[_Suspect] = []
        for seeds in game_seeds(seed, game.board, 0, _GAMES).tolist():
            suspects += _disagreements(game, tier_agent, judge_agent, seeds, deal)
        suspects.sort(key=lambda each: draw(seed, len(each.history) + _MOST_PLIES * each.played))
        del suspects[_SUSPECTS:]

        # Cost each once. Some of the worst were only unlucky, so cost those again on new seeds.
        suspects.sort(key=lambda each: -cost(each, [0]))
        costs = [(cost(each, range(1, 1 + _PLAYOUTS)), each) for each in suspects[:_FINALISTS]]
    costs.sort(key=lambda costed: costed[0], reverse=True)
    return [
        Blunder(
            cost=round(lost, 2),
            seat=suspect.state.to_move() or 0,
            played=suspect.state.action_name(suspect.played),
            better=suspect.state.action_name(suspect.better),
            position=suspect.state.render(suspect.state.to_move()),
        )
        for lost, suspect in costs[:_SHOWN]
        if lost > 0
    ]


def _disagreements(
    game: Game, tier: Agent, judge: Agent, seeds: list[int], deal: Deal
) -> list[_Suspect]:
    """Play the tier against itself once, and return the moves where the judge would differ.

    `seeds` is the game's row of `game_seeds`. The `deal`'s random opening moves are not judged.
    """
    suspects: list[_Suspect] = []
    history: list[int] = []
    game_seed = seeds[0]

    def watch(state: State, ply: int, action: int) -> None:
        """Add the tier's `action` to the history, and to the suspects if the judge differs."""
        if ply >= deal.opening_plies:
            better = judge.choose_action(state, game_seed, history)
            if better != action:
                copy = state.search_copy(draw(game_seed, ply))
                suspects.append(_Suspect(copy, [*history], action, better))
        history.append(action)

    play_game(
        game, [tier] * game.seats, seeds, deal.opening_plies, watch, min(deal.move_cap, _MOST_PLIES)
    )
    return suspects


def _play_out(game: Game, suspect: _Suspect, action: int, finisher: Agent, seed: int) -> float:
    """Play `action` on a copy of the suspect's position, and let `finisher` finish the game.

    Return the mover's final lead in points, or with no score, its part of the pot, which is 1
    for a win. `seed` decides the luck and the finisher's choices.
    """
    state, history = suspect.state.search_copy(seed), [*suspect.history, action]
    seat, seating = state.to_move() or 0, game.seating
    state.play(action)
    while state.to_move() is not None:
        if len(history) >= 2 * _MOST_PLIES:
            return 0 if game.has_score else seating.points(None, seat) / seating.pot
        history.append(finisher.choose_action(state, seed, history))
        state.play(history[-1])
    if game.has_score:
        return seating.lead(state.scores(), seat)
    return seating.points(state.winner(), seat) / seating.pot
