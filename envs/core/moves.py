"""Moves as people type them."""

from collections.abc import Sequence

from .errors import InputError, unknown
from .game import State


def actions_typed(state: State, typed: str) -> list[int]:
    """The legal actions that `typed` can mean: by name, by number, or by words of a name."""
    words = typed.casefold().split()
    names = {a: state.action_name(a).casefold().split() for a in state.legal_actions()}
    exact = [a for a in names if names[a] == words] or [a for a in names if [str(a)] == words]
    return exact[:1] or [action for action, name in names.items() if set(words) <= set(name)]


def play_typed(state: State, moves: Sequence[str]) -> None:
    for number, typed in enumerate(moves, 1):
        place = f"--moves: move {number} ({typed})"
        if state.to_move() is None:
            raise InputError(f"{place} comes after the end of the game: remove it")
        found = actions_typed(state, typed)
        if len(found) != 1:
            names = map(state.action_name, state.legal_actions())
            raise InputError(f"{place} is not legal there: {unknown('move', typed, names)}")
        state.play(found[0])
