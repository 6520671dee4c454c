"""`train elite` by self-play, and `build`."""

import json
import shlex
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import pytest
import small_games as games
from ladders import write_ladder
from own_projects import NIM, ROOT, tournament
from small_games import project

from ladderproof.agents import load_player
from ladderproof.agents.tables.table import Table
from ladderproof.envs import make_game
from ladderproof.envs.io.manifest import file_digest
from ladderproof.evaluation import load_ladder, load_results
from ladderproof.evaluation.ladders.ladder import Entrant
from ladderproof.evaluation.play.deal import Deal
from ladderproof.evaluation.play.playing import play_pair
from ladderproof.evaluation.play.solver import Solver
from ladderproof.training.building import build, start, varying
from ladderproof.training.building.pace import GamePace
from ladderproof.training.building.varying import choose_variety
from ladderproof.training.self_play import retrain, run
from ladderproof.training.self_play.settings import SelfPlaySettings
from ladderproof.training.self_play.trainer import SelfPlay

QUICK = "--no-plots --workers 1"
TRAIN = f"train elite --game picks.py:Picks --blocks 1 --games 40 {QUICK}"
SEEN_NIM = NIM + "    def observation(self, seat): return self.left"


@pytest.fixture(autouse=True)
def _unchecked(monkeypatch, request):
    """The check of a user's game takes two processes, and has tests of its own."""
    if "checked" not in request.node.name:
        request.getfixturevalue("light_checks")
        monkeypatch.setattr("ladderproof.training.building.start.require_sound", lambda *_: None)


def test_a_tiny_game_is_learned_to_perfection(ladderproof):
    Path("nim.py").write_text(SEEN_NIM)
    out = ladderproof.output(
        "train elite --game nim.py:Nim --generations 60 --games 150 --reuse 3",
        "--blocks",
        1,
        "--workers",
        1,
    )
    game = make_game("nim.py:Nim")
    agent, solver = load_player("runs/elite", game).agent(game), Solver(game)
    solver.budget_left = 10_000
    for left in range(1, 13):
        for seat in (1,) if left == 12 else (0, 1):
            state = game.new_state(0)
            state.inner.left, state.inner.seat = left, seat
            assert solver.move_values(state)[agent.choose_action(state, 0, [])] == solver.value(
                state
            )
    assert "A new network is trained" in out and 'network = "runs/elite/elite.npz"' in out
    assert "half the training" in Path("runs/elite/report.html").read_text()
    assert any(Path("runs/elite/tensorboard").iterdir())


@pytest.mark.parametrize(
    "rules",
    [
        games.NO_SCORE,
        games.LUCK,
        games.DOUBLE_MOVES + games.SEEN,
        games.WORDS + games.SEEN,
        games.HANDS,
    ],
    ids=["features and no score", "luck", "double moves", "words", "secrets"],
)
def test_every_kind_of_game_is_learned(ladderproof, rules):
    project(rules)
    ladderproof.output(
        TRAIN, "--generations", 70 if rules is games.HANDS else 20, "--no-tournament"
    )
    game = make_game("picks.py:Picks")
    agents = [load_player(name, game).agent(game) for name in ("runs/elite", "random")]
    there, back = play_pair(game, agents, Deal(400, opening_plies=0))
    assert (there.results - back.results).mean() / 4 + 0.5 > 0.55


def test_each_board_gets_a_network(ladderproof):
    kalah = f"{ROOT}/examples/kalah/kalah.py:Kalah"
    ladderproof.output(
        f"train elite --game {kalah} --boards 4,6 --generations 40 --games 60 --blocks 1 {QUICK}"
    )
    assert all(load_results("runs/elite").share(b, "elite", "random").low > 0.5 for b in (4, 6))


@pytest.mark.parametrize("game", ["openspiel:kuhn_poker", "pettingzoo:tictactoe_v3"])
def test_other_libraries_games_train(ladderproof, game, monkeypatch):
    monkeypatch.setattr("ladderproof.training.self_play.survey._POSITIONS", 300)
    ladderproof.output(
        f"train elite --game {game} --generations 2 --games 4 --no-tournament {QUICK}"
    )
    assert load_player("runs/elite", make_game(game)).temperature == ("poker" in game)


def test_a_timed_run_is_repeated_by_its_command_on_other_workers_and_across_a_stop(
    ladderproof, monkeypatch
):
    project(games.LUCK)
    ticks, advance = [0], SelfPlay.advance

    def slow(trainer, *arguments):
        ticks[0] += 4
        if ticks[0] == 24:
            raise KeyboardInterrupt
        return advance(trainer, *arguments)

    line = f"{TRAIN} --minutes 1 --reuse 1.5 --no-tournament --out timed"
    with monkeypatch.context() as patch:
        patch.setattr(SelfPlay, "advance", slow)
        patch.setattr(run._SelfPlayRun, "seconds", property(lambda _: ticks[0]))
        assert ladderproof(line).status != 0
        assert "seed was 0 and is now 1" in ladderproof.refusal(line, "--resume", "--seed", 1)
        assert "resumed 4 generations" in ladderproof.output(line, "--resume")
    assert 44 <= ticks[0] <= 60
    command = json.loads(Path("timed/run.json").read_text())["command"]
    assert "--minutes" not in command
    ladderproof.output("", *shlex.split(command)[1:], "--workers", 2, "--out", "again")
    assert Path("timed/elite.npz").read_bytes() == Path("again/elite.npz").read_bytes()


