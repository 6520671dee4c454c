"""How a tournament or a batch was asked for. It holds the paths that their results must not."""

import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from ...envs.core import Game, relative
from ...envs.io import Strict, as_json, read_stored
from .ladder import Arguments, Ladder
from .ladder_file import load_ladder
from .run_sections import AccuracySection, BatchSection, CalibrationSection, TrainingSection

FORMAT = 1
RUN_FILE = "run.json"


def flags(values: Mapping[str, Any]) -> list[str]:
    """Settings as command-line words."""
    words = []
    for key, value in values.items():
        flag = f"--{key.replace('_', '-')}"
        if value is True:
            words.append(flag)
        elif value is not None and value is not False:
            if key == "replace":
                words += [word for item in value for word in (flag, item)]
                continue
            text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
            words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return words


def tournament_command(ladder: Ladder) -> str:
    given, path = {**ladder.origin, "path": None}, ladder.origin.get("path")
    given |= {"games": ladder.deal.games, "seed": ladder.deal.seed}
    return shlex.join(["ladderproof", "tournament", *([path] if path else []), *flags(given)])


class RunRecord(Strict):
    format: int = FORMAT
    command: str = ""
    code: str = ""
    """The digest of a user's game's source."""
    working_folder: str
    """As seen from the record's folder. The paths among the arguments start there."""
    arguments: Arguments
    training: TrainingSection | None = None
    accuracy: AccuracySection | None = None
    calibration: CalibrationSection | None = None
    batch: BatchSection | None = None

    @classmethod
    def of(cls, ladder: Ladder, folder: Path, **more: Any) -> Self:
        """For a file in `folder`."""
        more = {"arguments": ladder.origin, "code": ladder.game.source_digest, **more}
        return cls(working_folder=relative(".", folder), **more)

    def data(self) -> dict[str, Any]:
        return {key: value for key, value in as_json(self).items() if value is not None}

    def ladder(self, folder: Path, **changes: Any) -> Ladder:
        base = Path(relative(folder / self.working_folder, Path()))
        return load_ladder(**{**self.arguments, **changes}, base=base)

    def game(self, folder: Path) -> Game:
        return self.ladder(folder, players=[], replace=None).game


def load_run(folder: Path) -> RunRecord | None:
    """The record beside a tournament's results, or None if the results were moved alone."""
    if not (folder / RUN_FILE).is_file():
        return None
    return read_stored(folder / RUN_FILE, RunRecord, "run record", "restore it, or remove it")
