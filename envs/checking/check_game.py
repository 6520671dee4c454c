"""`check_game`: find the usual mistakes in a game, and say how to fix them."""

import json
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle

from ..core import STALL_SECONDS, Board, Game, InputError, counted
from ..heartbeat import heartbeat
from ..user.blame import is_users_file

MAX_CHECK_GAMES = 100_000


class Mistake(NamedTuple):
    problem: str
    fix: str
    where: str = ""
    evidence: str = ""


class Sample(NamedTuple):
    """How the random games on one board went."""

    board: str
    games: int
    mean_plies: float
    first_wins: int
    draws: int
    second_wins: int


@dataclass(frozen=True)
class GameCheck:
    """`mistakes` would make results wrong. `notes` tell what the game gives up, or might."""

    mistakes: list[Mistake]
    notes: list[str]
    samples: list[Sample]

    def mistake_lines(self) -> list[str]:
        lines = []
        for problem, fix, where, evidence in self.mistakes:
            details = {"where": where, "evidence": evidence, "fix": fix}.items()
            lines += [f"mistake: {problem}", *(f"  {key}: {text}" for key, text in details if text)]
        return lines

    def lines(self) -> list[str]:
        return [*(f"note: {text}" for text in self.notes), *self.mistake_lines()]


def check_game(
    game: Game,
    boards: Sequence[Board] | None = None,
    games: int = 20,
    stall_seconds: float = STALL_SECONDS,
) -> GameCheck:
    """Play `games` random games on each board, as a worker would, up to the first mistake."""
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
        found = _inspect(job, 1, stall_seconds)
        mistakes = [Mistake(*mistake) for mistake in found["mistakes"]]
        name_stage("playing them again in another process")
        differs = not mistakes and _inspect(job, 2, stall_seconds)["digest"] != found["digest"]
    if differs:
        problem = "the same seed and moves give another game in another process"
        fix = "let neither the order of a set, nor hash(), id() or the clock decide anything"
        mistakes.append(
            Mistake(problem, game.reworded(f"{fix}: use sorted(), and random.Random(seed)"))
        )
    return GameCheck(mistakes, found["notes"], [Sample(*sample) for sample in found["samples"]])


def require_sound(game: Game, boards: Sequence[Board] | None = None) -> None:
    """A quick check of a user's own game, before time is spent on it."""
    if game.source_digest and (check := check_game(game, boards, games=3)).mistakes:
        name = game.reference.spec if game.reference else game.name
        raise InputError(
            "\n".join([f"{name} has a mistake; mend it first", *check.mistake_lines()])
        )


def _inspect(job: bytes, salt: int, stall_seconds: float) -> dict[str, Any]:
    """Run `inspection` in a process of its own, which a crash or a dead loop can't take us with.

    `salt` decides the order of sets of strings, which every worker draws anew.
    """
    with tempfile.TemporaryDirectory() as folder:
        answer = Path(folder) / "answer.json"
        ended = subprocess.run(
            [sys.executable, "-P", "-m", f"{__package__}.inspection", answer],
            input=pickle.dumps((sys.path, job)),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONHASHSEED": str(salt)},
        )
        if answer.exists():
            return json.loads(answer.read_bytes())
    log = ended.stderr.decode(errors="replace")
    if "Timeout (" in log:
        stack = [line.strip() for line in log.rpartition("Timeout (")[2].splitlines()]
        problem = f"one move has run for {stall_seconds:g} seconds, and may never end"
        frames = [line for line in stack if line.startswith('File "')]
        where = next((line for line in frames if is_users_file(line.removeprefix('File "'))), "")
        mistake = problem, "look for a loop with no way out", where
    else:
        problem = f"the game ended its process, with status {ended.returncode}"
        mistake = problem, f"remove any exit(), or see its last output: {log.strip()[-600:]}"
    return {"mistakes": [mistake], "notes": [], "samples": [], "digest": None}