def test_a_retrained_network_meets_the_old_one_with_the_ladders_search(ladderproof, few_games):
    Path("picks.py").write_text(SEEN_NIM.replace("Nim", "Picks"))
    write_ladder("ladder.toml", {"name": "easy", "mcts": 1}, game="picks.py:Picks", games=4)
    ladderproof.output(TRAIN, "--generations", 1, "--no-tournament", "--out", "old")
    with Path("ladder.toml").open("a") as file:
        file.write('[[player]]\nname = "elite"\nnetwork = "old"\nsimulations = 2\n')
    out = ladderproof.output(TRAIN, "--ladder", "ladder.toml", "--generations", 2)
    assert "the new network takes" in out and "from the ladder's elite" in out
    assert load_results("runs/elite").roster["elite"]["player"]["simulations"] == 2


def test_a_retry_keeps_the_sizes_that_the_user_chose_and_plans_the_rest_again(monkeypatch):
    monkeypatch.setattr(retrain, "retrain", lambda *_, file, retries: retries)
    settings = SelfPlaySettings(channels=64, no_symmetry=True, generations=5)
    trained = SimpleNamespace(flags={"seed": 0}, path="old.npz")
    (changes,) = retrain.retrain_elite(None, settings, None)(None, trained, None).values()
    assert not {"channels", "no_symmetry"} & changes.keys()
    assert changes["generations"] is None and changes["learning_rate"] is None


def test_a_game_is_checked_before_it_is_trained_on(ladderproof):
    project(games.PLAIN + "    def observation(self, seat): return [float('nan')]")
    assert "observation(seat)[0] is NaN" in ladderproof.refusal(TRAIN)


def test_what_cannot_be_learned_is_refused_with_its_fix(ladderproof):
    Path("nim.py").write_text(NIM)
    assert "observation(seat)" in ladderproof.refusal("train elite --game nim.py:Nim")
    project(games.FORCED)
    assert "nobody won" in ladderproof.refusal(TRAIN)
    assert "a ladder gives Elite its simulations" in ladderproof.refusal(TRAIN, "--simulations", 9)
    assert "minutes" in ladderproof.refusal(TRAIN, "--minutes", 0)


def test_a_build_goes_from_rules_to_a_gated_export_and_resumes(
    ladderproof, untimed_build, monkeypatch
):
    # What a half-trained Elite can do, and which of so few moves it shuns, turn on the processor's
    # rounding, and would decide how much room there is for the steps.
    untimed_build(generations=150)
    monkeypatch.setattr("ladderproof.evaluation.believability.rare_moves._LEAST_DUE", 10**9)
    project(games.PLAIN + games.SEEN + "Table.plies = 30")
    line = "build picks.py:Picks --variety 2 --step 80 --workers 1 --out out"
    with monkeypatch.context() as patch:
        patch.setattr(
            build, "prove_design", lambda *_, **__: (_ for _ in ()).throw(KeyboardInterrupt)
        )
        assert ladderproof(line).status != 0
    trained, narrow = (
        file_digest(Path("out/training", each, "elite.npz")) for each in ("elite", "narrow")
    )
    assert trained and narrow
    assert "step was 80" in ladderproof.refusal(line, "--resume", "--step", 70)
    assert "tiers was 4 and is now 3" in ladderproof.refusal(line, "--resume", "--tiers", 3)
    ran = ladderproof(line, "--resume")
    assert ran.status < 2 and "Graduated" in ran.out and "the greedy bot" in ran.out, ran
    assert "resumed 0" not in ran.out
    assert file_digest(Path("out/training/elite/elite.npz")) == trained
    assert file_digest(Path("out/elite.npz")) == narrow
    assert load_ladder("out/ladder.toml").tiers == ["easy", "medium", "hard", "elite"]
    assert {player.variety for player in load_ladder("out/ladder.toml").players.values()} == {2}
    # The build's own proof has too few games to measure a step this closely.
    results = tournament("out/ladder.toml", games=300, until_decided=False)
    *gentle, top = (results.share("default", b, a).value for a, b in pairwise(results.tiers))
    assert all(0.68 < share < 0.9 for share in gentle) and top > 0.68
    assert '"easy" | "medium" | "hard" | "elite"' in Path("out/export/tiers.ts").read_text()
    assert "passed" in ladderproof.output(
        "gate out/ladder.toml --baseline out/baseline.json --workers 1"
    )
    page = Path("out/report.html").read_text()
    sections = ("verdict", "tiers", "landmarks", "files", "next", "training")
    assert sorted(sections, key=lambda name: page.index(f'id="{name}"')) == [*sections]
    assert "export/tiers.ts" in page and "digest" not in page.partition('id="files"')[0]


