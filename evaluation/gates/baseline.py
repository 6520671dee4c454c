"""The gate's baseline: what each player does, and what came of it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ...envs.core import Board
from ...envs.io import Strict, digest, lined_json, read_stored, write_file
from ..ladders import Ladder
from ..verdicts import Verdict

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


class BaselinePlayer(NamedTuple):
    fingerprint: str
    probe: bool
    recipe: str
    """For a blend, a digest of its ends' names and its amount."""


@dataclass(frozen=True)
class Baseline:
    settings: dict[str, Any]
    players: dict[str, BaselinePlayer]
    """In the ladder's order."""
    cells: dict[tuple[Board, str, str], BaselineCell]
    held: list[HeldClaim]
    """The deciding claims that hold."""


def snapshot(verdict: Verdict, ladder: Ladder) -> Baseline:
    results = verdict.results
    keys = ("game", "game_version", "game_options", "boards", "games", "seed", "opening_plies")
    players = {
        e.name: BaselinePlayer(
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


@dataclass
class _Row:
    name: str
    fingerprint: str
    probe: bool
    recipe: str


class _File(Strict):
    format: int
    settings: dict[str, Any]
    players: list[_Row]
    held: list[HeldClaim]
    columns: list[str]
    cells: list[tuple[Board, str, str, int, int, int, float]]


def load_baseline(path: Path) -> Baseline:
    file = read_stored(path, _File, "ladder's baseline", "restore it, or use --init")
    players = {p.name: BaselinePlayer(p.fingerprint, p.probe, p.recipe) for p in file.players}
    cells = {row[:3]: BaselineCell(*row[3:]) for row in file.cells}
    return Baseline(file.settings, players, cells, file.held)
