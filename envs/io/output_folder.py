"""The one way in which commands write their outputs, so that nothing of a user's is ever lost.

A *run* is the set of files that one command leaves in a folder. The folder's *manifest* records
each file that we wrote, with its digest and its command. To *set aside* a file is to move it to a
subfolder `earlier-N`. A *player* file is one that a user's ladder may name, such as trained
weights, so other commands' runs leave it in place. A *draft* is a file under a temporary name.
"""

import glob
import itertools
import logging
import os
import re
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

import filelock

from ..core import InputError
from .documents import digest
from .manifest import MANIFEST, Manifest, RunKind, Written, file_digest, read_manifest
from .writing import DRAFT, draft_of, drafted, prepare_folder, reporting_write_errors, write_file

_EARLIER = re.compile(r"earlier-\d+")
_LOCK = ".lock"
_log = logging.getLogger(__name__)

Output = str | bytes | Path | None
"""A file's content, a finished draft of it, or None for a folder that its writer will fill."""


class OutputFolder:
    """A folder that holds one run of the command `run`, or with no `run`, files that stand alone.

    The run's first write clears the earlier run away. Only what this same command wrote, and nobody
    has edited since, is removed, and with `history` not even that. All else that is in the way
    moves to a new folder `earlier-N`, and the user is told.
    """

    def __init__(self, path: Path, run: str = "", history: bool = False) -> None:
        """Name the folder. Nothing on disk is touched until it is locked or written to.

        `run` is the command's name, such as "train hard". With `history`, the earlier run is always
        set aside, and never removed.
        """
        self.path, self._run, self._history = path, run, history
        self._begun = not run
        """Whether there is no earlier run left to clear away."""
        self._aside: Path | None = None
        """The `earlier-N` folder to which files are being moved."""

    @property
    def aside(self) -> Path | None:
        """Return the `earlier-N` folder to which files were last set aside, if any were."""
        return self._aside

    def subfolder(self, name: str) -> "OutputFolder":
        """Create a subfolder for the same command, and return it. This folder's lock covers it."""
        return OutputFolder(prepare_folder(self.path / name), self._run, self._history)

    @contextmanager
    def locked(self) -> Iterator[Self]:
        """Create and lock the folder, for the length of a `with` block.

        This also removes stale drafts, and writes the manifest. Raise `InputError` if another run
        holds the lock. The system frees the lock however the run ends.
        """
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
            write_file(self.path / MANIFEST, self._manifest().text())
            yield self
        finally:
            lock.release()

    def continue_run(self, name: str) -> None:
        """Make later writes add to the run that wrote the file `name`, and clear nothing away."""
        self._run, self._begun = self._written().get(name, Written("", self._run)).run, True

    def clear_all_but_players(self) -> None:
        """Remove or set aside the earlier run's files now, except those marked as player files."""
        self.write({}, keep=[name for name, file in self._written().items() if file.player])

    def is_taken_over(self, name: str) -> bool:
        """Return whether the file `name`, which we once wrote, no longer belongs to a run.

        That is so if it has been edited since, or was last written outside any run.
        """
        written = self._written().get(name)
        if not (written and os.path.lexists(self.path / name)):
            return False
        return not written.run or written.digest not in ("", file_digest(self.path / name))

    def versions(self, name: str) -> list[Path]:
        """Return the path of the file `name`, followed by those of its copies in `earlier-N`."""
        return [self.path / name, *sorted(self.path.glob(f"earlier-*/{glob.escape(name)}"))]

    def keep_copy(self, name: str) -> Path:
        """Copy the file `name` to an `earlier-N` folder, tell the user, and return the copy."""
        with reporting_write_errors(self.path / name):
            shutil.copyfile(self.path / name, copy := self._place_aside(name))
        _log.warning(f"Kept a copy of {self.path / name} as {copy}")
        return copy

    def set_aside(self, *names: str) -> None:
        """Move these files to an `earlier-N` folder, and tell the user."""
        places = []
        for name in names:
            with reporting_write_errors(self.path / name):
                places.append((self.path / name).rename(self._place_aside(name)))
        self._announce_moves(places)

    def write(
        self,
        files: Mapping[str, Output],
        players: Collection[str] = (),
        keep: Collection[str] = (),
        *,
        kind: RunKind | None = None,
    ) -> None:
        """Write all of `files`, by name, or none. A run's first write clears the earlier run.

        `players` names those to mark as player files. The earlier run's files in `keep` are not
        cleared. To finish a run, pass its `kind`, and put its results file last in `files`. The
        manifest records that one as the run's *main file*.
        """
        before = self._manifest()
        written = before.files

        # Find the files that must leave, and which of them can be removed without loss.
        earlier_run = [
            name
            for name, file in written.items()
            if not self._begun and file.run and (file.run == self._run or not file.player)
            if name not in keep
        ]
        # The last file marks a finished run, so it is the first to go and the last to come.
        leaving = list(dict.fromkeys([*reversed([*files]), *earlier_run]))
        leaving = [name for name in leaving if os.path.lexists(self.path / name)]
        digests = {name: _output_digest(content) for name, content in files.items()}
        disposable = {
            name
            for name in leaving
            if self._is_disposable(name, written.get(name), digests.get(name))
        }

        # Make the new manifest.
        listed = {name: file for name, file in written.items() if name not in earlier_run}
        listed |= {name: Written(digests[name], self._run, name in players) for name in files}
        if kind and self._run:
            after = Manifest(kind=kind, main_file=[*files][-1], files=listed)
        elif self._begun:
            after = Manifest(kind=before.kind, main_file=before.main_file, files=listed)
        else:
            after = Manifest(files=listed)

        # Write everything as drafts, and only then swap the drafts for the old files.
        texts = {self.path / n: text for n, text in files.items() if isinstance(text, str | bytes)}
        with drafted(texts | {self.path / MANIFEST: after.text()}) as drafts:
            ready = {self.path / n: draft for n, draft in files.items() if isinstance(draft, Path)}
            if len(files) == 1 and disposable == {*files} == {*leaving}:
                leaving = []  # One file replaces another in a single step, which no kill can split.
            moved_aside = self._swap(leaving, disposable, ready | drafts)
        for name in (name for name, content in files.items() if content is None):
            prepare_folder(self.path / name)
        self._begun = True
        _record_run_set_aside(before, moved_aside)
        self._announce_moves(moved_aside)

    def _swap(
        self, leaving: Sequence[str], disposable: Set[str], drafts: Mapping[Path, Path]
    ) -> list[Path]:
        """Move the files in `leaving` out and the drafts in, or on failure put all back as it was.

        `drafts` maps each file's path to its draft. Files in `disposable` are removed, and the
        others are set aside. Return the new paths of those that were set aside.
        """
        renames: list[tuple[Path, Path]] = []
        try:
            for name in leaving:
                with reporting_write_errors(old := self.path / name):
                    new = (
                        draft_of(self.path / f"old-{name}")
                        if name in disposable
                        else self._place_aside(name)
                    )
                    renames.append((old, old.rename(new)))
            for path, draft in drafts.items():
                with reporting_write_errors(path):
                    if not os.path.lexists(path):
                        renames.append((draft, path))
                    draft.replace(path)
        except BaseException:
            for source, place in reversed(renames):
                with suppress(OSError):
                    place.rename(source)
            raise
        for source, place in renames[: len(leaving)]:
            if source.name in disposable:
                place.unlink()
        return [place for source, place in renames[: len(leaving)] if source.name not in disposable]

    def _is_disposable(self, name: str, written: Written | None, new_digest: str | None) -> bool:
        """Return whether the file `name` can be removed with nothing lost.

        `written` is its entry in the manifest, and `new_digest` is of the content that replaces it.
        """
        if not (current_digest := file_digest(self.path / name)):
            return False
        if self._history and not self._begun:
            return False
        is_unedited = written is not None and (written.digest, written.run) == (
            current_digest,
            self._run,
        )
        return is_unedited or current_digest == new_digest or self.copy_of(name) is not None

    def copy_of(self, name: str) -> Path | None:
        """Return an identical copy of the file `name` in an `earlier-N` folder, if there is one."""
        now = file_digest(self.path / name)
        return next((path for path in self.versions(name)[1:] if file_digest(path) == now), None)

    def _manifest(self) -> Manifest:
        """Return the manifest, after setting aside any other file that has its name."""
        try:
            return read_manifest(self.path)
        except InputError:
            self.set_aside(MANIFEST)
            return read_manifest(self.path)

    def _written(self) -> dict[str, Written]:
        """Return the manifest's entries, by file name."""
        return self._manifest().files

    def _place_aside(self, name: str) -> Path:
        """Return a free path for `name` in an `earlier-N` folder, making one if need be."""
        if self._aside is None or os.path.lexists(self._aside / name):
            places = (self.path / f"earlier-{number}" for number in itertools.count(1))
            self._aside = next(place for place in places if not os.path.lexists(place))
            self._aside.mkdir()
        return self._aside / name

    def _announce_moves(self, moved: Sequence[Path]) -> None:
        """Tell the user which files were set aside. `moved` holds their new paths."""
        for folder, files in itertools.groupby(moved, lambda path: path.parent):
            _log.warning(
                f"Moved {', '.join(sorted(file.name for file in files))} aside, to {folder}"
            )


