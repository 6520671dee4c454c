"""The labels of a drawn board, and the names of moves that go with them.

A game's `grid` has no labels, and its moves may be named in any way. So both are worked out from
where the moves of its games put their pieces. A *place* is the square or the column that a move
stands for. Squares are numbered from 0 at the top left, row after row.
"""

import itertools
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Literal, NamedTuple

_WORD = re.compile(r"[A-Za-z]+\d*|\d+")
_SQUARE_NAME = re.compile(r"([A-Za-z]+)(\d+)")


class Landing(NamedTuple):
    """A move that was played, and the one empty square that it filled with the mover's piece."""

    action: int
    name: str
    square: int


@dataclass(frozen=True)
class Places:
    """How one board is labelled, and where its moves are. By default it has no labels."""

    across: Sequence[str] = ()
    """These label the columns, from the left."""
    down: Sequence[str] = ()
    """These label the rows, from the top. There are none if the moves are columns."""
    moves_are: Literal["squares", "columns"] | None = None
    """This is None unless each action has a place of its own."""
    known: Mapping[int, int] = field(default_factory=dict)
    """Actions have their places here, as far as those are known."""

    def square(self, action: int) -> int | None:
        """Return the square that `action` stands for, or None if it stands for none."""
        return self.known.get(action) if self.moves_are == "squares" else None

    def move_name(self, action: int, name: str) -> str:
        """Return what to call an action, to which the game gives `name`, beside this board.

        The game's name is always kept, since commands such as `replay` use it.
        """
        if (place := self.known.get(action)) is None:
            return name
        if self.moves_are == "columns":
            label = self.across[place]
            if name == label:
                return f"column {label}"
            if label in _WORD.findall(name):
                return name
            return f"column {label} ({name})"
        row, column = divmod(place, len(self.across))
        label = self.across[column] + self.down[row]
        if label in name:
            return name
        if name.startswith("("):
            return f"{label} {name}"
        return f"{label} (move {name})" if name.isdecimal() else f"{label} ({name})"


def find_places(rows: int, columns: int, landings: Collection[Landing]) -> Places:
    """Return the labels and places of a board of this size, from the `landings` of its games.

    Labels follow the moves' names where those hold any. Otherwise, if each move has a place, the
    columns are lettered and the rows numbered. If not, there are none, as any would mislead.
    """
    if not landings:
        return Places()
    letters = [_letters(columns), _letters(columns, without="i")]  # Go leaves i out.
    letters += [[label.upper() for label in labels] for labels in letters]

    # Moves may be columns, in which a piece falls.
    if known := _own_places({(each.action, each.square % columns) for each in landings}, columns):
        for across in (*letters, _numbers(0, columns), _numbers(1, columns)):
            if all(across[each.square % columns] in _WORD.findall(each.name) for each in landings):
                return Places(across, (), "columns", known)
        if len({each.square for each in landings}) > len(known):
            return Places(letters[0], (), "columns", known)

    # Otherwise they may be squares, or have the names of squares in them, as "a2-a4" has.
    known = _own_places({(each.action, each.square) for each in landings}, rows * columns)
    moves_are = "squares" if known else None
    numberings = [_numbers(first, rows)[::way] for first in (1, 0) for way in (1, -1)]
    named = [(set(_SQUARE_NAME.findall(each.name)), each.square) for each in landings]
    for across, down in itertools.product(letters, numberings):
        if all((across[at % columns], down[at // columns]) in parts for parts, at in named):
            return Places(across, down, moves_are, known)
    return Places(letters[0], numberings[0], "squares", known) if known else Places()


def _own_places(seen: set[tuple[int, int]], count: int) -> dict[int, int]:
    """Return each action's place, if the (action, place) pairs `seen` are one to one, or none.

    If the actions are numbered in the order of their places, all `count` places are filled in.
    """
    places = dict(seen)
    if not len(seen) == len(places) == len(set(places.values())):
        return {}
    offsets = {action - place for action, place in seen}
    return dict(enumerate(range(count), offsets.pop())) if len(offsets) == 1 else places


def _letters(count: int, without: str = "") -> list[str]:
    """Return `count` labels that run from a to z and go on with aa, less any that is `without`."""
    spellings = (itertools.product(ascii_lowercase, repeat=length) for length in itertools.count(1))
    labels = map("".join, itertools.chain.from_iterable(spellings))
    return list(itertools.islice((label for label in labels if label != without), count))


def _numbers(first: int, count: int) -> list[str]:
    """Return `count` labels that count up from `first`."""
    return [str(number) for number in range(first, first + count)]
