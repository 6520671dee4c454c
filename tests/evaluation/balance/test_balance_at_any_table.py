"""`simulate`, `--impact`, `tune` and the sweeps, at tables that are no duel."""

import json
import shlex
from pathlib import Path

import numpy as np
import pytest
from table_pieces import write_ladder

from ladderproof.evaluation.balance.sides import joint_win_rates, side_verdicts, spread_of
from ladderproof.evaluation.stats import Moments

QUICK = "--ladder ladder.toml --workers 1 --out run"
SEATS = ["first", "second", "third", "fourth"]


def saved(name):
    return json.loads(Path("run", name).read_text())


def values(metrics):
    return {name: metric["value"] for name, metric in metrics.items()}


def test_a_planted_seat_advantage_is_found_and_shown(ladderproof):
    write_ladder("Darts")
    text = ladderproof.output(f"simulate {QUICK} --set head_start=4 --games 300")
    batch = saved("metrics.json")
    rates = [batch["metrics"][f"{seat}_player_win_rate"]["value"] for seat in SEATS]
    assert sum(rates) == pytest.approx(1, abs=1e-4)
    assert batch["metrics"]["win_rate_spread"]["value"] == pytest.approx(np.ptp(rates), abs=1e-5)
    assert batch["metrics"]["win_rate_spread"]["low"] > 0.1
    assert "An even win rate is 25.0%" in text and "Above even: the fourth player" in text
    assert (batch["format"], batch["settings"]["opening plies"]) == (2, 0)
    assert "Above even: the fourth player" in Path("run/report.html").read_text()
    gate = "gate --metrics run --range"
    assert ladderproof(gate, "win_rate_spread=:10%").status == 1
    assert ladderproof(gate, "fourth_player_win_rate=40%:").status == 0


@pytest.mark.parametrize("sides", [3, 8])
def test_even_seats_are_seldom_called_uneven(sides):
    wins = np.random.default_rng(sides).multinomial(100, [1 / sides] * sides, 500).tolist()
    runs = [joint_win_rates([Moments(100, n, n) for n in run], 1, 100) for run in wins]
    assert np.mean([{*side_verdicts(rates)} != {"not shown"} for rates in runs]) <= 0.06
    assert np.mean([spread_of(rates).low > 0 for rates in runs]) <= 0.025


@pytest.mark.parametrize(
    ("board", "players", "seated"),
    [
        (4, "easy,hard,hard,easy", ["easy", "hard", "hard", "easy"]),
        (3, "hard,easy", ["hard", "easy", "easy"]),
        ("teams", "hard,easy", ["hard", "easy", "hard", "easy"]),
        (1, "easy", ["easy"]),
    ],
)
def test_players_are_seated_and_their_games_repeat(ladderproof, board, players, seated):
    write_ladder("Darts")
    ladderproof.output(f"simulate {QUICK} --no-plots --games 20 --board {board} --players", players)
    batch = saved("metrics.json")
    assert batch["players"] == seated
    Path("hard.toml").unlink()
    replayed = ladderproof.output("replay run --number 3")
    assert all(
        f"{name} ({seat})" in replayed for name, seat in zip(seated[1:], SEATS[1:], strict=False)
    )
    write_ladder("Darts")
    ladderproof.output(
        "", *shlex.split(saved("setup.json")["command"])[1:], "--out", "again", "--workers", 1
    )
    assert json.loads(Path("again/metrics.json").read_text()) == batch


def test_what_does_not_fit_the_table_is_refused(ladderproof):
    write_ladder("Darts")
    assert "3 players for 4 seats" in ladderproof.refusal(f"simulate {QUICK} --players a,b,c")
    assert "game for one" in ladderproof.refusal(f"simulate {QUICK} --board 1 --players easy,hard")
    tune = f"tune {QUICK} --vary head_start"
    assert "success_rate" in ladderproof.refusal(f"{tune} --board 1 --target first_player=50%")
    both = "--target first_player_win_rate=60%: --target third_player_win_rate=50%:"
    assert "over 100%" in ladderproof.refusal(f"{tune} {both}")


