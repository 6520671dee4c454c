"""The gate's baseline: what each player does, and what came of it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ...envs.core.errors import InputError
from ...envs.core.game import Board
from ...envs.io.documents import digest, lined_json, read_json
from ...envs.io.writing import write_file
from ..ladders.ladder import Ladder
from ..verdicts.verdict import Verdict

FORMAT = 1


class BaselineCell(NamedTuple):
    wins: int
    draws: int
    losses: int
    mean_diff: float


class HeldClaim(NamedTuple):
    board: Board
    lower: str
    upper: str
    claim: str


class Entry(NamedTuple):
    fingerprint: str
    probe: bool
    recipe: str
    """For a blend, a digest of its ends' names and its amount."""


@dataclass(frozen=True)
class Baseline:
    settings: dict[str, Any]
    players: dict[str, Entry]
    """In the ladder's order."""
    cells: dict[tuple[Board, str, str], BaselineCell]
    held: list[HeldClaim]
    """The deciding claims that hold."""


def snapshot(verdict: Verdict, ladder: Ladder) -> Baseline:
    results = verdict.results
    keys = ("game", "game_version", "game_options", "boards", "games", "seed", "opening_plies")
    players = {
        e.name: Entry(
            digest(results.roster[e.name]["fingerprints"]), e.probe, e.recipe and digest(e.recipe)
        )
        for e in ladder.entrants
    }
    cells = {
        (cell["board"], cell["first"], cell["second"]): BaselineCell(
            *(cell[key] for key in BaselineCell._fields)
        )
        for cell in results.data["cells"]
    }
    held = [
        HeldClaim(step.board, step.lower, step.upper, judgement.claim)
        for step, judgement in verdict.deciding
        if judgement.status == "holds"
    ]
    return Baseline({key: results.data[key] for key in keys}, players, cells, held)


def save_baseline(baseline: Baseline, path: Path) -> None:
    data = {
        "format": FORMAT,
        "settings": baseline.settings,
        "players": [{"name": name, **entry._asdict()} for name, entry in baseline.players.items()],
        "held": [list(claim) for claim in baseline.held],
        "columns": ["board", "first", "second", *BaselineCell._fields],
        "cells": [[*key, *cell] for key, cell in baseline.cells.items()],
    }
    write_file(path, lined_json(data))


def load_baseline(path: Path) -> Baseline:
    data = read_json(path, "gate baseline", FORMAT)
    try:
        players = {
            row["name"]: Entry(*(row[key] for key in Entry._fields)) for row in data["players"]
        }
        cells = {
            (board, first, second): BaselineCell(int(wins), int(draws), int(losses), float(diff))
            for board, first, second, wins, draws, losses, diff in data["cells"]
        }
        return Baseline(
            dict(data["settings"]), players, cells, [HeldClaim(*row) for row in data["held"]]
        )
    except (LookupError, TypeError, ValueError, OverflowError):
        raise InputError(
            f"{path}: is not a ladder's baseline, or is damaged; restore it, or use --init"
        ) from None
