"""How the greedy bot plays: by the result of each move, and then by the score straight after it."""

from collections.abc import Sequence

from ...envs.core import DRAWN, Game, State, draw, random_action
from ..core import Agent, Turns


class GreedyAgent(Agent):
    """An agent that tries each move in a fair copy, and draws one of the best at random."""

    trusted = in_step = True

    def __init__(self, game: Game) -> None:
        """Prepare to play `game`."""
        self._batch = game.batch()

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """Return the action in one game, as `choose_actions` would give it."""
        return self.choose_actions(Turns.single(self._batch, state, seed, len(moves)))[0]

    def choose_actions(self, turns: Turns) -> list[int]:
        """Return the action in each game."""
        return [
            random_action(_best_moves(turns, row, actions), turns.seeds[row], turns.ply)
            for row, actions in enumerate(turns.with_own_lists().legal)
        ]


def _best_moves(turns: Turns, row: int, legal: Sequence[int]) -> Sequence[int]:
    """Return those of the `legal` moves that do best at once, in the game at index `row`."""
    batch, seat, count = turns.batch, turns.seat, len(legal)
    if count == 1:
        return legal
    copy_seed = draw(draw(turns.seeds[row], turns.ply), 0)
    afters = batch.copy([turns.positions[row]] * count, [copy_seed] * count)
    batch.play(afters, legal)
    merits = []
    movers, leads = batch.movers(afters), batch.leads(afters, seat)
    for after, mover, lead in zip(afters, movers, leads, strict=True):
        is_over = mover is None
        outcome = batch.seating.outcome(batch.winners([after])[0], seat) if is_over else DRAWN
        merits.append((outcome, lead))
    best = max(merits)
    return [action for action, merit in zip(legal, merits, strict=True) if merit == best]
