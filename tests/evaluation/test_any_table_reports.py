"""What a tournament writes at every kind of table, and the commands that open it again."""

import csv
import json
import re
import shlex
import shutil

import numpy as np
import pytest
from any_table import game_name
from playwright.sync_api import expect

from ladderproof.envs.core import InputError, game_seeds
from ladderproof.envs.registry import make_game
from ladderproof.evaluation import load_ladder, run_tournament
from ladderproof.evaluation.comparing.retraining import judge_retrain, rank_candidates
from ladderproof.evaluation.gates.baseline import load_baseline
from ladderproof.evaluation.play import transcript
from ladderproof.evaluation.reports.heatmaps import tournament_heatmaps
from ladderproof.evaluation.running import Arena
from ladderproof.evaluation.stats import win_rate_at_table
from ladderproof.evaluation.stats.sequential import log_likelihood_ratio, sprt_bounds
from ladderproof.evaluation.viewer import ShownGame, Viewer

BOARDS = [1, 4, "teams", "coop"]
GAMES = 20


def write_ladder(folder, game="Darts", boards=BOARDS, hard=1.0, more=""):
    path = folder / "ladder.toml"
    path.write_text(
        f"""format = 1
game = "{game_name(game)}"
games = {GAMES}
{f"boards = {json.dumps(boards)}" if boards else ""}
{more}
[[player]]
name = "easy"
bot = "random"
[[player]]
name = "hard"
weights = {{ good = {hard} }}
"""
    )
    return path


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """The folder and the results of one ladder on four kinds of table."""
    folder = tmp_path_factory.mktemp("tables")
    verdict = run_tournament(write_ladder(folder), out=folder / "run", workers=1)
    return folder / "run", verdict.results


def test_the_heatmap_has_plain_win_rates_and_is_coloured_about_an_even_one(run):
    _, results = run
    heatmap = tournament_heatmaps(results)["win_rate"]
    (solo,), (four,), teams, (coop,) = heatmap.by_board()
    assert [len(row) for row in solo.tiles] == [1, 1]
    assert [panel.role for panel in teams] == [
        "in the first and third seats",
        "in the second and fourth seats",
    ]
    assert four.tiles[0][0][:3] == (50, "25%", "even: 25%")
    points = sum(place["points"] for place in results.cell(4, "hard", "easy")["places"])
    rate = points / (12 * 4 * GAMES)
    assert four.tiles[1][0].text == f"{100 * rate:.0f}%"
    assert four.tiles[1][0].value == pytest.approx(100 * 3 * rate / (2 * rate + 1))
    assert coop.tiles[0][1].value == 100 * results.cell("coop", "easy", "hard")["wins"] / (
        3 * GAMES
    )


def test_the_files_tell_of_seats_success_and_partners(run):
    folder, results = run
    verdict = json.loads((folder / "verdict.json").read_text())
    assert verdict["format"] == 2
    assert {row["board"] for row in verdict["first_move"]} == {"teams"}
    assert sum(row["win_rate"]["value"] for row in verdict["seats"]) == pytest.approx(1, abs=1e-5)
    success = {(row["board"], row["player"]): row["rate"]["value"] for row in verdict["success"]}
    assert success[1, "hard"] == results.cell(1, "hard", "hard")["wins"] / GAMES
    assert [row["gain"]["low"] > 0 for row in verdict["partners"]] == [True]
    assert [step.get("even") for step in verdict["steps"]] == [None, 0.25, None, None]

    with (folder / "results.csv").open(encoding="utf-8-sig") as file:
        rows = {(row["board"], row["first"], row["second"]): row for row in csv.DictReader(file)}
    even = rows["4", "easy", "easy"]
    assert (even["seats"], even["sides"], even["win_rate"]) == ("4", "4", "0.25")

    page = (folder / "report.html").read_text()
    assert "fourth seat" in page and "Does a better partner help?" in page
    assert not re.search(r"(?i)moving (first|second)<|first mover|exploit", page)


def test_replay_gives_each_seat_the_games_that_were_counted(run, ladderproof, tmp_path):
    verdict = run_tournament(write_ladder(tmp_path, boards=[3]), games=4, out=tmp_path, workers=1)
    places = verdict.results.cell(3, "hard", "easy")["places"]
    for seat, place in zip(("first", "second", "third"), places, strict=True):
        games = [
            ladderproof.output("replay", tmp_path, "--seat", seat, "--number", n) for n in "0123"
        ]
        assert sum(f"hard ({seat}) wins" in text for text in games) == place["wins"]

    folder, _ = run
    assert re.search(
        r"A (success|failure), with a score of",
        ladderproof.output("replay", folder, "--board", "1"),
    )
    assert "hard in the first and third seats" in ladderproof.output(
        "replay", folder, "--board", "teams"
    )
    flags = "--board", "4", "--seat", "3", "--number", "0"
    assert "hard moves as player 3" in ladderproof.output(
        "explain", "--run", folder, *flags, "--ply", "2"
    )
    for wrong, fix in (
        (["--board", "4", "--seat", "5"], "give 1 to 4"),
        (["--board", "4", "--seat", "2"], "--number"),
        (["--board", "teams", "--seat", "2", "--number", "0"], "swap --first and --second"),
    ):
        assert fix in ladderproof.refusal("replay", folder, *wrong)


