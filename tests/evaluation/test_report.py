import csv

import numpy as np
import pytest
from ladders import write_ladder
from small_games import FORCED, project

from ladderproof.evaluation import run_tournament
from ladderproof.evaluation.presentation.drawing import plain_style
from ladderproof.evaluation.reports.heatmap_picture import heatmap_figure
from ladderproof.evaluation.reports.heatmaps import tournament_heatmaps
from ladderproof.evaluation.verdicts import Results

NAMES = ["</script><img src=x onerror=alert(1)>", "$5 or $\\bad{", "=1+1", "Трудный 難"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    players = [
        {"name": n, "like": like}
        for n, like in zip(NAMES, ["easy", "medium", "blended-hard", "hard"], strict=True)
    ]
    players[2]["probe"] = True
    return folder, run_tournament(
        write_ladder(folder / "l.toml", *players, boards=[4, 6]), out=folder
    ).results


def test_names_stay_text_in_the_csv(run):
    rows = csv.DictReader((run[0] / "results.csv").read_text(encoding="utf-8-sig").splitlines())
    assert {row["first"] for row in rows} == {*NAMES[:2], "'=1+1", NAMES[3]}


def test_heatmaps_show_each_seat_from_the_rows_side_with_names_as_text(run):
    heatmaps, cell = tournament_heatmaps(run[1]), run[1].cell(4, NAMES[0], NAMES[3])
    first, second = heatmaps["win_rate"].panels[:2]
    assert first.tiles[0][3].spoken == f"{2 * cell['wins']}% wins, {2 * cell['draws']}% draws"
    assert second.tiles[3][0].value == 2 * cell["losses"] + cell["draws"]
    score = heatmaps["score_diff"]
    assert (score.low, score.panels[1].tiles[3][0].value) == (-score.high, -cell["mean_diff"])
    with plain_style(NAMES):
        texts = {text.get_text(): text for text in heatmap_figure(score).axes[0].texts}
    assert "=1+1 †" in texts
    assert not texts[NAMES[1]].get_parse_math()


def test_heatmaps_say_when_some_cells_played_more_games_than_the_rest(run):
    data = run[1].data
    first, *others = data["cells"]
    grown = Results({**data, "format": 4, "cells": [{**first, "games": 100}, *others]})
    assert "50 games a cell" in repr(tournament_heatmaps(run[1])["score_diff"])
    assert "50 or more games a cell" in repr(tournament_heatmaps(grown)["score_diff"])


def test_a_cell_of_draws_does_not_look_like_one_of_losses(tmp_path):
    drawn = run_tournament(project(FORCED, folder=tmp_path, games=2), workers=1).results
    heatmap = tournament_heatmaps(drawn)["win_rate"]
    tile = heatmap.panels[0].tiles[0][1]
    assert (tile.text, tile.below) == ("0%", "100% draws")
    assert np.ptp(heatmap.colours([tile.value, 0]), axis=0).max() > 0.5
