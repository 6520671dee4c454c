"""One newcomer against the field, anchored ratings, and the time of a move."""

import json
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from ladders import write_ladder, write_table
from small_games import project

from ladderproof.evaluation import load_results
from ladderproof.evaluation.stats.intervals import Rate
from ladderproof.evaluation.stats.ratings import ELO, Meeting, fit_ratings
from ladderproof.evaluation.verdicts.field import place_among

QUICK = "--no-plots --workers 1"
PLAY = f"tournament ladder.toml {QUICK}"


def read(name, folder="runs/tournament"):
    return json.loads(Path(folder, name).read_text(encoding="utf-8"))


@pytest.fixture
def ladder(ladderproof):
    return write_ladder("ladder.toml", "easy", "medium", "hard", boards=[5, 6], games=40)


def test_a_gauntlet_plays_the_newcomers_part_of_the_round_robin(ladderproof, ladder):
    ladderproof.output(PLAY, "--out", "all")
    told = ladderproof.output(PLAY, "--gauntlet", "medium")
    assert "medium stands above easy, below hard on 5×5 and 6×6." in told
    whole, data = load_results("all"), read("gauntlet.json")
    cells = [c for c in whole.data["cells"] if [c["first"], c["second"]].count("medium") == 1]
    assert sorted(map(str, data["cells"])) == sorted(map(str, cells))
    for row in data["shares"]:
        share = whole.share(row["board"], "medium", row["opponent"])
        assert [*row["share"].values()] == pytest.approx(share[:3], abs=1e-6)
    for row in data["standings"]:
        mean = np.mean([whole.share(row["board"], "medium", o).value for o in ("easy", "hard")])
        assert row["field"]["low"] < row["field"]["value"] == pytest.approx(mean)


def test_a_field_of_one_has_that_players_interval(ladderproof, ladder):
    ladderproof.output(PLAY, "--players", "easy", "--gauntlet", "medium")
    data = read("gauntlet.json")
    assert [row["field"] for row in data["standings"]] == [row["share"] for row in data["shares"]]


def test_a_file_runs_it_on_any_workers_resumes_and_replays(ladderproof, ladder):
    write_table("hard.toml", openness=1)
    line = f"{PLAY} --gauntlet hard.toml --anchor new-hard=1000"
    ladderproof.output(line, "--out", "two", "--workers", 2)
    ladderproof.output(line)
    assert "resumed 480 games" in ladderproof.output(line, "--resume")
    assert read("gauntlet.json") == read("gauntlet.json", "two")
    assert "easy (first) against new-hard" in ladderproof.output("replay two --first easy")
    assert "new-hard moves" in ladderproof.output("explain --run two --ply 2")
    assert "did not play" in ladderproof.refusal("replay two --first easy --second hard")
    assert "is for a round robin" in ladderproof.refusal(line, "--check")
    assert "nobody to play" in ladderproof.refusal(f"{PLAY} --players easy --gauntlet easy")


def test_a_newcomer_that_no_place_fits_is_not_given_one():
    wins, loses = Rate(0.8, 0.7, 0.9, 50), Rate(0.2, 0.1, 0.3, 50)
    assert place_among({"a": loses, "b": wins}) == "out of order: above b, yet below a"


def test_an_anchored_interval_is_that_of_the_gap():
    chain = [Meeting(0, 1, 400, 200), Meeting(1, 2, 400, 200)]
    fit = fit_ratings(chain, prior=0, seat_term=False, anchor=(0, 1500))
    step = 1.959964 * ELO / np.sqrt(400 / 4)
    assert fit.elo == pytest.approx([1500] * 3)
    assert fit.error == pytest.approx([0, step, step * np.sqrt(2)])


def test_an_anchor_moves_no_gap_and_can_be_changed_afterwards(ladderproof):
    def ratings():
        rows = read("verdict.json")["ratings"][:2]
        return [row["elo"] for row in rows], [row["error"] for row in rows]

    project(anchor="easy=1500", games=10)
    assert "Elo, with easy at 1500" in ladderproof.output(PLAY)
    (easy, hard), (fixed, error) = ratings()
    assert (easy, fixed) == (1500, 0)
    ladderproof.output("report runs/tournament --anchor hard")
    assert ratings() == ([pytest.approx(easy - hard), 0], [error, 0])
    assert "with hard fixed at 0" in Path("runs/tournament/report.html").read_text("utf-8")
    assert read("run.json")["anchor"] == {"player": "hard", "rating": 0}
    assert "did you mean 'hard'" in ladderproof.refusal(PLAY, "--anchor", "hrad=3")
    assert "is no rating" in ladderproof.refusal(PLAY, "--anchor", "hard=nan")
    assert "Elo" not in ladderproof.output(PLAY, "--players", "hard")


def test_moves_are_timed_after_a_warm_up_and_stay_out_of_the_results(ladderproof, monkeypatch):
    def clock():
        """Each tier's first game of eight moves is slow, and so is one move after it."""
        for seconds in 2 * ([9] * 8 + [0.105] + [0.001] * 103):
            yield from (0, seconds)

    project(games=4)
    ladderproof.output(PLAY, "--out", "plain")
    module = import_module("ladderproof.evaluation.verdicts.in_play.move_times")
    monkeypatch.setattr(module, "perf_counter", clock().__next__)
    assert ladderproof.output(PLAY, "--timing").count("2 ms (100 ms)") == 2
    assert [(row["moves"], row["slowest"]) for row in read("run.json")["timing"]] == [
        (104, 0.105)
    ] * 2
    for name in ("results.json", "verdict.json"):
        assert Path("plain", name).read_bytes() == Path("runs/tournament", name).read_bytes()
