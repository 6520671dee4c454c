"""The building of `report.html`, which is one file that works offline.

A step is two neighbouring tiers, and its share is the upper one's win rate between two, with draws
as half.
"""

import math
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from ...agents.core import MANNER_SETTINGS, Player
from ...envs.core import Game
from ..ladders import CLAIMS, DEFAULT_CLAIMS, RunRecord, TrainingSection, command_line
from ..presentation.charts import Line, line_chart
from ..presentation.pages import page
from ..presentation.players import player_words
from ..presentation.seats import side_noun
from ..verdicts import Results, Step, Verdict, first_move_advantage, headline, landmarks, part_text
from ..viewer import Viewer
from .advice import next_steps, run_believability, run_findings, run_placing, run_tone
from .cell_games import cell_data
from .heatmaps import tournament_heatmaps
from .patch import patch_tables
from .seat_tables import (
    PlaceColumns,
    boards_with_many_sides,
    boards_with_one_side,
    boards_with_two_sides,
    partner_rows,
    seat_rows,
    success_rows,
)
from .tables import landmark_rows, mistake_rows, rating_fits, rating_text, timing_rows
from .terminal import FIRST_TRAINED

_LEVEL_STEP_PIXELS, _PIXELS_PER_LOGIT = 24, 22


def _weight_rows(results: Results) -> tuple[list[str], dict[str, list[str]]]:
    """Return the names of the players that are weight tables, and their weights side by side.

    The dict maps each feature or setting to a text for each player, which is "" if it has none.
    """
    tables = {n: r["player"] for n, r in results.roster.items() if r["player"]["kind"] == "table"}

    def flattened(data: Mapping[str, Any], prefix: str = "") -> dict[str, float]:
        """Return the numbers in a table's nested JSON `data`, under names such as "endgame points".

        `prefix` holds the names of the sections that enclose `data`.
        """
        rows = {}
        for key, value in data.items():
            if isinstance(value, dict):
                rows |= flattened(value, prefix if key == "weights" else f"{prefix}{key} ")
            elif key != "kind":
                rows[prefix + key] = value
        return rows

    columns = [
        flattened({"temperature": 0} | {k: v for k, v in table.items() if k not in MANNER_SETTINGS})
        for table in tables.values()
    ]
    names = sorted(
        dict.fromkeys(n for column in columns for n in column), key=lambda n: n.count(" ")
    )
    return list(tables), {n: [f"{c[n]:g}" if n in c else "" for c in columns] for n in names}


def _step_state(step: Step) -> tuple[str, str]:
    """Return a step's CSS class in the picture of the ladder, and the word beside its share."""
    statuses = {j.status for claim, j in step.judgements.items() if j.decides or claim == "order"}
    if "fails" in statuses:
        return "fails", "fails"
    if step.flag:
        return step.flag, step.flag
    return ("undecided", "unproved") if "undecided" in statuses else ("holds", "")


def _step_height(step: Step) -> int:
    """Return a step's height in the picture, in pixels. Equal gaps in Elo are equally tall."""
    share = min(max(step.share.value, 0.5), 0.99)
    return round(_LEVEL_STEP_PIXELS + _PIXELS_PER_LOGIT * math.log(share / (1 - share)))


def _training_values(training: TrainingSection | None) -> dict[str, Any]:
    """Return what the templates need to show a training run, such as its learning curves."""
    if not training:
        return {}
    trials = training.curves.trials

    def lines(key: str) -> dict[str, Line]:
        """Return the curves of one figure that was measured during training, as (steps, value).

        `key` names a field of `Checkup`, which has a value for each board or for each feature. The
        curves are keyed likewise.
        """
        names = vars(trials[-1])[key] if trials else ()
        return {n: [(t.steps, vars(t)[key][n]) for t in trials if n in vars(t)[key]] for n in names}

    titles = {"old_share": "Share against the old table"}
    titles["half_share"] = "Share against itself at half the training"
    titles["win_rate"] = f"Win rate against {training.curves.partner}"
    strength = [
        line_chart(title, "steps", [*found.values()], rate=True, level=0.5)
        for key, title in titles.items()
        if (found := lines(key))
    ]
    weights = [line_chart(row, "steps", [line], level=0) for row, line in lines("weights").items()]
    return {
        "charts": {"strength": strength, "weights": weights},
        "first_table": FIRST_TRAINED.format(training.kind),
    }


