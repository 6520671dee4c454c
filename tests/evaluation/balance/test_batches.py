import json
from copy import deepcopy
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from card_positions import MEDIUM
from small_games import project

from ladderproof.agents import Table
from ladderproof.envs import Game, InputError, State
from ladderproof.envs.io.output_folder import OutputFolder
from ladderproof.envs.io.validation import as_json, validate
from ladderproof.evaluation.balance.batch import Simulation
from ladderproof.evaluation.balance.batch_diff import diff_batches
from ladderproof.evaluation.balance.batch_report import write_batch
from ladderproof.evaluation.balance.metrics import summarise
from ladderproof.evaluation.balance.setup import Setup, load_setup
from ladderproof.evaluation.balance.tally import Tally
from ladderproof.evaluation.gates.batch_gate import gate_batch
from ladderproof.evaluation.ladders.ladder_file import load_ladder
from ladderproof.evaluation.play.deal import Deal
from ladderproof.evaluation.running.arena import Arena
from ladderproof.evaluation.sweeps.ranking import RowRanking
from ladderproof.evaluation.sweeps.sweep import measure_sweep
from ladderproof.evaluation.sweeps.weight_trials import plan_trials

RECKLESS = replace(MEDIUM, weights={n: w for n, w in MEDIUM.weights.items() if "exposure" not in n})


def simulate(setup, **options):
    batch = Simulation(setup, **options)
    with Arena(workers=1) as arena:
        arena.run([batch])
    return summarise(setup, batch.tally)


def cards(games, *players, **options):
    return load_setup("corporate-cards", players=players or None, games=games, **options)


class Pick(Game):
    """Each seat takes a 1 or a 2, three times. The higher sum wins."""

    name, features = "pick", ("size", "constant", "<b>$never$</b>")

    def __init__(self, figures=None):
        super().__init__()
        self.figures = figures or {}

    def new_state(self, seed):
        return PickState(self.figures)


class PickState(State):
    def __init__(self, figures):
        self.taken, self.figures = [], figures

    def to_move(self):
        return len(self.taken) % 2 if len(self.taken) < 6 else None

    def legal_actions(self):
        return [1, 2]

    def action_features(self):
        return np.array([[1, 1, 0], [2, 1, 0]])

    def play(self, action):
        self.taken.append(action)

    def scores(self):
        return sum(self.taken[::2]), sum(self.taken[1::2])

    def winner(self):
        first, second = self.scores()
        return None if first == second else int(second > first)

    def metrics(self):
        return {"twos": self.taken.count(2), **self.figures}


def pick(first, second, games=40, opening=0, figures=None):
    tables = Table(weights=first), Table(weights=second)
    return Setup(
        Pick(figures), ("<i>a</i>", "b"), tables, Deal(games, 42, opening), load_ladder(players=[])
    )


@cache
def first_200_games():
    """The shipped game's batch, which a longer one carries on from."""
    batch = Simulation(cards(200))
    with Arena(workers=1) as arena:
        arena.run([batch])
    return batch


def test_the_shipped_game_is_healthy_over_2000_games():
    longer = Simulation(cards(2000))
    longer.load(deepcopy(first_200_games().tally))
    with Arena(workers=1) as arena:
        arena.run([longer])
    batch = longer.metrics()
    assert batch.games == 2000
    assert 9 <= batch.average_turns <= 15
    assert len(batch.win_kinds) == 2 and min(batch.win_kinds.values()) >= 0.3
    assert 0.4 <= batch.first_player_win_rate <= 0.6
    assert batch.metrics["stalled"].value < 0.02
    assert len(batch.cards) == 84 and not batch.unplayed
    assert all(batch.rows[row].chosen and batch.rows[row].decided for row in MEDIUM.weights)
    assert batch.odd_games["stalled"][0].turns == batch.odd_games["longest"][0].turns == 40


@pytest.mark.parametrize(
    ("upper", "lower", "least"), [("medium", "random", 0.8), ("hard", "medium", 0.55)]
)
def test_the_shipped_tables_form_a_ladder(upper, lower, least):
    def first_share(*players):
        metrics = simulate(cards(200, *players), count_usage=False).metrics
        return metrics["first_player_win_rate"].value + metrics["draw_rate"].value / 2

    assert (first_share(upper, lower) + 1 - first_share(lower, upper)) / 2 >= least


def test_no_cut_of_the_games_and_no_resume_shows_in_the_metrics():
    setup = cards(30, "medium", "random")
    whole = simulate(setup).json_text()
    assert simulate(setup, games_per_job=7).json_text() == whole
    stopped, resumed = Simulation(setup, games_per_job=11), Simulation(setup, games_per_job=4)
    stopped.add(next(stopped.jobs())())
    resumed.load(validate(Tally, json.loads(json.dumps(as_json(stopped.save()))), ""))
    for job in resumed.jobs():
        resumed.add(job())
    assert summarise(setup, resumed.tally).json_text() == whole
    assert simulate(cards(30, "medium", "random", seed=43)).json_text() != whole


def test_saved_totals_stop_growing(tmp_path):
    def saved(games):
        setup = load_setup(players=["easy"], ladder=project(folder=tmp_path), games=games)
        batch = Simulation(setup, count_usage=False)
        for job in batch.jobs():
            batch.add(job())
        return len(batch.tally.seen), len(json.dumps(as_json(batch.save())))

    (few, _), (capped, size), (still, larger) = saved(500), saved(1200), saved(4000)
    assert few < capped == still == 1000 and larger < 1.05 * size


