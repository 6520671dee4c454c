"""The one way in which commands write their outputs, so that nothing of a user's is ever lost."""

import glob
import itertools
import logging
import os
import re
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

import filelock

from ..core import InputError
from .documents import digest
from .manifest import MANIFEST, Manifest, Written, file_digest, read_manifest
from .writing import DRAFT, draft_of, drafted, failing_as, prepare_folder, write_file

_EARLIER = re.compile(r"earlier-\d+")
_LOCK = ".lock"
_log = logging.getLogger(__name__)

Output = str | bytes | Path | None
"""A file's content, a finished draft of it, or None for a folder that its writer will fill."""


class OutputFolder:
    """A folder that holds one run of the command `run`, or with no `run`, files that stand alone.

    The run's first write clears the earlier run away. Only what this same command wrote, and
    nobody has edited since, is removed, and with `history` not even that. All else that is in
    the way moves to a new folder `earlier-N`, and the user is told.
    """

    def __init__(self, path: Path, run: str = "", history: bool = False) -> None:
        self.path, self._run, self._history = path, run, history
        self._begun, self._aside = not run, None

    def inner(self, name: str) -> "OutputFolder":
        """A folder inside this one, for the same command. This one's lock covers it."""
        return OutputFolder(prepare_folder(self.path / name), self._run, self._history)

    @contextmanager
    def held(self) -> Iterator[Self]:
        """Lock the folder. The system frees the lock however the run ends."""
        path = prepare_folder(self.path).resolve() / _LOCK
        if path.is_symlink() or path.is_dir() or (path.exists() and path.stat().st_size):
            self.set_aside(_LOCK)  # Ours is empty, and locking would empty this.
        lock = filelock.FileLock(path, is_singleton=True)
        try:
            lock.acquire(timeout=0)
        except OSError as error:
            busy = isinstance(error, filelock.Timeout)
            why = (
                "another run is writing to this folder; wait for it, or"
                if busy
                else "can't be locked;"
            )
            raise InputError(f"{self.path}: {why} use another --out") from None
        try:
            for draft in self.path.glob(f"{DRAFT}*"):
                draft.unlink()
            write_file(self.path / MANIFEST, Manifest(files=self._written()).text())
            yield self
        finally:
            lock.release()

    def carry_on(self, name: str) -> None:
        """Add to the run that wrote the file `name`, and clear nothing away."""
        self._run, self._begun = self._written().get(name, Written("", self._run)).run, True

    def begin_beside_players(self) -> None:
        """Clear the earlier run away now, but leave its players, and what was saved with them."""
        self.write({}, keep=[name for name, file in self._written().items() if file.player])

    def is_taken_over(self, name: str) -> bool:
        """Whether the file `name` has been edited or replaced since a run wrote it."""
        written = self._written().get(name)
        if not (written and os.path.lexists(self.path / name)):
            return False
        return not written.run or written.digest not in ("", file_digest(self.path / name))

    def holds(self, name: str) -> bool:
        """Whether a run of this command wrote `name`."""
        return (
            self._written().get(name, Written("")).run == self._run and (self.path / name).exists()
        )

    def versions(self, name: str) -> list[Path]:
        """Where the file `name` is, followed by its copies that were set aside."""
        return [self.path / name, *sorted(self.path.glob(f"earlier-*/{glob.escape(name)}"))]

    def keep_copy(self, name: str) -> Path:
        """Set a copy aside now, of a file that is about to be replaced, or may be later."""
        with failing_as(self.path / name):
            shutil.copyfile(self.path / name, copy := self._place_aside(name))
        _log.warning(f"Kept a copy of {self.path / name} as {copy}")
        return copy

    def set_aside(self, *names: str) -> None:
        places = []
        for name in names:
            with failing_as(self.path / name):
                places.append((self.path / name).rename(self._place_aside(name)))
        self._tell(places)

    def write(
        self, files: Mapping[str, Output], players: Collection[str] = (), keep: Collection[str] = ()
    ) -> None:
        """Write all of `files` or none. `players` are those that ladders may name.

        The files in `keep` stay, even if they are the earlier run's.
        """
        written = self._written()
        earlier = [
            name
            for name, file in written.items()
            if not self._begun and file.run and (file.run == self._run or not file.player)
            if name not in keep
        ]
        # The last file marks a finished run, so it is the first to go and the last to come.
        leaving = list(dict.fromkeys([*reversed([*files]), *earlier]))
        leaving = [name for name in leaving if os.path.lexists(self.path / name)]
        digests = {name: _digest(content) for name, content in files.items()}
        spent = {
            name for name in leaving if self._is_spent(name, written.get(name), digests.get(name))
        }
        record = {name: file for name, file in written.items() if name not in earlier}
        record |= {name: Written(digests[name], self._run, name in players) for name in files}
        texts = {self.path / n: text for n, text in files.items() if isinstance(text, str | bytes)}
        with drafted(texts | {self.path / MANIFEST: Manifest(files=record).text()}) as drafts:
            moves = {self.path / n: draft for n, draft in files.items() if isinstance(draft, Path)}
            if len(files) == 1 and spent == {*files} == {*leaving}:
                leaving = []  # One file replaces another in a single step, which no kill can split.
            kept = self._swap(leaving, spent, moves | drafts)
        for name in (name for name, content in files.items() if content is None):
            prepare_folder(self.path / name)
        self._begun = True
        self._tell(kept)

    def _swap(
        self, leaving: Sequence[str], spent: Set[str], drafts: Mapping[Path, Path]
    ) -> list[Path]:
        """Move every old file out before any new one comes in, or else put all back as it was."""
        done: list[tuple[Path, Path]] = []
        try:
            for name in leaving:
                with failing_as(old := self.path / name):
                    new = (
                        draft_of(self.path / f"old-{name}")
                        if name in spent
                        else self._place_aside(name)
                    )
                    done.append((old, old.rename(new)))
            for path, draft in drafts.items():
                with failing_as(path):
                    if not os.path.lexists(path):
                        done.append((draft, path))
                    draft.replace(path)
        except BaseException:
            for source, place in reversed(done):
                with suppress(OSError):
                    place.rename(source)
            raise
        for source, place in done[: len(leaving)]:
            if source.name in spent:
                place.unlink()
        return [place for source, place in done[: len(leaving)] if source.name not in spent]

    def _is_spent(self, name: str, written: Written | None, new: str | None) -> bool:
        """Whether nothing is lost if the file goes."""
        if not (now := file_digest(self.path / name)):
            return False
        if self._history and not self._begun:
            return False
        ours = written is not None and (written.digest, written.run) == (now, self._run)
        return ours or now == new or self.copy_of(name) is not None

    def copy_of(self, name: str) -> Path | None:
        """A copy of the file `name`, as it is now, that has already been set aside."""
        now = file_digest(self.path / name)
        return next((path for path in self.versions(name)[1:] if file_digest(path) == now), None)

    def _written(self) -> dict[str, Written]:
        try:
            return read_manifest(self.path)
        except InputError:
            self.set_aside(MANIFEST)
            return read_manifest(self.path)

    def _place_aside(self, name: str) -> Path:
        if self._aside is None or os.path.lexists(self._aside / name):
            places = (self.path / f"earlier-{number}" for number in itertools.count(1))
            self._aside = next(place for place in places if not os.path.lexists(place))
            self._aside.mkdir()
        return self._aside / name

    def _tell(self, moved: Sequence[Path]) -> None:
        for folder, files in itertools.groupby(moved, lambda path: path.parent):
            _log.warning(
                f"Moved {', '.join(sorted(file.name for file in files))} aside, to {folder}"
            )


def _digest(content: Output) -> str:
    if isinstance(content, str | bytes):
        return digest(content.encode() if isinstance(content, str) else content)
    return file_digest(content) if content else ""


def home_of(folder: Path) -> Path:
    """Where a run's relative paths start, even once it has been set aside."""
    folder = folder.resolve()
    return folder.parent if _EARLIER.fullmatch(folder.name) else folder


def write_again(folder: Path, marker: str, out: Path | None, files: Mapping[str, Output]) -> Path:
    """Add pages and pictures to the run that wrote `marker` in `folder`, or put them in `out`."""
    with OutputFolder(out or folder, "report").held() as output:
        if output.path.resolve() == folder.resolve():
            output.carry_on(marker)
        output.write(files)
    return output.path


def write_output(path: Path, content: str | bytes) -> None:
    """One file that stands alone."""
    OutputFolder(path.parent).write({path.name: content})