def _seat_values(results: Results, in_turns: bool) -> dict[str, Any]:
    """Return what the templates need to tell of seats, teams and partners.

    `in_turns` says that the seats are known never to choose at once.
    """
    two_sided = boards_with_two_sides(results)
    seatings = [*map(results.seating, results.boards)]
    return {
        "has_first_mover": in_turns and all(seating.is_duel for seating in seatings),
        "two_sided": two_sided,
        "two_sided_names": [*map(results.board_name, two_sided)],
        "noun": side_noun(map(results.seating, two_sided)),
        "advantage": partial(first_move_advantage, results),
        "many_sided": boards_with_many_sides(results),
        "one_sided": boards_with_one_side(results),
        "by_side": seat_rows(results),
        "success": success_rows(results),
        "partners": partner_rows(results),
        "rotates": any(len(seating.places) > 1 for seating in seatings),
        "are_duels": all(seating.is_duel for seating in seatings),
    }


def training_html(run: RunRecord) -> str:
    """Return the page of a training run that played no tournament."""
    return page("training.html", run=run, **_training_values(run.training))


def report_html(
    verdict: Verdict,
    game: Game | None,
    run: RunRecord | None,
    folder: Path,
    players: Mapping[str, Player],
    colour_blind: bool = False,
) -> str:
    """Return the HTML of a tournament's page. The commands that it suggests name `folder`.

    Without `game`, clicking a heatmap's tile shows its figures but no games. The networks among
    `players` give the reasons for their moves.
    """
    results = verdict.results
    anchor = run and run.anchor
    in_turns = game is not None and not any(game.on(b).simultaneous for b in results.boards)
    heatmaps = tournament_heatmaps(results, colour_blind, in_turns)
    viewer = Viewer(game, results.data["opening_plies"])
    cells = cell_data(results, game, players, viewer)
    shown_heatmaps = ["win_rate", "score_diff"] if results.has_score else ["win_rate"]
    watched = run_believability(verdict, run)
    board_names = {str(board): results.board_name(board) for board in results.boards}
    return page(
        "report.html",
        results=results,
        verdict=verdict,
        run=run,
        headline=headline(verdict),
        placing=run_placing(verdict, run),
        folder=folder.as_posix(),
        words={
            name: player_words(row["player"], lambda board: board_names.get(board, board))
            for name, row in results.roster.items()
        },
        mistakes=mistake_rows(results, watched),
        against="the novice" if any(each.against == "novice" for each in watched) else "itself",
        landmarks=landmark_rows(results, landmarks(verdict, run.landmarks if run else ())),
        patch_tables=patch_tables(run.build.patch) if run and run.build and run.build.patch else [],
        tone=run_tone(verdict, run),
        findings=run_findings(verdict, run, may_name_folder=True),
        next_steps=next_steps(verdict, run),
        claims=[claim for claim in CLAIMS if claim in (*DEFAULT_CLAIMS, *results.claims.claims)],
        heatmaps={name: heatmaps[name] for name in shown_heatmaps},
        anchor=anchor,
        fits=rating_fits(results, anchor),
        rating_text=rating_text,
        timing=run and run.timing and timing_rows(results, run.timing),
        weights=_weight_rows(results),
        place_columns=PlaceColumns(results, in_turns),
        seats=_seat_values(results, in_turns),
        part_text=part_text,
        step_state=_step_state,
        step_height=_step_height,
        viewer=viewer,
        page={
            "players": results.players,
            "boards": results.data["board_names"],
            "replay": command_line("replay", folder),
            "explain": command_line("explain", run=folder),
            "cells": cells,
        },
        **_training_values(run and run.training),
    )
