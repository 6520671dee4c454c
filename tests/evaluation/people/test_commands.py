"""`people` and `fit`, as they are typed."""

import json
import shlex
import tomllib
from pathlib import Path

import numpy as np
import pytest
import small_games
from own_projects import ROOT
from simulated_people import crowd, log_rows, simulate, write_log
from small_games import project

from ladderproof.agents.tables.table import Table
from ladderproof.agents.tables.table_file import load_table
from ladderproof.envs import make_game
from ladderproof.envs.core.seeding import CHANCE, game_seeds
from ladderproof.evaluation.people.request import people_command
from ladderproof.evaluation.play.in_step import play_in_step
from ladderproof.evaluation.stats.choices import Choices, fit_choices

PEOPLE = "people log.jsonl --ladder ladder.toml --workers 1 --out out"
FIT = "fit log.jsonl --ladder ladder.toml --out fitted.toml"
ROW = {"person": "ann", "opponent": "hard", "seat": 0, "result": "win"}
THREE_FEATURES = """
Picks.features = ("gain", "even", "high")
class Table(Scored):
    def action_features(self):
        return [[a / 5, a % 2 == 0, (a * self.ply) % 5 / 4] for a in self.legal_actions()]
"""
KNOWN = {"gain": 1.0, "even": -0.5, "high": 0.25}


def survey():
    return json.loads(Path("out/people.json").read_text())


def played(game, first, second, count):
    """The rows of a log in which the person, who is `first`, has the first seat."""
    agents = [player.agent(game) for player in (first, second)]
    seeds = game_seeds(1, game.board, 0, count).tolist()
    return [
        ROW | {"board": game.board, "seed": each.seeds[CHANCE], "moves": each.moves}
        for each in play_in_step(game.batch(), agents, seeds, 0, 1000)
    ]


def test_people_stand_on_the_tournaments_own_scale(ladderproof):
    project()
    ladderproof.output("tournament ladder.toml --workers 1 --no-plots --out saved")
    rows = log_rows(simulate(crowd(30, 0), [-300, 300], 0, 0), ["easy", "hard"])
    write_log("log.jsonl", [*rows, ROW | {"undos": 1}, *[ROW | {"result": "?"}] * 50])
    out = ladderproof.output(PEOPLE)
    assert out.startswith("Of 30 people, the typical one stands between Easy and Hard.")
    assert "choose their own opponents" in out and "and 45 more: each has a result" in out
    first = survey()
    assert (first["format"], first["rated"], first["rows"]) == (1, len(rows), len(rows) + 51)
    assert len(Path("out/left-out.csv").read_text().splitlines()) == 52
    assert len(Path("out/people.csv").read_text().splitlines()) == 31
    assert Path("out/tournament.json").read_text() == Path("saved/results.json").read_text()
    for saved in ("--results saved", "--results out --ladder ladder.toml"):
        ladderproof.output(f"people log.jsonl --out out --no-plots {saved}")
        assert survey() | {"command": ""} == first | {"command": ""}
    for flag in ("--games 3", "--seed 1", "--opening-plies 4", "--move-cap 50", "--forfeit"):
        said = ladderproof.refusal(f"{PEOPLE} --results saved {flag}")
        assert f"{flag.split()[0]} sets up a new tournament: drop --results" in said
    for damage in ({"people": "many"}, {"people": 0}, {"tiers": []}, {"bands": {}}):
        damaged = first | {"boards": [first["boards"][0] | damage]}
        Path("out/people.json").write_text(json.dumps(damaged))
        assert "run `people` again" in ladderproof.refusal("report out")


def test_three_games_are_called_too_few(ladderproof):
    project(games=4)
    write_log("log.jsonl", [ROW] * 3)
    out = ladderproof.output(PEOPLE, "--no-plots")
    assert out.startswith("Too few games") and "won all: may be higher" in out


def test_each_board_is_rated_apart_and_a_change_of_board_is_no_stop(ladderproof):
    write_log("log.jsonl", [ROW | {"result": "loss", "board": board} for board in (4, 4, 5)])
    ladderproof.output("people log.jsonl --games 2 --workers 1 --no-plots --out out")
    stopped = {b["board"]: sum(t["stopped"] for t in b["tiers"]) for b in survey()["boards"]}
    assert stopped == {4: 0, 5: 1}
    assert json.loads(Path("out/tournament.json").read_text())["boards"] == [4, 5]


def test_names_stay_text_or_stay_out(ladderproof):
    project(games=4)
    rows = [ROW | {"person": name} for name in ("<b>Zed</b>", "=Zed+1", "Zed\x1b[2J", "zed")]
    write_log("log.jsonl", [*rows, ROW | {"opponent": "Zed"}])
    assert "\x1b" not in ladderproof.output(PEOPLE)
    assert "&lt;b&gt;Zed" in Path("out/report.html").read_text()
    assert "'=Zed+1," in Path("out/people.csv").read_text()
    assert "give a tournament" in ladderproof.refusal("report out --anchor hard")
    Path("log.jsonl").rename("zed.jsonl")
    ran = ladderproof(PEOPLE.replace("log", "zed"), "--anonymous")
    texts = [ran.out, ran.err, *(path.read_text() for path in Path("out").iterdir())]
    assert "person 4" in ran.out and not any("Zed" in t or "zed.jsonl" in t for t in texts)


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("logs/ann_lee.jsonl", "ann lee"),
        ("dark_knight/a.csv", "dark_knight"),
        ("AnnLee.csv", "ann lee"),
    ],
)
def test_no_spelling_of_a_name_in_a_path_is_recorded(path, name):
    assert people_command(Path(path), frozenset([name])) == ""
    assert path in people_command(Path(path), frozenset(["somebody else"]))


