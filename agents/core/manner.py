"""A player's manner: what it notices, and which moves it leaves alone, whatever its scores say.

People seldom overlook a win in one, and never burn their own hero. A player that is weakened by
temperature alone does both. Its manner is what keeps its mistakes like theirs.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from ...envs.core import MAX_NAME, MAX_SEATS
from ...envs.io import Number, StrictModel, WholeNumber, validate

FULL_SIGHT = 1000
"""A player with this sight tries every move, in all but the widest games."""
MANNER_SETTINGS = ("noticing", "sight", "never", "marks")
"""These keys of a [[player]] section set the fields of its `Manner`."""

Move = int | str
"""A move that is never played is known by its action's number, or else by its name."""
MovesBySeat = tuple[tuple[Move, ...], ...]
"""This has the moves of two seats or more. If all are the same, they hold for any further seat."""
SEAT_KEYS = tuple(map(str, range(MAX_SEATS)))
"""Files name the seats by these keys."""


@dataclass(frozen=True)
class Manner:
    """The habits that a player follows on top of its scores. The default is to have none."""

    noticing: float = 0
    """This is the chance, at each move, that the player looks for a win and for a threat."""
    sight: int = FULL_SIGHT
    """A look tries only this many moves of a position, those with the best scores."""
    never: MovesBySeat = ((), ())
    """The player makes these moves only to win, to stop a win, or when it has no other."""
    marks: str = ""
    """The player obeys the marks that the rules give to the tier of this name, if there is one."""

    def __bool__(self) -> bool:
        """Return whether the manner can change any move."""
        return bool(self.noticing or any(self.never) or self.marks)

    def adjusted(self, setting: str, value: Any) -> "Manner":
        """Return a copy with one of `MANNER_SETTINGS` changed, to a value from a ladder file."""
        return replace(self, **{setting: moves_by_seat(value) if setting == "never" else value})

    def keys(self) -> dict[str, Any]:
        """Return the [[player]] keys that give this manner, which are none for the default."""
        keys: dict[str, Any] = {}
        if self.noticing:
            keys["noticing"] = self.noticing
            if self.sight != FULL_SIGHT:
                keys["sight"] = self.sight
        if any(self.never):
            by_seat = dict(zip(SEAT_KEYS, map(list, self.never), strict=False))
            keys["never"] = by_seat["0"] if len({*self.never}) == 1 else by_seat
        if self.marks:
            keys["marks"] = self.marks
        return keys


def moves_by_seat(moves: Sequence[Move] | Mapping[str, Sequence[Move]]) -> MovesBySeat:
    """Return each seat's moves in a fixed order, from one list for all or a list by seat."""
    by_seat = moves if isinstance(moves, Mapping) else {"0": moves, "1": moves}
    last_seat = max([1, *map(int, by_seat)])
    ordered = tuple(
        tuple(sorted({*by_seat.get(seat, ())}, key=lambda move: (isinstance(move, str), move)))
        for seat in SEAT_KEYS[: last_seat + 1]
    )
    return ordered[:2] if len({*ordered}) == 1 else ordered


def moves_of_seat(moves: MovesBySeat, seat: int) -> tuple[Move, ...]:
    """Return one seat's entry in `moves`, which need not list that many seats."""
    if seat < len(moves):
        return moves[seat]
    return moves[0] if len({*moves}) == 1 else ()


def _check_chance(chance: float) -> float:
    """Return the value of `noticing`, or raise `ValueError` unless it is from 0 to 1."""
    if not 0 <= chance <= 1:
        raise ValueError(f"is a chance from 0 to 1, such as 0.8, not {chance:g}")
    return round(float(chance), 6)


def _check_moves(moves: Any) -> Any:
    """Return the value of `never`. Raise `ValueError` unless it lists moves, or does so by seat."""
    if moves is None:
        return None
    is_by_seat = isinstance(moves, dict) and moves.keys() <= {*SEAT_KEYS}
    for listed in moves.values() if is_by_seat else [moves]:
        if not isinstance(listed, list) or not {*map(type, listed)} <= {int, str}:
            raise ValueError(
                'should list moves by number or by name, as in [3, "pass"], or by seat, as in '
                "{ 0 = [3], 1 = [4] }"
            )
    return moves


class MannerKeys(StrictModel):
    """The keys of a [[player]] section that give a manner."""

    noticing: Annotated[Number, AfterValidator(_check_chance)] | None = None
    sight: WholeNumber | None = Field(default=None, ge=1, le=10**6)
    never: Annotated[Any, AfterValidator(_check_moves)] = None
    marks: str | None = Field(default=None, max_length=MAX_NAME)


def read_manner(keys: Mapping[str, Any], source: str) -> Manner:
    """Return the manner whose `Manner.keys` these are. Errors call their file `source`."""
    manner = Manner()
    for setting, value in validate(MannerKeys, keys, source).model_dump(exclude_none=True).items():
        manner = manner.adjusted(setting, value)
    return manner