def test_any_game_gets_exact_metrics_and_row_counts():
    batch = simulate(pick({"size": 1, "constant": 5}, {"size": -1}))
    assert (batch.average_turns, batch.first_player_win_rate, batch.win_kinds) == (6, 1, {"win": 1})
    assert (batch.metrics["twos"].value, batch.metrics["score_difference"].value) == (3, 3)
    counts = [(row.offered, row.chosen, row.decided) for row in batch.rows.values()]
    assert counts == [(240, 240, 240), (240, 240, 0), (0, 0, 0)]
    assert batch.idle_rows == ["constant"]


def test_one_game_played_40_times_is_not_40_samples():
    batch = simulate(pick({"size": 1}, {"size": -1}))
    assert (batch.distinct_games, batch.metrics["twos"].low) == (1, -np.inf)
    assert batch.metrics["first_player_win_rate"].low < 0.5


@pytest.mark.parametrize("figures", [{"x": float("nan")}, {"x": "3"}, {3: 1}, {"x": 1e30}])
def test_a_games_bad_metric_is_named(figures):
    with pytest.raises(InputError, match=r"pick: metrics\(\) gave"):
        simulate(pick({}, {}, figures=figures))


def test_users_text_stays_text_in_the_report(tmp_path):
    setup = pick({}, {}, figures={"played/<script>x</script>": 1, "$\\frac$": 2})
    write_batch(setup, simulate(setup), OutputFolder(tmp_path, "simulate"))
    page = (tmp_path / "report.html").read_text()
    assert "&lt;script&gt;x" in page and "&lt;i&gt;a" in page
    assert not any(tag in page for tag in ("<script>x", "<i>a", "<b>$"))
    assert page.count("data:image/png") == 3
    write_batch(setup, simulate(setup), OutputFolder(tmp_path, "simulate"), plots=False)
    assert {path.name for path in tmp_path.glob("[!.]*")} == {"metrics.json", "setup.json"}


@cache
def careful_and_reckless():
    careful = first_200_games()
    reckless = replace(careful.setup, players=(RECKLESS, RECKLESS))
    return [(careful.setup, careful.metrics()), (reckless, simulate(reckless))]


@pytest.fixture
def folders(tmp_path):
    for name, (setup, batch) in zip("ab", careful_and_reckless(), strict=True):
        write_batch(setup, batch, OutputFolder(tmp_path / name, "simulate"), plots=False)
    return tmp_path / "a", tmp_path / "b"


def test_a_diff_shows_caution_coming_from_the_weights(folders, tmp_path):
    text = diff_batches(folders[0], folders[1] / "metrics.json", OutputFolder(tmp_path / "diff"))
    moved = json.loads((tmp_path / "diff/diff.json").read_text())["metrics"]
    assert moved["illegal_cards"]["verdict"] == "moved" and moved["illegal_cards"]["change"] > 1
    assert moved["first_player_win_rate"]["verdict"] == "within noise"
    assert "Weight of exposure_5, both seats: from -30 to 0." in text
    assert "move for move" in diff_batches(folders[0], folders[0], OutputFolder(tmp_path / "diff"))


def test_the_gate_holds_a_batch_to_its_baseline(folders, tmp_path):
    same, changed = folders
    baseline = tmp_path / "baseline.json"
    assert not gate_batch(same, baseline, init=False)[0]
    gate_batch(same, baseline, init=True)
    written = baseline.read_bytes()
    assert gate_batch(same, baseline, init=False)[0]
    held, summary = gate_batch(changed, baseline, init=False, tolerance=15)
    verdicts = {line.split(" | ")[0][2:]: "beyond" in line for line in summary.splitlines()}
    assert not held and verdicts["illegal cards"] and not verdicts["turns"]
    assert gate_batch(changed, baseline, init=False, tolerance=1000)[0]
    assert baseline.read_bytes() == written


def test_the_gate_refuses_what_it_cannot_compare(folders, tmp_path):
    baseline, setup = tmp_path / "baseline.json", cards(2)
    gate_batch(folders[0], baseline, init=True)
    write_batch(setup, simulate(setup), OutputFolder(tmp_path / "few", "simulate"), plots=False)
    with pytest.raises(InputError, match="made with games 200, and this batch with 2"):
        gate_batch(tmp_path / "few", baseline, init=False)
    with pytest.raises(InputError, match="is not this kind of baseline"):
        gate_batch(folders[0], folders[1] / "metrics.json", init=True)


def test_a_sweep_plans_values_factors_and_patterns():
    setup = cards(1)
    assert [t.value for t in plan_trials(setup, ["Trigger Win"])] == [0, 50, 100, 150, 200, 300]
    none, double = plan_trials(setup, ["exposure_*"], scales=["2", "0"])
    assert none.table.fingerprint(setup.game) == RECKLESS.fingerprint(setup.game)
    assert double.table.weights["exposure_8"] == -100
    with pytest.raises(InputError, match="did you mean 'trigger_win'"):
        plan_trials(setup, ["triger_win"])
    with pytest.raises(InputError, match="--values"):
        plan_trials(setup, ["trigger_win"], values=["nan"])


def test_a_ranking_finds_the_lever_and_the_rows_that_do_nothing():
    weights = {"size": 1, "constant": 5}
    setup = pick(weights, weights, games=200, opening=2)
    ranking = RowRanking(setup, plan_trials(setup, []))
    with Arena(workers=1) as arena:
        effects = ranking.rank_rows(measure_sweep(ranking, arena))
    assert [(effect.row, effect.does_nothing) for effect in effects] == [
        ("size", False),
        ("constant", True),
        ("<b>$never$</b>", True),
    ]
    result, change = effects[0].moves["twos"]
    assert (result.trial.value, change.amount) == (0, pytest.approx(-2, abs=0.3))
    assert result.strength.value < 0.3