def test_boards_of_every_size_share_a_run(ladderproof):
    write_ladder("Darts")
    boards = "--boards 2,3,teams,coop --players hard,easy --set head_start=5"
    text = ladderproof.output(f"simulate {QUICK} --games 100 {boards}")
    run = saved("matchups.json")
    three, coop = run["tables"]
    assert run["settings"]["opening plies"] == [2, 0, 0, 0]
    first, second, third = (rate["value"] for rate in three["win_rates"])
    assert abs(first - second) < 0.1 and third > 0.45  # The better player sat everywhere.
    assert all(board["share"]["high"] < 0.5 for board in run["boards"])
    assert len(coop["win_rates"]) == 1 and "Above even: the third player on board 3" in text
    page = Path("run/report.html").read_text()
    ladderproof.output("report run")
    assert Path("run/report.html").read_text() == page


def test_boards_show_how_hard_a_puzzle_is(ladderproof):
    write_ladder("Lock")
    text = ladderproof.output(f"simulate {QUICK} --no-plots --games 200 --boards 4,7")
    hard, easy = (table["win_rates"][0] for table in saved("matchups.json")["tables"])
    assert hard["high"] < easy["low"] and "Success runs from" in text


@pytest.mark.parametrize(("board", "worth"), [(3, 2 / 3), (8, 7 / 8), ("teams", 0.5)])
def test_a_piece_is_measured_against_an_even_part(ladderproof, board, worth):
    write_ladder("GiftDarts")
    ladderproof.output(f"simulate {QUICK} --no-plots --impact --games 20 --board {board}")
    impact = saved("metrics.json")["impact"]
    assert values(impact) == pytest.approx({"lead": worth, "feather": 0}, abs=1e-5)
    assert impact["lead"]["verdict"] == "overpowered"


def test_with_one_side_a_piece_is_worth_the_success_that_it_adds(ladderproof):
    write_ladder("GiftDarts")
    ladderproof.output(f"simulate {QUICK} --impact --games 200 --board coop --players easy")
    batch = saved("metrics.json")
    failures, lead = 1 - batch["metrics"]["success_rate"]["value"], batch["impact"]["lead"]
    assert lead["low"] < failures < lead["high"] and batch["impact"]["feather"]["value"] == 0


@pytest.mark.parametrize(("board", "loss"), [(3, 1 / 3), (1, 1)])
def test_a_barred_side_loses_its_whole_part_though_all_choose_at_once(ladderproof, board, loss):
    write_ladder("Volley")
    ladderproof.output(
        f"simulate {QUICK} --no-plots --impact --games 40 --players hard --board", board
    )
    shot = saved("metrics.json")["impact"]["shot"]
    assert shot["barred"]["value"] == pytest.approx(loss, abs=1e-5)
    assert shot["verdict"] == "overpowered"


def test_tune_evens_the_seats(ladderproof):
    write_ladder("Darts")
    goal = "--set head_start=6 --vary head_start=0:8 --target win_rate_spread=:15% --games 400"
    ladderproof.output(f"tune {QUICK} --no-plots --no-tournament --board 3 {goal}")
    tuned = saved("tuned.json")
    assert tuned["values"]["head_start"] == 0
    assert tuned["metrics_before"]["win_rate_spread"]["low"] > 0.15


def test_tune_reaches_a_rate_of_success(ladderproof):
    write_ladder("Darts")
    goal = "--vary head_start=0:8 --target success_rate=75%:95% --games 200 --players easy"
    ladderproof.output(f"tune {QUICK} --no-plots --board 1 {goal}")
    tuned = saved("tuned.json")
    assert 3 <= tuned["values"]["head_start"] <= 6 and tuned["ladder"]["holds"] is not None


@pytest.mark.parametrize("board", [3, "teams", "coop", 1])
def test_sweeps_run_at_any_table(ladderproof, board):
    write_ladder("Darts")
    sweep = f"{QUICK} --no-plots --games 60"
    ladderproof.output(f"sweep weight good --values -3,1 {sweep} --board {board}")
    worse, same = (p["metrics"]["share_against_unchanged"] for p in saved("sweep.json")["points"])
    assert worse["high"] < 0.5 == pytest.approx(same["value"])
    grids = ladderproof.output(f"sweep number head_start=0,9 good=0,1 {sweep} --board {board}")
    assert {3: "win rate spread", "teams": "first team win rate"}.get(board, "success") in grids
    Path("bad.toml").write_text("[weights]\ngood = -1\n")
    blend = f"sweep blend --from bad.toml --to hard --points 2 --boards {board}"
    ladderproof.output(f"{blend} {sweep} --out blend")
    points = json.loads(Path("blend/sweep.json").read_text())["points"]
    assert points[1]["share"]["high"] < 0.5 < points[2]["share"]["low"]