def test_fit_recovers_a_known_table_from_the_persons_own_moves(ladderproof):
    project(THREE_FEATURES)
    game = make_game("picks.py:Picks")
    rows = played(game, Table(None, KNOWN, 0.4), Table(None, {"gain": -1}), 800)
    write_log("log.jsonl", [*rows, ROW | {"moves": [0, 9]}])
    out = ladderproof.output(FIT)
    table = load_table("fitted.toml")
    assert table.weights == pytest.approx(KNOWN, abs=0.05)
    assert table.temperature == pytest.approx(0.4, abs=0.03)
    assert "Row 801: has a move that is not legal" in out and "\nhard " in out
    assert "801," in Path("fitted.left-out.csv").read_text()
    before = Path("fitted.toml").read_text()
    ladderproof.output("", *shlex.split(table.origin["command"])[1:])
    assert Path("fitted.toml").read_text() == before
    with Path("ladder.toml").open("a") as file:
        file.write(out[out.index("\n[[player]]") :])
    assert tomllib.loads(Path("ladder.toml").read_text())["player"][-1]["probe"]
    ladderproof.output("tournament ladder.toml --games 2 --workers 1 --no-plots")
    ladderproof.output(FIT, "--out", "fitted.xlsx")
    assert load_table("fitted.xlsx", game).weights == table.weights


def test_the_weights_intervals_cover_the_truth():
    dice, truth, inside = np.random.default_rng(0), np.array([1.0, -2.0]), []
    for _ in range(150):
        features = dice.normal(size=(200, 4, 2))
        picked = (features @ truth + dice.gumbel(size=(200, 4))).argmax(axis=1)
        choices = Choices(features.reshape(-1, 2), np.full(200, 4), picked)
        fit = fit_choices(choices, np.arange(200) // 10)
        inside += [*(abs(fit.weights - truth) < fit.error)]
    assert 0.93 <= np.mean(inside) < 0.995


def test_fit_warns_of_features_that_the_log_cannot_tell_apart(ladderproof):
    rules = THREE_FEATURES.replace("a % 2 == 0, (a * self.ply) % 5 / 4", "a * 2, self.ply / 3")
    project(rules)
    best = Table(None, {"gain": 1})
    write_log("log.jsonl", played(make_game("picks.py:Picks"), best, Table(), 8))
    out = ladderproof.output(FIT)
    assert "can't tell gain and even apart" in out and "says nothing of high" in out
    assert "in 100.0%" in out and "too few" in out


def test_fit_needs_whole_seeds_in_a_game_with_luck(ladderproof):
    project(small_games.LUCK)
    rows = played(make_game("picks.py:Picks"), Table(), Table(), 12)
    write_log("log.jsonl", [*rows, ROW | {"moves": [1]}, rows[0] | {"seed": "1.2E+15"}])
    out = ladderproof.output(FIT)
    assert "Row 13: has no seed" in out and "Row 14: has a seed that a spreadsheet" in out
    write_log("log.jsonl", [row | {"seed": 10**15 + row["seed"] // 100 * 10} for row in rows])
    assert "rounded" in ladderproof.refusal(FIT)


def test_fit_takes_a_tournaments_log_and_one_tier_of_it(ladderproof):
    project(games=20)
    ladderproof.output("tournament ladder.toml --workers 1 --no-plots --game-log --out saved")
    Path("saved/games.jsonl").rename("log.jsonl")
    ladderproof.output(FIT, "--person", "hard", "--skip-opening", 2)
    assert load_table("fitted.toml").temperature == pytest.approx(0.1, abs=0.03)
    assert "loosen" in ladderproof.refusal(FIT, "--opponent", "nobody")
    assert "end the name in" in ladderproof.refusal(FIT, "--out", "table.ts")
    project(small_games.WORDS)
    assert "has no features" in ladderproof.refusal("fit log.jsonl --game picks.py:Picks")


def test_fit_gives_the_same_table_for_rules_in_javascript(ladderproof):
    names = [f"{ROOT}/examples/reversi/reversi.{ending}:Reversi" for ending in ("py", "mjs")]
    write_log("log.jsonl", played(make_game(names[0], 6), Table(), Table(), 8))
    for name, out in zip(names, ("a.toml", "b.toml"), strict=True):
        ladderproof.output("fit log.jsonl --game", name, "--out", out)
    assert load_table("a.toml").weights == pytest.approx(load_table("b.toml").weights, abs=0.002)
