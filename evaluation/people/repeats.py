"""Finding games that a log lists twice, as when an upload is retried or two exports are joined.

Two real games can have the same person, opponent and result, and even the same moves. So rows that
are alike are one game only if a time or an id shows that they are.
"""

import unicodedata
from array import array
from collections.abc import Mapping
from typing import Any

import numpy as np

from .cells import BadRow, times_of

GAME_IDS = ("gameid", "matchid", "eventid", "uuid")
"""Headings that can only mean a game's own id. A plain `id` may be a person's or a session's."""
_COMPARED = (
    *("person", "opponent", "build", "board", "seat", "result", "seed", "moves"),
    *("undos", "hints", "date", "time", "game", "id", *GAME_IDS),
)
_EARLIEST_TIMESTAMP = 1e8
"""In seconds since 1970. A smaller number in the place of a time counts days or rounds."""
_MINUTE, _DAY = 60, 86_400


class Repeats:
    """Finds repeated rows in a stream. It keeps only hashes, of the rows with a time or an id."""

    def __init__(self) -> None:
        self._numbers = array("q")
        """For each row: its number, and hashes of its content, its person and any plain `id`."""

    def offer(self, row: int, record: Mapping[str, Any]) -> None:
        """Remember row number `row`, if its time or its id could show that it is a repeat.

        `record` has its cells by column name.
        """
        cell = record.get
        try:
            seconds = max(times_of(cell("date"), cell("time")), key=lambda each: each > 0)
        except BadRow:
            return
        is_timestamp, has_id = seconds > _EARLIEST_TIMESTAMP, cell("id") not in (None, "")
        is_sure = (
            (is_timestamp and seconds % _MINUTE > 0)  # Nobody ends two games in one second.
            or (is_timestamp and seconds % _DAY > 0 and has_id)
            or any(cell(name) not in (None, "") for name in GAME_IDS)
        )
        if is_sure or has_id:
            content = hash(_normalised(repr([*map(cell, _COMPARED)])))
            person, own_id = hash(str(cell("person"))), hash(str(cell("id")))
            self._numbers.extend((row, content, person, 0 if is_sure else own_id))

    def rows(self) -> np.ndarray:
        """Return the numbers of the rows that repeat an earlier one."""
        rows, contents, people, plain_ids = np.frombuffer(self._numbers, np.int64).reshape(-1, 4).T
        is_repeat = np.ones(len(rows), bool)
        is_repeat[np.unique(contents, return_index=True)[1]] = False
        unsure = plain_ids != 0
        if not _are_game_ids(plain_ids[unsure], people[unsure], contents[unsure]):
            is_repeat &= ~unsure
        return rows[is_repeat]


def _normalised(cells: str) -> str:
    """Return a row's text without its case, quotes and spaces, in which two exports may differ."""
    text = unicodedata.normalize("NFKC", cells).casefold()
    return text.replace(" ", "").replace("'", "")


def _are_game_ids(ids: np.ndarray, people: np.ndarray, contents: np.ndarray) -> bool:
    """Return whether a plain `id` column identifies games, and not people or sessions.

    The arrays hold hashes of each row's id, person and whole content. It does if some person has
    several ids, and no person has the same id on two different games.
    """
    persons_ids = len(np.unique(np.column_stack([people, ids]), axis=0))
    return len(np.unique(people)) < persons_ids == len(np.unique(contents))
