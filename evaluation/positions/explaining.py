"""`explain`, which finds the position that a user means and has a table explain its move there.

A *table* is a player that scores each action by a weighted sum of its features.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ...agents.simple.human import seat_text
from ...agents.tables import require_table
from ...agents.tables.explain import Explanation, explain, explanation_text
from ...envs.core import CHANCE, MAX_GAMES, InputError, State, play_typed, seat_seed
from ..balance.setup import Setup, game_moves


@dataclass(frozen=True)
class ExplainedPosition:
    """A position, the seat that is to move, and how that seat's table scores each action."""

    state: State
    seat: int
    heading: str
    explanation: Explanation

    def text(self) -> str:
        """Return the terminal's text: the heading, the mover's view of the game, and the scores."""
        parts = self.heading, seat_text(self.state, self.seat), explanation_text(self.explanation)
        return "\n\n".join(filter(None, parts))


def explain_position(
    setup: Setup, number: int, moves: Sequence[str], ply: int | None
) -> ExplainedPosition:
    """Return a position of game `number` of `setup`, with the mover's scores for its actions.

    The position is the one after the `moves` that the user typed, or else after the first `ply`
    moves that the players make. By default it is the game's start position. Raise `InputError` if
    the player to move is not a table.
    """
    if not 0 <= number < MAX_GAMES:
        raise InputError(f"--number must be from 0 to {MAX_GAMES - 1:,}, not {number}")
    if moves and ply is not None:
        raise InputError("give --moves or --ply, not both")

    # Reach the position.
    seeds, start = setup.deal.seeds_and_start(setup.game.board, number)
    state = setup.game.new_state(seeds[CHANCE])
    if start.moves and ply is None and not moves:
        ply = len(start.moves)
    if ply:
        all_moves = game_moves(setup, number)
        if not 0 <= ply < len(all_moves):
            raise InputError(
                f"--ply must be from 0 to {len(all_moves) - 1} in game {number}, not {ply}"
            )
        for action in all_moves[:ply]:
            state.play(action)
    play_typed(state, moves)
    seat, plies_played = state.to_move(), ply or len(moves)
    if seat is None:
        raise InputError("--moves: the game is over after these moves; leave out the last")

    # Explain it, with a warning if the table did not choose this move in the run.
    player = setup.players[seat].on_board(setup.game).in_seat(seat)
    table = require_table(player, setup.names[seat])
    heading = f"Game {number}, ply {plies_played}: {setup.names[seat]} moves as player {seat + 1}."
    if ply is not None and ply < len(start.moves):
        heading += " In the run this ply leads to the start position."
    elif ply is not None and ply < len(start.moves) + setup.deal.opening_plies:
        heading += " In the run this ply is a random opening move."
    explanation = explain(table, setup.game, state, plies_played, seat_seed(seeds, seat))
    return ExplainedPosition(state, seat, heading, explanation)
