"""Reads moves as people type them: by name, by number, or by some words of a name."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .errors import InputError, unknown
from .state import State

_BETWEEN_MOVES = re.compile(r"(?:[ ,]|\d+\.(?!\d))*")
"""This matches what may stand between moves, including the numbering of "1. d4 e5 2. c3"."""
_NUMBER = re.compile(r"-?\d+")
_QUOTED_CHARACTERS, _MOST_SUGGESTED = 80, 4


class _Match(NamedTuple):
    """A move that was found at the start of some text."""

    action: int
    length: int
    """The move takes up this many characters."""


def actions_typed(state: State, typed: str) -> list[int]:
    """Return the legal actions that `typed` can mean: by name, by number, or by words of a name."""
    words = typed.casefold().split()
    names = {a: state.action_name(a).casefold().split() for a in state.legal_actions()}
    exact = [a for a in names if names[a] == words] or [a for a in names if [str(a)] == words]
    return exact[:1] or [action for action, name in names.items() if set(words) <= set(name)]


def play_typed(state: State, moves: Sequence[str]) -> None:
    """Play `moves`, as typed after `--moves`, on `state`, or raise `InputError` at a bad one."""
    for number, typed in enumerate(moves, 1):
        place = f"--moves: move {number} ({typed})"
        if state.to_move() is None:
            raise InputError(f"{place} comes after the end of the game: remove it")
        found = actions_typed(state, typed)
        if len(found) != 1:
            names = map(state.action_name, state.legal_actions())
            raise InputError(f"{place} is not legal there: {unknown('move', typed, names)}")
        state.play(found[0])


def has_moves(line: str) -> bool:
    """Return whether a line holds anything besides separators, quotes and brackets."""
    return bool(_normalized(line).strip(" ,"))


def play_line(state: State, line: str) -> list[int]:
    """Play a typed line of moves on `state`, and return their actions.

    Whole names and numbers need no commas between them. A bad move raises `InputError`.
    """
    rest, actions = _normalized(line).lstrip(" ,"), []
    while rest:
        names = {}
        if state.to_move() is not None:
            names = {action: state.action_name(action) for action in state.legal_actions()}
        # A name may itself begin as numbering does, so that is dropped only if nothing fits.
        found = _match_first_move(state, names, rest)
        if not found and (rest := _BETWEEN_MOVES.sub("", rest, count=1)):
            found = _match_first_move(state, names, rest)
            if not found:
                raise _bad_move_error(state, names, rest, len(actions) + 1)
        if found:
            state.play(found.action)
            actions.append(int(found.action))
            rest = rest[found.length :].lstrip(" ,")
    return actions


def _normalized(text: str) -> str:
    """Return text in lower case, with no quotes or brackets, and with commas for ";" and tabs."""
    spaced = re.sub(r'["“”\[\]]', " ", re.sub(r"[;\t]", ",", text.casefold()))
    return " ".join(spaced.split()).replace(" ,", ",").replace(", ", ",")


def _match_first_move(state: State, names: dict[int, str], text: str) -> _Match | None:
    """Return the one legal move with which `text` begins, or None if none or several fit.

    `names` holds the name of every legal action.
    """
    # Prefer the longest whole name.
    action_by_name = {_normalized(name): action for action, name in reversed(names.items())}
    whole_names = [
        name
        for name in action_by_name
        if name and text.startswith(name) and text[len(name) : len(name) + 1] in " ,"
    ]
    if whole_names:
        longest = max(whole_names, key=len)
        return _Match(action_by_name[longest], len(longest))

    # Otherwise take an action's number, or all the words up to the next comma.
    typed = text.partition(",")[0]
    words = typed.split()
    if all(map(_NUMBER.fullmatch, words)):
        # Where moves are named 1 to 7 and numbered 0 to 6, a full column 3 must not play 4.
        if any(_NUMBER.fullmatch(name) and name != str(a) for name, a in action_by_name.items()):
            return None
        typed = words[0]
    elif words[0] in map(str, names) and len(actions_typed(state, typed)) != 1:
        typed = words[0]
    found = actions_typed(state, typed) if names else []
    return _Match(found[0], len(typed)) if len(found) == 1 else None


def _bad_move_error(state: State, names: dict[int, str], text: str, number: int) -> InputError:
    """Return the error for a typed move that is illegal, ambiguous or after the game's end.

    `text` is the rest of the line from that move on, and `number` counts the move from 1. `names`
    holds the name of every legal action, and is empty if the game is over.
    """
    field = text.partition(",")[0]
    names_have_spaces = any(" " in name for name in names.values())
    typed = (field if names_have_spaces else field.split()[0])[:_QUOTED_CHARACTERS]
    place = f"move {number} ({typed})"
    if not names:
        return InputError(f"{place} comes after the end of the game: remove it")
    if len(candidates := actions_typed(state, typed)) > 1:
        choices = " or ".join(names[action] for action in candidates[:_MOST_SUGGESTED])
        return InputError(f"{place} could be {choices}: say which")
    return InputError(f"{place} is not legal there: {unknown('move', typed, names.values())}")
