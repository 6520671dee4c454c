"""`replay` of a batch, which plays one of its games again for a person to read."""

from pathlib import Path

from ...envs.core import CHANCE, InputError
from ..ladders import command_line
from ..play import transcript
from .setup import game_moves, restore_setup


def replay_batch(folder: Path, number: int, full: bool = False) -> str:
    """Play game `number` (from 0) of the batch saved in `folder` again, and return its transcript.

    Hidden information is shown. A game that describes its moves' effects in words shows only its
    last position, unless `full` asks for the position after every move.
    """
    setup = restore_setup(folder)
    if not 0 <= number < setup.deal.games:
        raise InputError(
            f"--number must be from 0 to {setup.deal.games - 1} in {folder}, not {number}"
        )
    seed, moves = setup.seeds(number)[CHANCE], game_moves(setup, number)
    explain_command = command_line("explain", batch=folder, number=number, ply="N")
    return (
        f"Game {number} of {setup.game.name}, dealt by seed {seed}.\n"
        f"For the scores after move N: {explain_command}\n\n"
        + transcript(setup.game, seed, moves, setup.names, setup.deal.opening_plies, full=full)
    )
