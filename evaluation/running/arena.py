"""The `Arena`, which runs work on every core or on a cluster, and saves progress as it goes."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import Any, Self

import loky

from ...envs.core import MAX_WORKERS, InputError
from ...envs.io import OutputFolder, as_json, validate
from ...envs.user.data_files import DataFiles, Digests, merge_data_files
from .agent_cache import close_agents
from .deadline import Deadline
from .pools import Inline, Pool, Processes, Threads
from .progress import (
    DATA_FILES,
    OUTDATED_RUNS,
    cannot_resume,
    load_progress,
    outdated_runs,
    save_progress,
    shelve_progress,
)
from .work import Work

_SAVE_SECONDS = 0.5
"""The shortest time between two saves."""
_SAVE_PATIENCE = 20
"""Play goes on for at least this many times as long as a save took, before the next save."""


class Arena:
    """A context manager that runs `Work`. With a `folder`, it locks that and saves progress there.

    `settings` is JSON data on all that decides the results, and a run is resumed only if they
    match. A caller that calls `run` many times resumes too: it starts over, and finds its earlier
    work done.
    """

    def __init__(
        self,
        folder: OutputFolder | None = None,
        settings: Mapping[str, Any] | None = None,
        *,
        workers: int | None = None,
        resume: bool = False,
        scheduler: str | None = None,
        report: Callable[[int, int], None] = lambda done, total: None,
        say: Callable[[str], None] = lambda text: None,
        note: Callable[[str], None] = lambda text: None,
    ) -> None:
        """Set the arena up to use `workers` cores, or the Dask cluster at the address `scheduler`.

        `workers` defaults to all cores. `resume` carries on from the progress saved in `folder`.
        `report` is called with the games done and the games in all. `say` is given messages about
        resuming, and `note` is kept for callers to tell the user how a long task is going.
        """
        if workers is not None and not 1 <= workers <= MAX_WORKERS:
            raise InputError(f"workers must be from 1 to {MAX_WORKERS}, not {workers}")
        self.folder, self.workers = folder, workers or loky.cpu_count()
        self.games = 0
        """The number of games in all the work that is finished."""
        self.settings, self._resume, self._scheduler = dict(settings or {}), resume, scheduler
        self._data_files: dict[str, Digests] = dict(self.settings.pop(DATA_FILES, {}))
        self._report, self._announce = report, say
        self.note = note
        """A long search calls this to tell the user how it is going."""
        self.deadline = Deadline()
        """Games that a result can do without ask this first. Only `build` sets a limit."""
        self._pools: dict[type, Pool] = {}
        self._latest_pool: Pool | None = None
        self._saved: dict[str, Any] = {}
        """Each piece of work's saved games and totals, by its key."""
        self._unsaved: dict[str, Work] = {}
        self._next_save = 0.0

    def __enter__(self) -> Self:
        """Lock the folder, load any progress to resume, and connect to any cluster."""
        with ExitStack() as stack:
            if self.folder:
                stack.enter_context(self.folder.locked())
                self._open_progress(self.folder)
            stack.callback(close_agents)
            self._stack = stack
            if self._scheduler:
                self.pool(compiled=False)
            self._stack = stack.pop_all()
        self._next_save = time.monotonic() + _SAVE_SECONDS
        return self

    def _open_progress(self, folder: OutputFolder) -> None:
        """Load the saved progress if resuming, and write this run's progress file.

        The file of an unfinished run that is in the way is renamed, so that it stays resumable.
        """
        run = load_progress(folder.path, self.settings) if self._resume else None
        if run:
            self._saved = run.content["work"]
            self._data_files |= merge_data_files(run.settings.get(DATA_FILES, {}))
        if self._resume:
            self._announce(f"resumed {run.done if run else 0} games")
        if (games := shelve_progress(folder, self.settings)) and not self._resume:
            self._announce(f"starting again; --resume would have kept {games} finished games")
        if others := run.settings.get(OUTDATED_RUNS) if run else outdated_runs(folder.path):
            self.settings[OUTDATED_RUNS] = others
        self._write_progress(finished=False)

    def __exit__(self, failure: object, *_: object) -> None:
        """Save the progress, close the pools and the agents, and unlock the folder.

        The run is marked as finished unless there is a `failure`, which is the exception's type.
        """
        with self._stack, suppress(InputError):
            self._save(finished=failure is None)

    @property
    def out(self) -> OutputFolder:
        """Return the output folder. Only call this on an arena that was given one."""
        assert self.folder
        return self.folder

    @property
    def latest_pool(self) -> Pool:
        """Return the pool that ran the last work, whose workers already have its agents ready."""
        return self._latest_pool or self.pool()

    def run(self, works: Sequence[Work]) -> None:
        """Run every piece of work to its end, going on from its saved progress if it has any."""
        for work in works:
            self._track_data_files(work.data_files())
        self._load_saved_work(works)
        total = self.games + sum(work.total for work in works)
        for work, result in self._results(works):
            # If Ctrl-C lands in the middle of `add`, its last save is what can be trusted.
            self._unsaved.pop(work.key, None)
            work.add(result)
            self._unsaved[work.key] = work
            work.check()
            self._report(self.games + sum(w.done for w in works), total)
            if time.monotonic() > self._next_save:
                self._save()
        self.games = total

    def _track_data_files(self, files: DataFiles) -> None:
        """Record the data files that a game reads, to be saved with the progress.

        Raise `InputError` if earlier work of this run read them with other content.
        """
        merge_data_files({source: self._data_files.get(source, {}) for source in files})
        self._data_files |= files

    def _load_saved_work(self, works: Sequence[Work]) -> None:
        """Load each piece of work's saved totals, and refuse to resume if its games now differ.

        A few saved games are played again, to find the changes that no digest can show.
        """
        saved = [work for work in works if work.key in self._saved]
        folder = self.folder and self.folder.path
        for work in saved:
            work.load(validate(work.totals_type, self._saved[work.key]["state"], folder))
        if saved and self._resume:
            pool = self.pool(all(work.compiled for work in works))
            checks = [pool.submit(job) for work in saved for job in work.spot_checks()]
            if not all(check() for check in checks):
                raise cannot_resume(
                    folder,
                    "saved games now go differently when they are played again: a file that the "
                    "game or a player reads has changed, or one of them does not repeat itself",
                )

    def _save(self, finished: bool = False) -> None:
        """Write the progress file, if there is a folder, and set the time of the next save."""
        started = time.monotonic()
        if self.folder:
            for key, work in self._unsaved.items():
                self._saved[key] = {"done": work.saved_games(), "state": as_json(work.save())}
            self._write_progress(finished)
        self._unsaved.clear()
        now = time.monotonic()
        self._next_save = now + max(_SAVE_SECONDS, _SAVE_PATIENCE * (now - started))

    def _write_progress(self, finished: bool) -> None:
        """Write the settings and the totals that were last saved to the progress file."""
        settings = {**self.settings, DATA_FILES: self._data_files}
        save_progress(self.out.path, settings, self._saved, finished)

    def _results(self, works: Sequence[Work]) -> Iterator[tuple[Work, Any]]:
        """Submit the jobs, and yield (work, result) for each of them, in the order of the jobs.

        At most the pool's `window` of jobs are under way at once, which bounds the memory used.
        """
        pool = self._latest_pool = self.pool(all(work.compiled for work in works))
        waiting: deque[tuple[Work, Callable[[], Any]]] = deque()
        # Ask for twice as many jobs as workers, so that the last of them leave few cores idle.
        jobs = -(-2 * self.workers // len(works)) if works and self.workers > 1 else 1
        for work in works:
            work.least_jobs = jobs
            for job in work.jobs():
                waiting.append((work, pool.submit(job)))
                if len(waiting) >= pool.window:
                    owner, result = waiting.popleft()
                    yield owner, result()
        while waiting:
            owner, result = waiting.popleft()
            yield owner, result()

    def pool(self, compiled: bool = False) -> Pool:
        """Return the pool for jobs, starting it if need be.

        `compiled` says that the jobs release the GIL, so that threads can stand in for processes.
        Jobs that have no progress to save may be submitted to the pool directly.
        """
        if self._scheduler:
            from .cluster import Cluster

            kind, arguments = Cluster, [self._scheduler]
        elif self.workers == 1:
            kind, arguments = Inline, []
        else:
            kind, arguments = Threads if compiled else Processes, [self.workers]
        if kind not in self._pools:
            self._pools[kind] = kind(*arguments)  # pyright: ignore[reportArgumentType]
            self._stack.callback(self._pools[kind].close)
        return self._pools[kind]
