"""The data files that a host says its rules have opened."""

from pydantic import BaseModel

from ..user.data_files import Reads, watch
from .rules import COMMAND, Rules


class Opened(BaseModel):
    """A reply's "opened". The paths start from the rules' folder."""

    read: list[str] = []
    written: list[str] = []


def reads_of(rules: Rules) -> Reads:
    folder = rules.home if rules.kind == COMMAND else (rules.home / rules.words[0]).parent
    return watch(rules.digest, folder.resolve())


def note_opened(rules: Rules, opened: Opened) -> None:
    reads = reads_of(rules)
    for name in opened.written:
        reads.pass_over(reads.home / name)
    for name in opened.read:
        reads.note_read(reads.home / name)
