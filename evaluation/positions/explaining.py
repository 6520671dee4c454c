"""Finding a position to explain: a game of a batch, some moves, or so many plies in."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...agents.simple.human import seat_text
from ...agents.tables import require_table
from ...agents.tables.explain import Explanation, explain, explanation_text
from ...envs.core import CHANCE, MAX_GAMES, InputError, State, play_typed
from ..balance.setup import Setup, game_moves


@dataclass(frozen=True)
class Explained:
    state: State
    seat: int
    heading: str
    explanation: Explanation

    def text(self) -> str:
        parts = self.heading, seat_text(self.state, self.seat), explanation_text(self.explanation)
        return "\n\n".join(filter(None, parts))


def explain_position(setup: Setup, number: int, moves: Sequence[str], ply: int | None) -> Explained:
    """Game `number`, after the typed `moves`, or else after the players' first `ply` moves."""
    if not 0 <= number < MAX_GAMES:
        raise InputError(f"--number must be from 0 to {MAX_GAMES - 1:,}, not {number}")
    if moves and ply is not None:
        raise InputError("give --moves or --ply, not both")
    seeds, start = setup.deal.dealt(setup.game.board, number)
    state = setup.game.new_state(seeds[CHANCE])
    if start.moves and ply is None and not moves:
        ply = len(start.moves)
    if ply:
        line = game_moves(setup, number)
        if not 0 <= ply < len(line):
            raise InputError(f"--ply must be from 0 to {len(line) - 1} in game {number}, not {ply}")
        for action in line[:ply]:
            state.play(action)
    play_typed(state, moves)
    seat, played = state.to_move(), ply or len(moves)
    if seat is None:
        raise InputError("--moves: the game is over after these moves; leave out the last")
    table = require_table(setup.players[seat], setup.names[seat])
    heading = f"Game {number}, ply {played}: {setup.names[seat]} moves as player {seat + 1}."
    if ply is not None and ply < len(start.moves):
        heading += " In the run this ply leads to the start position."
    elif ply is not None and ply < len(start.moves) + setup.deal.opening_plies:
        heading += " In the run this ply is a random opening move."
    return Explained(state, seat, heading, explain(table, setup.game, state, played, seeds[seat]))
