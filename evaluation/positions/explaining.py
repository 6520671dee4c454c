"""Finding a position to explain: a game of a batch, some moves, or so many plies in."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass

from ...agents.shipped import require_table
from ...agents.tables.explain import Explanation, explain
from ...envs.core.errors import InputError, unknown
from ...envs.core.game import State
from ...envs.core.limits import MAX_GAMES
from ...envs.core.seeding import CHANCE
from ..balance.setup import Setup
from ..play.playing import play_game


@dataclass(frozen=True)
class Explained:
    state: State
    seat: int
    heading: str
    explanation: Explanation


def game_moves(setup: Setup, number: int) -> list[int]:
    """The moves of game `number` of the batch."""
    with ExitStack() as stack:
        agents = [stack.enter_context(closing(p.agent(setup.game))) for p in setup.players]
        return play_game(setup.game, agents, setup.seeds(number), setup.deal.opening_plies)[1]


def explain_position(setup: Setup, number: int, moves: Sequence[str], ply: int | None) -> Explained:
    """Game `number`, after the typed `moves`, or else after the players' first `ply` moves."""
    if not 0 <= number < MAX_GAMES:
        raise InputError(f"--number must be from 0 to {MAX_GAMES - 1:,}, not {number}")
    if moves and ply is not None:
        raise InputError("give --moves or --ply, not both")
    seeds = setup.seeds(number)
    state = setup.game.new_state(seeds[CHANCE])
    if ply:
        line = game_moves(setup, number)
        if not 0 <= ply < len(line):
            raise InputError(f"--ply must be from 0 to {len(line) - 1} in game {number}, not {ply}")
        for action in line[:ply]:
            state.play(action)
    for place, typed in enumerate(moves, 1):
        state.play(_action(state, typed, f"--moves: move {place}"))
    seat, played = state.to_move(), ply or len(moves)
    if seat is None:
        raise InputError("--moves: the game is over after these moves; leave out the last")
    table = require_table(setup.players[seat], setup.names[seat])
    heading = f"Game {number}, ply {played}: {setup.names[seat]} moves as player {seat + 1}."
    if ply is not None and ply < setup.deal.opening_plies:
        heading += " In the batch this ply is a random opening move."
    return Explained(state, seat, heading, explain(table, setup.game, state, played, seeds[seat]))


def _action(state: State, typed: str, place: str) -> int:
    """By name, or else by number."""
    if state.to_move() is None:
        raise InputError(f"{place}: the game is already over; leave out the rest")
    names = {action: state.action_name(action) for action in state.legal_actions()}
    for spelling in (lambda action: names[action].casefold(), str):
        for action in names:
            if spelling(action) == typed.casefold():
                return action
    raise InputError(f"{place}: {unknown('or illegal action', typed, names.values())}")
