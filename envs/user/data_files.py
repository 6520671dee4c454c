"""The data files that a game's rules have read, such as a card list, each with a digest.

A sample of games can't show an edit to one rare card, but a digest of its file does. Saved runs
hold these digests, so that their games are never taken for those of other rules.
`opened_files.py` reports what Python rules read, and a host reports what its own rules read.
"""

import hashlib
import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..core import Game, InputError, relative_path

Digests = dict[str, str | None]
"""This gives each file's digest, by its path from the rules' folder.

The digest is None for a file that holds no rules, such as a log that they write.
"""
DataFiles = Mapping[str, Digests]
"""This gives the digests of the files that each game has read, by its `source_digest`."""

_unwatched_open = io.open


@dataclass
class ReadRecord:
    """The data files that one version of some rules has read, here and in our workers."""

    home: Path
    """This is the folder of the rules' main file."""
    code: frozenset[Path] = frozenset()
    """These are the rules' own modules, which their `source_digest` covers."""
    digests: Digests = field(default_factory=dict)
    at_set_up: frozenset[str] | None = None
    """These files were read while the game was first made. It is None until then."""
    _stamps: dict[str, tuple[int, int]] = field(default_factory=dict)
    """A file's time and size when it was last hashed, which spare us from hashing it again."""

    def record_read(self, path: Path) -> None:
        """Record that the rules read a file. Raise `InputError` if it has since been edited."""
        if path in self.code or not path.is_file():
            return
        name, status = relative_path(path, self.home), path.stat()
        stamp = status.st_mtime_ns, status.st_size
        if self._stamps.get(name) != stamp and self.digests.get(name, "") is not None:
            self.merge({name: _file_digest(path)})
            self._stamps[name] = stamp

    def ignore(self, path: Path) -> None:
        """Mark a file as one whose changes are no changes to the rules."""
        self.digests[relative_path(path, self.home)] = None

    def merge(self, digests: Digests) -> None:
        """Add these digests, and raise `InputError` if one contradicts an earlier digest."""
        for name, digest in digests.items():
            known = self.digests.setdefault(name, digest)
            if digest is None:
                self.digests[name] = None
            elif known not in (digest, None):
                raise InputError(
                    f"{name}, which the rules read, changed while games were being played. "
                    "Restore it and add --resume, or start again"
                )

    def edits_since(self, saved: Digests) -> list[str]:
        """Return a phrase for each way in which the files now differ from those of a saved run."""
        edits = []
        for name, digest in saved.items():
            if digest is None or self.digests.get(name, "") is None:
                continue
            if not (path := self.home / name).is_file():
                edits.append(f"{name}, which the rules read, is gone")
            elif {_file_digest(path), self.digests.get(name, digest)} != {digest}:
                edits.append(f"{name}, which the rules read, has been edited")
        new = (name for name in self.at_set_up or () if name not in saved and self.digests[name])
        return edits + [f"the rules now read {name} too" for name in sorted(new)]


_records: dict[str, ReadRecord] = {}


def record_for(source_digest: str, home: Path, code: Iterable[Path] = ()) -> ReadRecord:
    """Return the record of the rules with this digest and folder, which is begun if need be."""
    record = _records.get(source_digest)
    if record is None or record.home != home:
        record = ReadRecord(home, frozenset(code))
        # A module that other rules have imported already won't read its files again.
        for other in (other for other in _records.values() if other.code & record.code):
            for name, digest in other.digests.items():
                record.digests[relative_path(other.home / name, home)] = digest
        _records[source_digest] = record
    return record


def all_records() -> list[ReadRecord]:
    """Return the records of all the rules that this process has loaded."""
    return list(_records.values())


def finish_set_up(game: Game, options: Iterable[str]) -> None:
    """Note that the game has been made, and which files its rules read while it was.

    `options` are files that the user named. They are ignored here, since `Game.options` covers them
    by their content.
    """
    if record := _records.get(game.source_digest):
        for path in options:
            record.ignore(Path(path))
        if record.at_set_up is None:
            record.at_set_up = frozenset(record.digests)


def forget_edited() -> list[ReadRecord]:
    """Drop the records of rules whose files have changed since they read them, and return those."""
    edited = [source for source, record in _records.items() if record.edits_since(record.digests)]
    return [_records.pop(source) for source in edited]


def data_files(game: Game) -> dict[str, Digests]:
    """Return the digests of the files that the game's rules have read, for a run to save.

    The inner dict is the record's own, so files that are read later appear in it too.
    """
    record = _records.get(game.source_digest)
    return {game.source_digest: record.digests} if record else {}


def data_edits(saved: DataFiles) -> list[str]:
    """Return a phrase for each edit since a run saved these digests, for the games loaded here."""
    known = [source for source in saved if source in _records]
    return [edit for source in known for edit in _records[source].edits_since(saved[source])]


def merge_data_files(found: DataFiles) -> dict[str, Digests]:
    """Merge in the files that a worker or a resumed run has read, and return the merged digests.

    The result has the form that `data_files` gives. Raise `InputError` if a file has two digests.
    """
    taken = dict(found)
    for source in found.keys() & _records.keys():
        _records[source].merge(found[source])
        taken[source] = _records[source].digests
    return taken


def all_data_files() -> DataFiles:
    """Return the digests of the files that all of this process's games have read.

    A worker sends these back with its results.
    """
    return {source: dict(record.digests) for source, record in _records.items() if record.digests}


def _file_digest(path: Path) -> str:
    """Return a hash of a file that ignores line endings, which differ between systems."""
    digest = hashlib.sha256()
    with _unwatched_open(path, "rb") as file:
        for line in file:
            digest.update(line.replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]
