"""Recording the data files that a host says its rules have opened.

A *host* is the process that runs a game's rules. What the rules read is part of the game.
"""

from pydantic import BaseModel

from ..user.data_files import ReadRecord, record_for
from .rules import COMMAND, Rules


class Opened(BaseModel):
    """The "opened" key of a host's reply. The paths start from the rules' folder."""

    read: list[str] = []
    written: list[str] = []


def read_record_of(rules: Rules) -> ReadRecord:
    """Return the record of the data files that these rules have read, and begin one if need be."""
    folder = rules.home if rules.kind == COMMAND else (rules.home / rules.words[0]).parent
    return record_for(rules.digest, folder.resolve())


def note_opened(rules: Rules, opened: Opened) -> None:
    """Add the files that a host has read to its rules' record.

    The files that it has written are marked as output, so that reading them does not count.
    """
    record = read_record_of(rules)
    for name in opened.written:
        record.ignore(record.home / name)
    for name in opened.read:
        record.record_read(record.home / name)
