"""Declarations, by which an author states what no experiment can find.

For example, nothing in the data tells a face-down deck from an open map, so the author lists the
map under `in_plain_view`.

A part is one value in a state's stored data, such as `hands[1]`. The declaration `in_plain_view`
lists fields that all seats can see, and `luck_in_plain_view` says so of all that luck lays out.
"""

from typing import get_args

from ..core import InputError, unknown
from .parts import StoredPart
from .sample import GameSample
from .stored_data.tree import field_name, is_within, walk
from .wording import PartsKey


def is_declared_in_view(part: StoredPart, needs_naming: bool = False) -> bool:
    """Return whether the author has said that all seats can see the part.

    With `needs_naming`, only `in_plain_view` counts, and `luck_in_plain_view` does not. Callers set
    it for a random generator, or for something that only some seats are shown.
    """
    covers_all_luck = "luck_in_plain_view" in part.sample.game.declared
    return is_declared(part, "in_plain_view") or (covers_all_luck and not needs_naming)


def is_declared(part: StoredPart, key: PartsKey) -> bool:
    """Return whether the declaration `key` names the part, or a part that holds it."""
    return any(is_within(part.path, name) for name in part.sample.game.declared.get(key, ()))


def outermost_fields(parts: list[StoredPart]) -> list[str]:
    """Return the fewest field names with which a declaration would cover all of these parts."""
    names = {part.field for part in parts}
    return sorted(name for name in names if not any(name.startswith(f"{n}.") for n in names))


def how_to_declare(
    in_doubt: list[StoredPart], parts: list[StoredPart], needs_naming: bool = False
) -> str:
    """Return advice with the line of code that declares the parts `in_doubt` to be in plain view.

    `luck_in_plain_view` is offered too, unless `needs_naming` is set, the game has secrets, or it
    would cover another of the game's `parts`.
    """
    game = in_doubt[0].sample.game
    outermost = outermost_fields(in_doubt)
    names = sorted({*game.declared.get("in_plain_view", ()), *outermost})
    by_name = game.wording.declare("in_plain_view", names)
    covers_more = any(
        part.is_dealt
        and not part.is_random_source
        and not any(is_within(part.path, n) for n in outermost)
        for part in parts
    )
    if needs_naming or covers_more or game.hidden_information:
        return by_name
    return f"{by_name} (or, since it has no other luck in store, {game.wording.all_luck_in_view})"


def check_declared_names(sample: GameSample) -> None:
    """Raise `InputError` if a declaration names a field that the state does not have."""
    declared = sample.game.declared
    if not (named := [(key, name) for key in get_args(PartsKey) for name in declared.get(key, ())]):
        return
    paths = {path for position in sample.positions for path, _ in walk(position.data)}
    for key, name in named:
        if not any(is_within(path, name) for path in paths):
            fields = sorted(set(map(field_name, paths)) - {""})
            problem = unknown("part of the state", name, fields)
            raise InputError(f"{sample.game.name}: {sample.game.wording.spelling(key)}: {problem}")
