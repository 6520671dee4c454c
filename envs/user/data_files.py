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

from ..core import Game, InputError, relative

Digests = dict[str, str | None]
"""By path from the rules' folder. It is None for a file that holds no rules, such as their log."""
DataFiles = Mapping[str, Digests]
"""By the `source_digest` of the game that read them."""

_unwatched_open = io.open


@dataclass
class Reads:
    """What the rules with one source have read, here and in this process's workers."""

    home: Path
    """The folder of the rules' main file."""
    code: frozenset[Path] = frozenset()
    """The rules' own modules, which their `source_digest` covers."""
    digests: Digests = field(default_factory=dict)
    at_set_up: frozenset[str] | None = None
    """The files that were read while the game was first made."""
    _stamps: dict[str, tuple[int, int]] = field(default_factory=dict)

    def note_read(self, path: Path) -> None:
        """Raises InputError if it has been edited since the rules first read it."""
        if path in self.code or not path.is_file():
            return
        name, status = relative(path, self.home), path.stat()
        stamp = status.st_mtime_ns, status.st_size
        if self._stamps.get(name) != stamp and self.digests.get(name, "") is not None:
            self.merge({name: _digest_of(path)})
            self._stamps[name] = stamp

    def pass_over(self, path: Path) -> None:
        self.digests[relative(path, self.home)] = None

    def merge(self, digests: Digests) -> None:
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
        """How the files now differ from those of a saved run, in words."""
        edits = []
        for name, digest in saved.items():
            if digest is None or self.digests.get(name, "") is None:
                continue
            if not (path := self.home / name).is_file():
                edits.append(f"{name}, which the rules read, is gone")
            elif {_digest_of(path), self.digests.get(name, digest)} != {digest}:
                edits.append(f"{name}, which the rules read, has been edited")
        new = (name for name in self.at_set_up or () if name not in saved and self.digests[name])
        return edits + [f"the rules now read {name} too" for name in sorted(new)]


_reads: dict[str, Reads] = {}


def watch(source_digest: str, home: Path, code: Iterable[Path] = ()) -> Reads:
    """The record for these rules, which is begun if there is none."""
    reads = _reads.get(source_digest)
    if reads is None or reads.home != home:
        reads = Reads(home, frozenset(code))
        # A module that other rules have imported already won't read its files again.
        for other in (other for other in _reads.values() if other.code & reads.code):
            for name, digest in other.digests.items():
                reads.digests[relative(other.home / name, home)] = digest
        _reads[source_digest] = reads
    return reads


def all_reads() -> list[Reads]:
    return list(_reads.values())


def finish_set_up(game: Game, options: Iterable[str]) -> None:
    """`options` are the files that the user named, which `Game.options` covers by their content."""
    if reads := _reads.get(game.source_digest):
        for path in options:
            reads.pass_over(Path(path))
        if reads.at_set_up is None:
            reads.at_set_up = frozenset(reads.digests)


def forget_edited() -> list[Reads]:
    """Drop the records of rules whose files have changed since they read them, and return those."""
    edited = [source for source, reads in _reads.items() if reads.edits_since(reads.digests)]
    return [_reads.pop(source) for source in edited]


def data_files(game: Game) -> dict[str, Digests]:
    """For a run to save. The digests are the record's own, so files that are read later join."""
    reads = _reads.get(game.source_digest)
    return {game.source_digest: reads.digests} if reads else {}


def data_edits(saved: DataFiles) -> list[str]:
    """What has changed since a run saved these, for the games that this process has made."""
    known = [source for source in saved if source in _reads]
    return [edit for source in known for edit in _reads[source].edits_since(saved[source])]


def take_up(found: DataFiles) -> dict[str, Digests]:
    """Add what a worker or a resumed run has read. Returns it as `data_files` would."""
    taken = dict(found)
    for source in found.keys() & _reads.keys():
        _reads[source].merge(found[source])
        taken[source] = _reads[source].digests
    return taken


def read_so_far() -> DataFiles:
    """By all of this process's games, for a worker to send back."""
    return {source: dict(reads.digests) for source, reads in _reads.items() if reads.digests}


def _digest_of(path: Path) -> str:
    """Line endings don't count, so that a project may be checked out on another system."""
    digest = hashlib.sha256()
    with _unwatched_open(path, "rb") as file:
        for line in file:
            digest.update(line.replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]
