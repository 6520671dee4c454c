"""`sweep number` and `tune`."""

import json
from pathlib import Path

import pytest
from small_games import TUNABLE, project

from ladderproof.agents.tables.table_agent import TableAgent
from ladderproof.evaluation import load_ladder

OWN = "--ladder ladder.toml --players hard --opening-plies 0 --workers 1"
TUNE = f"tune {OWN} --out run --games 1000"
QUICK_TUNE = f"tune {OWN} --out run --games 200"
EVEN = "--target first_player_win_rate=50%+-7%"


def saved(name="tuned"):
    return json.loads(Path(f"run/{name}.json").read_text())


def test_a_handicap_balances_the_seats_by_the_smallest_change(ladderproof):
    project(TUNABLE)
    said = ladderproof.output(f"{TUNE} {EVEN} --vary handicap=0:20")
    # The first player has 6 points more, so 5 and 6 are equally fair.
    tuned = saved()
    assert tuned["values"]["handicap"] in (5, 6) and "Met: change handicap from 0 to" in said
    assert tuned["metrics"]["turns"]["games"] == 1000 and tuned["seed"] != 42
    line = f"simulate {OWN} --set run/options.csv --no-plots --games 1000 --seed {tuned['seed']}"
    ladderproof.output(line, "--out", "again")
    assert json.loads(Path("again/metrics.json").read_text())["metrics"] == tuned["metrics"]
    assert "resumed" in ladderproof.output(f"{TUNE} {EVEN} --vary handicap=0:20 --resume")
    assert saved() == tuned
    ladderproof.output(f"{TUNE} {EVEN} --vary handicap=0:20 --workers 2")
    assert saved() == tuned


def test_two_targets_with_whole_and_fractional_numbers(ladderproof):
    project(TUNABLE + "\nTable.metrics = lambda self: {'firsts': self.points[0]}")
    ladderproof.output(f"{TUNE} {EVEN} --target firsts=20+-1 --vary handicap --vary edge")
    values = saved()["values"]
    assert type(values["handicap"]) is int and values["edge"] == pytest.approx(10 / 6, abs=0.2)
    assert values["handicap"] == pytest.approx(6 * values["edge"], abs=1.7)


def test_what_is_met_already_is_left_alone(ladderproof):
    project(TUNABLE)
    said = ladderproof.output(
        f"{QUICK_TUNE} --target first_player_win_rate=55%:99% --vary handicap=-3:3"
    )
    assert "nothing needs to change" in said and saved()["files"] == []


def test_a_target_out_of_reach_gets_the_nearest(ladderproof):
    project(TUNABLE)
    ran = ladderproof(f"{QUICK_TUNE} {EVEN} --vary handicap=-3:2")
    assert ran.status == 1 and saved()["values"] == {"handicap": 2}
    assert "Out of reach: first player win rate" in ran.out and "end of the range" in ran.out


def test_it_warns_when_the_ladder_stops_holding(ladderproof):
    project(TUNABLE, games=200, opening_plies=0)
    said = ladderproof.output(
        f"{QUICK_TUNE} --target score_difference=34:40 --vary handicap=-20:0 --set edge=3"
    )
    assert "Warning: the ladder" in said
    said = ladderproof.output(
        f"{QUICK_TUNE} --target score_difference=34:40 --vary handicap=-20:0 --vary edge"
    )
    assert "the ladder no longer holds" in said
    assert "The ladder still holds" in ladderproof.output(f"{TUNE} {EVEN} --vary handicap=0:9")


def test_it_writes_the_table_and_the_cards(ladderproof):
    project(TUNABLE + "\nTable.metrics = lambda self: {'firsts': self.points[0]}")
    ladderproof.output(f"{QUICK_TUNE} --target firsts=:10 --vary gain=-1:1 --no-tournament")
    table = load_ladder("ladder.toml", players=["run/table.toml"]).player("table")
    assert table.weights == saved()["values"] and table.weights["gain"] < 0
    line = "tune --game corporate-cards --games 100 --target turns=:99 --workers 1 --out run"
    ladderproof.output(line, "--vary", "Undercut.attack=8:9", "--no-tournament")
    assert "Undercut,offense,economy,attack 8," in Path("run/cards.csv").read_text()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (f"{EVEN} --vary handycap", "did you mean 'handicap'"),
        (f"{EVEN} --vary handicap=0:99", "give -20 to 20"),
        (f"{EVEN} --vary handicap=5:5", "leaves no choice"),
        (f"{EVEN} --vary handicap=5", "NAME=LOW:HIGH"),
        (f"{EVEN} --vary handicap --vary Handicap", "named twice"),
        (EVEN, "a number to --vary"),
        ("--vary handicap --target length=3", "unknown metric"),
        ("--vary handicap --target draw_rate=120%", "from 0% to 100%"),
        ("--vary handicap --target turns=-3", "at least 1 turn"),
        (f"--vary handicap {EVEN} --target draw_rate=70%", "add up to over 100%"),
    ],
)
def test_a_bad_request_is_refused_before_any_work(ladderproof, flags, words):
    project(TUNABLE)
    assert words in ladderproof.refusal(f"{TUNE} {flags}")
    assert not Path("run").exists()


def test_a_sweep_of_one_number_and_of_two(ladderproof):
    project(TUNABLE)
    said = ladderproof.output(f"sweep number handicap=-20:20:20 {OWN} --games 40 --out run")
    rates = [p["metrics"]["first_player_win_rate"]["value"] for p in saved("sweep")["points"]]
    assert rates == sorted(rates, reverse=True) and rates[0] > 0.9 > 0.1 > rates[2]
    assert "Changing handicap moves score difference" in said
    ladderproof.output(f"sweep number handicap=0,10 gain=-1,1 {OWN} --games 40 --out run")
    points = saved("sweep")["points"]
    assert [[*p["values"].values()] for p in points] == [[0, -1], [0, 1], [10, -1], [10, 1]]
    leads = [point["metrics"]["score_difference"]["value"] for point in points]
    assert leads[0] - leads[2] == pytest.approx(10)
    assert "give -20 to 20" in ladderproof.refusal(f"sweep number handicap=30 {OWN}")
    assert "one number or two" in ladderproof.refusal(f"sweep number a b c {OWN}")


def test_a_sweep_keeps_no_more_agents_than_it_has_seats(ladderproof, monkeypatch):
    project(TUNABLE)
    open_now, counts = set(), []
    begin = TableAgent.__init__

    def counted(agent, *words):
        begin(agent, *words)
        open_now.add(agent)
        counts.append(len(open_now))

    monkeypatch.setattr(TableAgent, "__init__", counted)
    monkeypatch.setattr(TableAgent, "close", lambda agent: open_now.discard(agent))
    ladderproof.output(f"sweep number handicap=-10:10 {OWN} --games 2 --no-plots")
    assert len(counts) > 40 and max(counts) - counts[-40] < 3
