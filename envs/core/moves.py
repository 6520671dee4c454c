"""Moves as people type them."""

import re
from collections.abc import Sequence

from .errors import InputError, unknown
from .game import State

_GAP = re.compile(r"(?:[ ,]|\d+\.(?!\d))*")
"""What may stand between moves, with the numbering of "1. d4 e5 2. c3"."""
_NUMBER = re.compile(r"-?\d+")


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


def has_moves(line: str) -> bool:
    return bool(_plain(line).strip(" ,"))


def play_line(state: State, line: str) -> list[int]:
    """Play a line of moves, and return them. Whole names and numbers need no commas between."""
    rest, actions = _plain(line).lstrip(" ,"), []
    while rest:
        names = {}
        if state.to_move() is not None:
            names = {action: state.action_name(action) for action in state.legal_actions()}
        # A name may itself begin as numbering does, so that is dropped only if nothing fits.
        found = _first_move(state, names, rest)
        if not found and (rest := _GAP.sub("", rest, count=1)):
            found = _first_move(state, names, rest)
            if not found:
                raise _no_move(state, names, rest, len(actions) + 1)
        if found:
            state.play(found[0])
            actions.append(int(found[0]))
            rest = rest[found[1] :].lstrip(" ,")
    return actions


def _plain(text: str) -> str:
    """Without the quotes and brackets of a spreadsheet or a pasted list, and with one separator."""
    spaced = re.sub(r'["“”\[\]]', " ", re.sub(r"[;\t]", ",", text.casefold()))
    return " ".join(spaced.split()).replace(" ,", ",").replace(", ", ",")


def _first_move(state: State, names: dict[int, str], text: str) -> tuple[int, int] | None:
    """The move with which `text` begins, and how many characters it takes."""
    spelt = {_plain(name): action for action, name in reversed(names.items())}
    whole = [n for n in spelt if n and text.startswith(n) and text[len(n) : len(n) + 1] in " ,"]
    if whole:
        return spelt[name := max(whole, key=len)], len(name)
    field = text.partition(",")[0]
    if all(map(_NUMBER.fullmatch, words := field.split())):
        # Where moves are named 1 to 7 and numbered 0 to 6, a full column 3 must not play 4.
        if any(_NUMBER.fullmatch(name) and name != str(a) for name, a in spelt.items()):
            return None
        field = words[0]
    elif numbered := [action for action in names if str(action) == words[0]]:
        is_name = len(actions_typed(state, field)) == 1
        field = field if is_name else str(numbered[0])
    found = actions_typed(state, field) if names else []
    return (found[0], len(field)) if len(found) == 1 else None


def _no_move(state: State, names: dict[int, str], text: str, number: int) -> InputError:
    field = text.partition(",")[0]
    typed = (field if any(" " in name for name in names.values()) else field.split()[0])[:80]
    place = f"move {number} ({typed})"
    if not names:
        return InputError(f"{place} comes after the end of the game: remove it")
    if len(meant := actions_typed(state, typed)) > 1:
        return InputError(f"{place} could be {' or '.join(names[a] for a in meant[:4])}: say which")
    return InputError(f"{place} is not legal there: {unknown('move', typed, names.values())}")