def test_a_build_anchors_easy_keeps_every_tier_believable_and_places_the_users_bot(
    ladderproof, untimed_build
):
    untimed_build(generations=6, aiming=60, proving=30)
    Path("bot.py").write_text("def choose(state):\n    return 2\n")
    rules = Path(__file__).parents[1] / "support/archers.py"
    ran = ladderproof(
        f"build {rules}:Marked --tiers 2 --against random --bot bot.py:choose --out out {QUICK}"
    )
    assert "to your stand-in." in ran.out and "Easy is the first to beat your bot" in ran.out, ran
    assert "no believable player is weak enough to lose 70% to your stand-in" in ran.out
    easy, elite = (player.manner for player in load_ladder("out/ladder.toml").players.values())
    assert (easy.marks, elite.marks, elite.noticing) == ("easy", "elite", 1)
    assert 0.8 <= easy.noticing < 0.9
    verdict = json.loads(Path("out/verdict.json").read_text())
    assert [(row["against"], row["decides"]) for row in verdict["obvious"]] == [
        ("novice", True)
    ] * 2
    assert "--bot" in ladderproof.refusal(f"build {rules}:Marked --bot gone.py:choose {QUICK}")


def test_a_build_without_fair_copies_says_that_the_novice_cannot_play(ladderproof, untimed_build):
    untimed_build(generations=3, aiming=20, proving=10)
    project(games.HIDDEN_CARDS)
    ran = ladderproof(f"build picks.py:Picks --tiers 2 --max-games 10 --out out {QUICK}")
    assert "The novice can't play this game" in ran.out and "greedy" not in ran.out, ran
    assert not any(each.manner.noticing for each in load_ladder("out/ladder.toml").players.values())


def test_a_top_tier_that_repeats_its_games_gets_a_temperature_only_if_that_helps(ladderproof):
    project(games.PLAIN + "Table.plies = 30")
    ladder = load_ladder("ladder.toml")
    assert choose_variety(ladder, Table(weights={"gain": 1}), 0) == (0, 0.3)
    assert choose_variety(ladder, Table(weights={"gain": 1}, temperature=1), 0) == (0, None)
    assert choose_variety(ladder, Table(weights={"gain": 1000}), 0) == (0, None)


def test_a_temperature_that_helps_is_kept_though_it_is_not_enough(ladderproof, monkeypatch):
    project(games.PLAIN)
    different = {None: 1, 0.3: 5, 0.8: 6}
    monkeypatch.setattr(varying, "_different_games", lambda _, table: different[table.temperature])
    assert choose_variety(load_ladder("ladder.toml"), Table(weights={"gain": 1}), 0) == (0, 0.8)


def test_a_game_of_pure_luck_has_no_room_and_a_build_says_so(ladderproof, untimed_build):
    untimed_build()
    project(games.GUESSING + games.SEEN)
    ran = ladderproof(f"build picks.py:Picks {QUICK}")
    assert ran.status == 1 and "has room for 2 tiers, not 4" in ran.out, ran


def test_a_game_too_slow_for_the_budget_is_refused_before_any_work(ladderproof, monkeypatch):
    project()
    monkeypatch.setattr(start, "time_game", lambda _: GamePace(move_seconds=0.5, plies=10))
    said = ladderproof.refusal(f"build picks.py:Picks {QUICK} --out out")
    assert "too slow for --minutes 10" in said and "A move takes about 500 ms" in said
    assert not Path("out/training").exists()
    minutes = said.split("Give --minutes ")[1].split()[0]
    monkeypatch.setattr(
        build._Build, "train_table", lambda _: (_ for _ in ()).throw(KeyboardInterrupt)
    )
    assert "The plan" in ladderproof(f"build picks.py:Picks {QUICK} --minutes {minutes}").err
    assert "use --to" in ladderproof.refusal("build picks.py:Picks --to onnx")


def test_a_damaged_plan_is_refused(ladderproof, untimed_build, monkeypatch):
    untimed_build()
    project()
    monkeypatch.setattr(
        build._Build, "train_table", lambda _: (_ for _ in ()).throw(KeyboardInterrupt)
    )
    ladderproof(line := f"build picks.py:Picks {QUICK} --out out")
    plan = json.loads(Path("out/build.json").read_text())
    for damage in ({"budget": None}, {"elite_minutes": -1}, {"proof": {}}, {"settings": []}):
        Path("out/build.json").write_text(json.dumps(plan | damage))
        assert "leave out --resume" in ladderproof.refusal(line, "--resume")


def test_a_build_says_when_its_table_is_better_than_its_elite(
    ladderproof, untimed_build, monkeypatch
):
    untimed_build(generations=1, games=2, aiming=4, proving=4)
    project()
    best = Entrant("the table", Table(weights={"gain": 1}))
    monkeypatch.setattr(build._Build, "train_table", lambda _: [best])
    monkeypatch.setattr(
        run.SelfPlay, "advance", lambda trainer, *_: vars(trainer).update(done=1) or {}
    )
    assert "table rates above this Elite" in ladderproof(f"build picks.py:Picks {QUICK}").out
