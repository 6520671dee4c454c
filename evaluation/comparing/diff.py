"""What changed between two tournaments, with noise told from real movement."""

import math
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
from scipy.special import ndtr

from ...envs.core.errors import InputError
from ...envs.core.game import Board
from ...envs.io.documents import lined_json
from ...envs.io.writing import write_files
from ..presentation.wording import listed, percent, signed
from ..reports.heatmap_picture import heatmap_png
from ..reports.heatmaps import Heatmap, Tile, build_heatmap
from ..running.folder import held_folder
from ..stats.intervals import Estimate, Z
from ..verdicts.findings import headline
from ..verdicts.results import Results, is_simulation, load_results
from ..verdicts.verdict import judge

FORMAT = 1
_FIGURES = ("win", "loss", "diff")


@dataclass(frozen=True)
class Change:
    by: float
    real: bool


@dataclass(frozen=True)
class Diff:
    before: Results
    after: Results
    boards: list[Board]
    players: list[str]
    cells: dict[tuple[Board, str, str], dict[str, Change]]
    """The first mover's `win` and `loss` rates and `diff`, after minus before."""


def _chance_of_noise(before: Estimate, after: Estimate) -> float:
    """Treats the runs as independent, which errs to "noise" when they share their openings."""
    error = math.hypot(*((e.high - e.low) / 2 / Z for e in (before, after)))
    gap = abs(after.value - before.value)
    return 1.0 if not gap else float(2 * ndtr(-gap / error)) if error else 0.0


def compare_results(before: Results, after: Results) -> Diff:
    """Of the changes called real, about 5% at most are noise (Benjamini and Hochberg)."""
    if before.data["game"] != after.data["game"]:
        raise InputError(f"these are results of {before.data['game']} and of {after.data['game']}")
    boards = [board for board in after.boards if board in before.boards]
    players = [name for name in after.players if name in before.players]
    if not boards or not players:
        raise InputError(f"the two results have no {'player' if boards else 'board'} in common")
    measured = {}
    for key in product(boards, players, players):
        old, new = before.cell_estimates(*key), after.cell_estimates(*key)
        measured[key] = {
            f: (new[f].value - old[f].value, _chance_of_noise(old[f], new[f])) for f in _FIGURES
        }
    chances = np.sort([p for cell in measured.values() for by, p in cell.values() if by])
    cut = max(
        chances[chances <= 0.05 * np.arange(1, len(chances) + 1) / max(1, len(chances))], default=-1
    )
    cells = {
        key: {figure: Change(by, bool(p <= cut)) for figure, (by, p) in cell.items()}
        for key, cell in measured.items()
    }
    return Diff(before, after, boards, players, cells)


def diff_heatmaps(diff: Diff, colour_blind: bool = False) -> dict[str, Heatmap]:
    def tile(by: float, real: bool) -> Tile:
        text = signed(by, int(abs(by) < 9.95 and not float(round(by, 9)).is_integer()))
        return Tile(by, text) if real else Tile(np.nan, f"({text})") if by else Tile(0, "·")

    def change(figure: str, board: Board, seat: int, row: str, column: str) -> Change:
        return diff.cells[(board, column, row) if seat else (board, row, column)][figure]

    def score(board: Board, seat: int, row: str, column: str) -> Tile:
        moved = change("diff", board, seat, row, column)
        return tile(-moved.by if seat else moved.by, moved.real)

    def wins(board: Board, seat: int, row: str, column: str) -> Tile:
        moved = change("loss" if seat else "win", board, seat, row, column)
        return tile(100 * moved.by, moved.real)

    key = "Coloured: real. Grey, in brackets: within noise. A dot: unchanged."
    parts = {
        "score_diff_change": ("Change in score difference", "points", score),
        "win_rate_change": ("Change in win rate", "percentage points", wins),
    }
    return {
        name: build_heatmap(
            diff.after, title, f"The row's, in {unit}. {key}", tiles,
            colour_blind=colour_blind, only=(diff.boards, diff.players),
        )
        for name, (title, unit, tiles) in parts.items()
    }  # fmt: skip


def diff_summary(diff: Diff) -> list[str]:
    before, after = diff.before, diff.after
    moved = [cell for cell in diff.cells.values() if any(c.by for c in cell.values())]
    real = sum(any(c.real for c in cell.values()) for cell in moved)
    lines = [
        f"Of {len(diff.cells)} cells, {real} really moved, {len(moved) - real} moved within noise "
        f"and {len(diff.cells) - len(moved)} are unchanged."
    ]

    def prints(results: Results, name: str) -> list[str]:
        return [results.roster[name]["fingerprints"][results.boards.index(b)] for b in diff.boards]

    groups = {
        "Changed players": [n for n in diff.players if prints(before, n) != prints(after, n)],
        "Only before": [n for n in before.players if n not in diff.players],
        "Only after": [n for n in after.players if n not in diff.players],
    }
    lines += [f"{title}: {listed(names)}." for title, names in groups.items() if names]
    verdicts = judge(before), judge(after)
    earlier = {(step.board, step.lower, step.upper): step for step in verdicts[0].steps}
    for step in verdicts[1].steps:
        old = earlier.get((step.board, step.lower, step.upper))
        if old and old.share.value != step.share.value:
            shares = [f"{percent(s.share.value)} {s.flag}".strip() for s in (old, step)]
            where = f"{step.lower} to {step.upper} on {after.board_name(step.board)}"
            lines.append(f"  {where}: {shares[0]} → {shares[1]}")
    return [*lines, f"Before: {headline(verdicts[0])}", f"After: {headline(verdicts[1])}"]


def write_diff(diff: Diff, folder: Path, colour_blind: bool = False) -> None:
    cells = [
        {"board": board, "first": first, "second": second}
        | {figure: {"change": round(c.by, 9), "real": c.real} for figure, c in cell.items()}
        for (board, first, second), cell in diff.cells.items()
    ]
    heatmaps = diff_heatmaps(diff, colour_blind)
    pictures = {folder / f"{name}.png": heatmap_png(each) for name, each in heatmaps.items()}
    write_files({**pictures, folder / "diff.json": lined_json({"format": FORMAT, "cells": cells})})


def diff_runs(before: Path, after: Path, out: Path, colour_blind: bool = False) -> str:
    """Compare two saved runs of either kind, write the pictures, and return a summary."""
    if is_simulation(before) and is_simulation(after):
        from ..balance.batch_diff import diff_batches

        return diff_batches(before, after, out)
    diff = compare_results(load_results(before), load_results(after))
    with held_folder(out):
        write_diff(diff, out, colour_blind)
    pictures = f"Heatmaps: {out / 'score_diff_change.png'}, {out / 'win_rate_change.png'}"
    return "\n".join([*diff_summary(diff), "", pictures])