def _record_run_set_aside(manifest: Manifest, moved: Sequence[Path]) -> None:
    """If the main file of `manifest`'s run was set aside, write a manifest in its new folder.

    `moved` holds the new paths of the files that were set aside.
    """
    home = next((path.parent for path in moved if path.name == manifest.main_file), None)
    if home is None or os.path.lexists(home / MANIFEST):
        return
    # With no digests, these files are never taken to be disposable.
    files = {
        name: replace(file, digest="")
        for name, file in manifest.files.items()
        if home / name in moved
    }
    with suppress(InputError):  # The new run is already in place, and must not fail for this.
        write_file(home / MANIFEST, manifest.model_copy(update={"files": files}).text())


def _output_digest(content: Output) -> str:
    """Return the digest that `file_digest` will give once `content` is on disk."""
    if isinstance(content, str | bytes):
        return digest(content.encode() if isinstance(content, str) else content)
    return file_digest(content) if content else ""


def home_of(folder: Path) -> Path:
    """Return the folder to which the paths stored in the run at `folder` are relative.

    That is `folder` itself, or its parent if it is an `earlier-N` folder.
    """
    folder = folder.resolve()
    return folder.parent if _EARLIER.fullmatch(folder.name) else folder


def write_redrawn(folder: Path, marker: str, out: Path | None, files: Mapping[str, Output]) -> Path:
    """Write a saved run's regenerated report files, and return the folder that they went to.

    They are added to the run that wrote the file `marker` in `folder`, unless `out` names another
    folder. There they form a run of their own.
    """
    with OutputFolder(out or folder, "report").locked() as output:
        if output.path.resolve() == folder.resolve():
            output.continue_run(marker)
        output.write(files)
    return output.path


def write_output(path: Path, content: str | bytes) -> None:
    """Write one file that belongs to no run, setting aside a user's file that is in its way."""
    OutputFolder(path.parent).write({path.name: content})