def test_choices_made_at_once_stand_together():
    game, moves = make_game(game_name("Raid")), [2, 3, 0, 1, 1, 1, 1, 0, 2]
    state, actions = game.new_state(0), []
    for move in moves:
        (action,) = (each for each in state.legal_actions() if state.action_name(each) == str(move))
        actions.append(action)
        state.play(action)
    text = transcript(game, 0, actions, "abc")
    assert "2. b (second): 3\n3. c (third): 0\n" in text
    assert text.endswith("b (second) wins, with scores of 0, 4 and 0.")
    seeds = game_seeds(0, game.board, 0, 1)[0].tolist()
    (shown,) = Viewer(game, 0).add([ShownGame(game, 0, seeds, actions, "abc", [None] * 3)])
    assert (shown["sealed"], shown["frames"][-1][2:-1]) == ([2, 5, 8], [0, 4, 0])


def test_a_gauntlet_agrees_with_the_round_robin(run, ladderproof, tmp_path):
    _, results = run
    out = tmp_path / "gauntlet"
    ladderproof.output(
        "tournament", write_ladder(tmp_path), "--gauntlet", "hard", "--out", out, "--workers", "1"
    )
    saved = json.loads((out / "gauntlet.json").read_text())
    for row in saved["standings"]:
        share = results.share(row["board"], "hard", "easy")
        assert [*row["field"].values()] == pytest.approx(share[:3], abs=1e-5)
    assert "stands above easy" in ladderproof.output("report", out)
    for board in BOARDS:
        assert "hard" in ladderproof.output("replay", out, "--board", board)
    assert "--second" in ladderproof.refusal("replay", out, "--board", "4", "--first", "easy")


def test_diff_finds_a_changed_player_at_every_table(run, ladderproof, tmp_path):
    shutil.copytree(run[0], tmp_path / "before")
    after = tmp_path / "after"
    ladderproof.output(
        "tournament",
        write_ladder(tmp_path, hard=-1),
        "--out",
        after,
        "--no-plots",
        "--workers",
        "1",
    )
    ladderproof.output("diff", tmp_path / "before", after, "--out", tmp_path / "diff")
    cells = json.loads((tmp_path / "diff" / "diff.json").read_text())["cells"]
    assert {cell["board"] for cell in cells if cell["win"]["real"]} == {*BOARDS}
    assert not any(c["win"]["change"] for c in cells if c["first"] == c["second"] == "easy")
    assert "not graduated" in ladderproof.output("history", tmp_path)


def test_the_gate_holds_a_ladder_at_every_table(ladderproof, tmp_path):
    baseline = tmp_path / "baseline.json"
    gate = "gate", write_ladder(tmp_path), "--baseline", baseline, "--workers", "1"
    ladderproof.output(*gate, "--init")
    assert "All 14 cells match" in ladderproof.output(*gate)
    write_ladder(tmp_path, hard=-1)
    assert "it plays weaker" in ladderproof(*gate).out

    stored = json.loads(baseline.read_text())
    assert stored["format"] == 2
    for sides in (None, 3, [[[0]]], [[[0]], [[0], [1], [2]], *stored["settings"]["sides"][2:]]):
        baseline.write_text(
            json.dumps(stored | {"settings": stored["settings"] | {"sides": sides}})
        )
        with pytest.raises(InputError, match="don't fit"):
            load_baseline(baseline)


def test_compare_and_a_retrain_tell_the_better_player(ladderproof, tmp_path):
    path = write_ladder(tmp_path, more='[[player]]\nname = "worst"\nweights = { good = -1 }')
    flags = "--ladder", path, "--workers", "1", "--elo1", "60"
    text = ladderproof.output("compare", "hard", "easy", *flags, "--check")
    assert re.search(r"At a table of easy, hard wins \d+% on board 4 \(even: 25%\)", text)
    assert "hard is the stronger" in ladderproof.output("compare", "easy", "hard", *flags)

    ladder = load_ladder(path)
    with Arena(workers=1) as arena:
        retrain = judge_retrain(ladder, "hard", ladder.entrants[1], arena)
        ranked = rank_candidates(
            load_ladder(path, boards=[3]), {n: ladder.player(n) for n in ("easy", "hard")}, arena
        )
    assert retrain.outcome == "stronger"
    alone, *with_others = (board.gauntlet for board in retrain.boards)
    assert alone is None and all(gain and 0 < gain.value < 1 for gain in with_others)
    assert [*ranked] == ["hard", "easy"]


def test_the_sequential_test_weighs_an_even_result_as_no_lead_at_eight_sides():
    sides, pot = 8, 840

    def ratio(elo):
        """The ratio after openings whose outright wins are as many as this lead predicts."""
        rate = win_rate_at_table(1 / (1 + 10 ** (-elo / 400)), sides)
        counts = np.zeros(sides * pot + 1)
        counts[[0, 2 * pot]] = 4000 * np.array([1 - rate * sides / 2, rate * sides / 2])
        return log_likelihood_ratio(counts.tolist(), 0, 20, sides)

    low, high = sprt_bounds()
    assert ratio(0) < low and ratio(20) > high
    assert abs(ratio(10)) < 1


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_a_tile_opens_a_game_with_every_seat_and_its_command(run, browser, ladderproof):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto((run[0] / "report.html").as_uri())
    for board, title, seats in (
        ("board 1", "hard", 1),
        ("board 4", "hard, in each seat in turn, at a table of easy", 4),
    ):
        page.get_by_role("radiogroup").get_by_text(board).click()
        page.locator("#win_rate").get_by_role("button", name=f"{title}:").click()
        expect(page.locator("#cell-title")).to_have_text(f"{title}, {board}")
        page.keyboard.press("End")
        assert len(re.findall(r"easy|hard", page.inner_text("#score"))) == seats
        replayed = ladderproof.output(*shlex.split(page.inner_text("#replay"))[1:])
        assert page.inner_text("#ending").partition(": ")[2].removesuffix(".") in replayed
        assert f"{page.inner_text('#board')}\n\n" in replayed
        page.keyboard.press("Escape")
    page.close()
    assert errors == []
