"""`report.html`: one file that works offline."""

import shlex
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...envs.core import CHANCE, Game, game_seeds
from ..ladders import CLAIMS, RunRecord
from ..play import frames
from ..presentation import wording
from ..presentation.pages import page
from ..verdicts import (
    Results,
    Verdict,
    findings,
    first_move_advantage,
    headline,
    part_text,
    ratings,
)
from .heatmaps import Heatmap, is_dark

_MOST_GAMES = 1500
"""Past this many, a page holds the games of neighbouring players only."""
_MOST_PLIES = 5000
"""A longer game is left to `replay`."""


def _styles(heatmap: Heatmap) -> list[list[list[str]]]:
    """Each tile's CSS, by panel, row and column."""
    colours = heatmap.colours([[[t.value for t in row] for row in p.tiles] for p in heatmap.panels])
    codes = np.rint(colours * 255).astype(int) @ [1 << 16, 1 << 8, 1]
    inks = np.where(is_dark(colours), ";color:#fff", "")
    style = np.vectorize("background:#{:06x}{}".format, [object])
    return style(codes, inks).tolist()


def _cells(results: Results, game: Game | None) -> dict[str, Any]:
    """What a click on a cell shows, by the numbers of its board and players."""
    place = {name: index for index, name in enumerate(results.players)}
    games = {board: game and game.on(board) for board in results.boards}
    everything = 3 * len(results.data["cells"]) <= _MOST_GAMES
    cells = {}
    for cell in results.data["cells"]:
        board, first, second = cell["board"], cell["first"], cell["second"]
        estimates = results.cell_estimates(board, first, second)
        more = " or more" if cell["distinct_games"] >= results.data["distinct_cap"] else ""
        figures = {
            "Games": f"{cell['games']:,}, of which {cell['distinct_games']:,}{more} differ",
            "Wins, draws, losses": f"{cell['wins']:,}, {cell['draws']:,}, {cell['losses']:,}",
            "Share": wording.share_text(estimates["share"]),
        }
        if results.has_score:
            figures["Score difference"] = wording.diff_text(estimates["diff"])
        if any(cell["forfeits"]):
            figures["Forfeits by first, second"] = "{}, {}".format(*cell["forfeits"])
        if "capped" in cell:
            figures["Draws at the move cap"] = f"{cell['capped']:,}"
        shown, played = {}, games[board]
        if played and (everything or abs(place[first] - place[second]) == 1):
            for kind, example in cell["examples"].items():
                chance = int(
                    game_seeds(results.data["seed"], board, example["number"], 1)[0, CHANCE]
                )
                moves = list(map(int, example["moves"].split()))
                if len(moves) <= _MOST_PLIES:
                    shown[kind] = {"number": example["number"], **frames(played, chance, moves)}
        key = f"{results.boards.index(board)},{place[first]},{place[second]}"
        replay = [f"--board={board}", f"--first={first}", f"--second={second}"]
        cells[key] = {
            "figures": list(figures.items()),
            "games": shown,
            "replay": shlex.join(replay),
        }
    return cells


def _weight_rows(results: Results) -> tuple[list[str], dict[str, list[str]]]:
    """The table players, and each row of their tables as text."""
    tables = {n: r["player"] for n, r in results.roster.items() if r["player"]["kind"] == "table"}

    def flat(data: Mapping[str, Any], prefix: str = "") -> dict[str, float]:
        rows = {}
        for key, value in data.items():
            if isinstance(value, dict):
                rows |= flat(value, prefix if key == "weights" else f"{prefix}{key} ")
            elif key != "kind":
                rows[prefix + key] = value
        return rows

    columns = [flat({"temperature": 0, **table}) for table in tables.values()]
    names = sorted(
        dict.fromkeys(n for column in columns for n in column), key=lambda n: n.count(" ")
    )
    return list(tables), {n: [f"{c[n]:g}" if n in c else "" for c in columns] for n in names}


def report_html(
    verdict: Verdict,
    heatmaps: Mapping[str, Heatmap],
    game: Game | None,
    run: RunRecord | None,
    pictures: Mapping[str, bytes],
) -> str:
    """Without `game`, cells open their figures but no games."""
    results = verdict.results
    fits = {results.board_name(board): ratings(results, [board]) for board in results.boards}
    if len(fits) > 1:
        fits = {"All boards": ratings(results, results.boards), **fits}
    curves = {}
    if run and run.training:
        from .learning_plot import learning_pngs

        curves = learning_pngs(run.training.curves)
    return page(
        "report.html",
        part_text=part_text,
        results=results,
        verdict=verdict,
        headline=headline(verdict),
        findings=findings(verdict),
        claims=[claim for claim in CLAIMS if claim in CLAIMS[:4] or claim in results.claims.claims],
        heatmaps=[(name, heatmap, _styles(heatmap)) for name, heatmap in heatmaps.items()],
        advantage=lambda board, player: first_move_advantage(results, board, player),
        fits=fits,
        weights=_weight_rows(results),
        run=run,
        pictures=pictures,
        curves=curves,
        page={
            "players": results.players,
            "boards": results.data["board_names"],
            "scored": results.has_score,
            "opening": results.data["opening_plies"],
            "cells": _cells(results, game),
        },
    )
