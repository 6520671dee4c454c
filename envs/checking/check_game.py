"""Finding the usual mistakes in a game, by inspecting it in processes of its own."""

import json
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cloudpickle

from ..core import STALL_SECONDS, Board, Game, InputError, counted
from ..heartbeat import heartbeat
from ..user.blame import is_users_file
from .findings import BoardSample, Findings, Mistake

MAX_CHECK_GAMES = 100_000
_QUICK_CHECK_GAMES = 3
_LONGEST_LOG = 600
"""A message shows this many of the last characters that a crashed game wrote."""


@dataclass(frozen=True)
class GameCheck:
    """What `check_game` found. Mistakes would make results wrong, and notes are only advice."""

    mistakes: list[Mistake]
    notes: list[str]
    samples: list[BoardSample]

    def mistake_lines(self) -> list[str]:
        """Return the lines that report each mistake, with its place, evidence and fix."""
        lines = []
        for problem, fix, where, evidence in self.mistakes:
            details = {"where": where, "evidence": evidence, "fix": fix}.items()
            lines += [f"mistake: {problem}", *(f"  {key}: {text}" for key, text in details if text)]
        return lines

    def lines(self) -> list[str]:
        """Return the lines that report the notes, and then the mistakes."""
        return [*(f"note: {text}" for text in self.notes), *self.mistake_lines()]


def check_game(
    game: Game,
    boards: Sequence[Board] | None = None,
    games: int = 20,
    stall_seconds: float = STALL_SECONDS,
) -> GameCheck:
    """Play `games` random games on each board in a new process, and return any mistake and notes.

    The games are then played again in a second process, and must go the same there. `boards`
    defaults to the game's default boards. A move that takes over `stall_seconds` counts as a hang.
    """
    if not 1 <= games <= MAX_CHECK_GAMES:
        raise InputError(f"--games must be from 1 to {MAX_CHECK_GAMES:,}, not {games}")
    variants = [game.on(board) for board in boards or game.default_boards]
    try:
        job = cloudpickle.dumps((variants, games, stall_seconds))
    except Exception as error:
        raise InputError(
            f"{game.name} can't be pickled for workers ({error}): give its class, not an instance"
        ) from None
    with heartbeat(f"Checking {game.name}") as name_stage:
        name_stage(f"playing {counted(games, 'random game')} on each board")
        first = _inspect_in_new_process(job, stall_seconds, hash_seed=1)
        if first.mistakes:
            return GameCheck(first.mistakes, first.notes, first.samples)
        name_stage("playing them again in another process")
        second = _inspect_in_new_process(job, stall_seconds, hash_seed=2, digest_only=True)
    mistakes = []
    if second.digest != first.digest:
        problem = "the same seed and moves give another game in another process"
        fix = "let neither the order of a set, nor hash(), id() or the clock decide anything"
        mistakes.append(
            Mistake(problem, game.reworded(f"{fix}: use sorted(), and random.Random(seed)"))
        )
    return GameCheck(mistakes, first.notes, first.samples)


def require_sound(game: Game, boards: Sequence[Board] | None = None) -> None:
    """Raise `InputError` if a quick `check_game` finds a mistake in a user's own game.

    Commands call this before they spend much time on the game. A game that has no source file of
    the user's is not checked.
    """
    if game.source_digest and (check := check_game(game, boards, _QUICK_CHECK_GAMES)).mistakes:
        name = game.reference.spec if game.reference else game.name
        raise InputError(
            "\n".join([f"{name} has a mistake; mend it first", *check.mistake_lines()])
        )


def _inspect_in_new_process(
    job: bytes, stall_seconds: float, hash_seed: int, digest_only: bool = False
) -> Findings:
    """Return the findings of an `Inspection` in a new process, whose crash or hang can't harm us.

    `job` is a pickle of (the game on each board, the number of games, `stall_seconds`). `hash_seed`
    is the process's PYTHONHASHSEED, which decides the order of sets of strings. With `digest_only`,
    it plays and hashes the games, but skips the checks of fair play and the notes.
    """
    with tempfile.TemporaryDirectory() as folder:
        answer = Path(folder) / "answer.json"
        ended = subprocess.run(
            [sys.executable, "-P", "-m", f"{__package__}.inspection", answer],
            input=pickle.dumps((sys.path, job, digest_only)),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONHASHSEED": str(hash_seed)},
        )
        if not answer.exists():
            return Findings([_mistake_that_ended(ended, stall_seconds)], [], [], digest=None)
        found = json.loads(answer.read_bytes())
    mistakes = [Mistake(*fields) for fields in found["mistakes"]]
    samples = [BoardSample(*fields) for fields in found["samples"]]
    return Findings(mistakes, found["notes"], samples, found["digest"])


def _mistake_that_ended(ended: subprocess.CompletedProcess[bytes], stall_seconds: float) -> Mistake:
    """Return the mistake that ended an inspection's process early: a hang, or an exit."""
    log = ended.stderr.decode(errors="replace")
    # On a hang, faulthandler writes "Timeout (" and then the stack, the innermost call first.
    if "Timeout (" in log:
        stack = [line.strip() for line in log.rpartition("Timeout (")[2].splitlines()]
        problem = f"one move has run for {stall_seconds:g} seconds, and may never end"
        frames = [line for line in stack if line.startswith('File "')]
        where = next((line for line in frames if is_users_file(line.removeprefix('File "'))), "")
        return Mistake(problem, "look for a loop with no way out", where)
    return Mistake(
        f"the game ended its process, with status {ended.returncode}",
        f"remove any exit(), or see its last output: {log.strip()[-_LONGEST_LOG:]}",
    )
