"""A retrain is written beside the player that is in use, and only adoption replaces that one."""

import json
import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
import small_games as games
from ladders import write_ladder, write_table
from simulated_people import write_log
from small_games import project

from ladderproof.agents import load_player, load_table
from ladderproof.agents.tables import table_text
from ladderproof.envs import make_game
from ladderproof.evaluation import load_ladder
from ladderproof.training.ppo.ppo import HardTrainer
from ladderproof.training.self_play.trainer import SelfPlay

QUICK = "--no-tournament --no-plots --workers 1 --out run"
HARD = f"train hard --steps 1 --envs 2 {QUICK}"
ELITE = f"train elite --generations 2 --games 4 --blocks 1 {QUICK}"
TINY = "--boards 3 --generations 1 --games 2 --out run"
PICKS = "--game picks.py:Picks"
TRAINERS = {
    "hard": (f"{HARD} {PICKS}", "hard.toml"),
    "self-play": (f"{ELITE} {PICKS}", "elite.npz"),
    "teacher": (f"train teacher {TINY} --simulations 2 --blocks 1", "teacher.npz"),
    "distilling": (f"train elite {TINY} --simulations 2 --blocks 1", "elite.npz"),
    "elite-linear": (f"train elite-linear {TINY}", "elite-linear.toml"),
}


pytestmark = pytest.mark.usefixtures("few_games")


def printed(text, command=""):
    """The words of each command that `text` suggests, without the program's name."""
    return [shlex.split(line) for line in re.findall(rf"^ +ladderproof ({command}.*)", text, re.M)]


def adopt(ladderproof, text):
    (words,) = printed(text, "adopt")
    return ladderproof.output("", *words)


def contents(folder="."):
    return {path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def table_in_use(file="run/hard.toml"):
    """A ladder whose Hard is the best table that there is. Returns that file's bytes."""
    project(players=[games.TIERS[0], {"name": "hard", "weights": file}])
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text("[weights]\ngain = 1\n")
    Path("bad.toml").write_text("[weights]\ngain = -1\n")
    return Path(file).read_bytes()


@pytest.mark.parametrize("trainer", TRAINERS)
def test_a_player_that_no_given_ladder_names_stays_until_it_is_adopted(ladderproof, trainer):
    project(games.PLAIN + games.SEEN)
    line, name = TRAINERS[trainer]
    assert not printed(ladderproof.output(line), "adopt")
    live, candidate = Path("run", name), Path("run/candidate-1", name)
    old = live.read_bytes()

    out = ladderproof.output(line, "--seed", 1)
    assert live.read_bytes() == old != candidate.read_bytes()
    for words in printed(out, "compare"):
        ladderproof.output("", *words, "--boards", 3, "--games", 4, "--workers", 1)

    before = contents("run") - {Path("run/.ladderproof.json").read_bytes()}
    kept = re.search(r"kept as (\S+)\.", adopt(ladderproof, out))[1]
    assert live.read_bytes() == candidate.read_bytes()
    assert before <= contents("run")
    for generation in Path("run").glob("generations/*"):
        assert generation.read_bytes() == Path(candidate.parent, *generation.parts[1:]).read_bytes()
    assert Path("run/generations/1.npz").exists() == name.endswith(".npz")

    ladderproof.output("adopt", kept)
    assert live.read_bytes() == old


def test_a_weaker_table_stays_out_of_use_and_the_advice_runs(ladderproof):
    good = table_in_use()
    ran = ladderproof(HARD, "--ladder=ladder.toml", "--warm-start=bad.toml", "--require=not-weaker")
    assert (ran.status, Path("run/hard.toml").read_bytes()) == (1, good)
    assert (
        json.loads(Path("run/run.json").read_text())["training"]["retrain"]["outcome"] == "weaker"
    )

    from_old, seeds, anyway = printed(ran.out)
    assert from_old[from_old.index("--warm-start") + 1] == "run/hard.toml"
    assert ("bad.toml" in seeds, "--seeds" in seeds, anyway[0]) == (False, True, "adopt")
    shorter = [*HARD.split()[2:]]
    assert "takes 50% from" in ladderproof("", *from_old, *shorter).out
    assert ladderproof("", *seeds, *shorter, "--seeds", 1).status < 2
    assert Path("run/hard.toml").read_bytes() == good
    # Later runs have left the first candidate alone, so its command still adopts that one.
    ladderproof.output("", *anyway)
    assert load_table("run/hard.toml").weights["gain"] < 0


@pytest.mark.parametrize(
    ("line", "name", "trainer", "step"),
    [
        (f"{HARD} --steps 300", "hard.toml", HardTrainer, "play_round"),
        (ELITE, "elite.npz", SelfPlay, "advance"),
    ],
    ids=["table", "network"],
)
def test_a_stopped_and_resumed_retrain_leaves_the_player_alone(
    ladderproof, monkeypatch, line, name, trainer, step
):
    project(games.PLAIN + games.SEEN)
    monkeypatch.setattr("ladderproof.training.self_play.run._SAVE_SECONDS", -1)
    ladderproof.output(line, PICKS.replace(" ", "="), "--seed", 1, "--out", "whole")
    ladderproof.output(f"{line} {PICKS}")
    old, real, calls = Path("run", name).read_bytes(), getattr(trainer, step), []

    def stop_at_the_second(*arguments):
        calls.append(None)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(trainer, step, stop_at_the_second)
    assert ladderproof(f"{line} {PICKS} --seed 1").status == 130
    assert Path("run", name).read_bytes() == old
    assert re.search(r"resumed [1-9]", ladderproof.output(f"{line} {PICKS} --seed 1 --resume"))
    assert Path("run", name).read_bytes() == old
    assert Path("run/candidate-1", name).read_bytes() == Path("whole", name).read_bytes()
    # The first run can still be resumed, which has nothing left to do.
    ladderproof.output(f"{line} {PICKS} --resume")
    assert (Path("run", name).read_bytes(), Path("run/candidate-2").exists()) == (old, False)


def test_more_steps_for_a_finished_table_make_a_candidate(ladderproof):
    project()
    ladderproof.output(f"{HARD} {PICKS}")
    old = Path("run/hard.toml").read_bytes()
    out = ladderproof.output(f"{HARD} {PICKS} --resume --steps 300")
    assert Path("run/hard.toml").read_bytes() == old
    assert re.search(r"resumed [1-9]", out) and "from run/hard.toml" in out

    def exported_steps():
        ladderproof.output("export run --out exported.toml")
        return load_table("exported.toml").origin["steps"]

    assert exported_steps() < 300
    ladderproof.output("adopt run/candidate-1")
    assert exported_steps() >= 300


@pytest.mark.parametrize("is_worse", [False, True])
def test_more_steps_replace_a_table_on_trial_unless_they_made_it_worse(
    ladderproof, monkeypatch, is_worse
):
    write_ladder("ladder.toml", "easy", "hard", boards=[5])
    line = f"{HARD} --ladder ladder.toml --warm-start hard"
    ladderproof.output(line)
    old = Path("run/hard.toml").read_bytes()

    def as_trained(table, *rest):
        sign = -1 if is_worse else 1
        weights = {
            name: sign * weight for name, weight in load_table("run/hard.toml").weights.items()
        }
        return table_text(replace(table, weights=weights), *rest)

    monkeypatch.setattr("ladderproof.training.ppo.run.table_text", as_trained)
    ladderproof.output(f"{line} --resume --steps 300")
    longer = Path("run/candidate-1/hard.toml").read_bytes()
    assert longer != old
    assert Path("run/hard.toml").read_bytes() == (old if is_worse else longer)


@pytest.mark.parametrize("trainer", ["hard", "teacher"])
def test_resuming_does_not_write_over_a_file_that_the_user_put_there(ladderproof, trainer):
    project(games.PLAIN + games.SEEN)
    line, name = TRAINERS[trainer]
    ladderproof.output(line)
    trained = Path("run", name).read_bytes()
    Path("run", name).write_text("[weights]\ngain = 2\n")
    ladderproof.output(line, "--resume")
    assert Path("run", name).read_text() == "[weights]\ngain = 2\n"
    assert Path("run/candidate-1", name).read_bytes() == trained


def test_a_network_is_adopted_by_a_ladder_that_named_no_file(ladderproof):
    project(games.PLAIN + games.SEEN, players=[games.TIERS[0], {"name": "elite", "mcts": 8}])
    Path("ladder.toml").write_text("# My ladder.\n" + Path("ladder.toml").read_text())
    before = Path("ladder.toml").read_bytes()
    Path("tiers").mkdir()
    Path("tiers/elite.npz").write_text("another ladder's")
    ran = ladderproof(ELITE, "--ladder", "ladder.toml", "--require", "stronger")
    assert (ran.status, Path("ladder.toml").read_bytes()) == (1, before)
    (longer,) = printed(ran.out, "train")
    assert "takes" in ladderproof("", *longer, *ELITE.split()[2:]).out

    assert "are gone: mcts" in adopt(ladderproof, ran.out)
    game = make_game("picks.py:Picks")
    played = load_ladder("ladder.toml").player("elite")
    assert played.fingerprint(game) == load_player("run", game).fingerprint(game)
    assert Path("ladder.toml").read_text().startswith("# My ladder.\n")
    assert {before, b"another ladder's"} <= contents()
    assert Path("tiers/elite.npz").read_text() == "another ladder's"


@pytest.mark.parametrize(
    "section",
    [
        {"name": "-Boss, final", "weights": "my tiers/boss.xlsx"},
        {"name": "-Boss, final", "weights": {"edge": 1}, "board": {"4": {"temperature": 1}}},
        {"name": "-Boss, final", "like": "medium"},
        {"name": "other", "like": "medium"},
    ],
    ids=["a workbook", "inline", "shipped", "not listed"],
)
def test_the_ladder_plays_just_the_table_that_was_adopted(ladderproof, section):
    write_ladder("ladder.toml", "easy", section, boards=[4])
    new = write_table("new.toml", openness=0.25, edge=-1)
    ladderproof.output("adopt new.toml --ladder ladder.toml", "--player=-Boss, final")
    ladder = load_ladder("ladder.toml")
    played, game = ladder.player("-Boss, final"), ladder.games[0]
    assert played.fingerprint(game) == load_table(new).fingerprint(game)
    assert (ladder.tiers[0], ladder.tiers[-1]) == ("easy", "-Boss, final")


def test_what_cannot_be_adopted_changes_nothing(ladderproof):
    table_in_use()
    write_table("other game.toml", openness=1)
    assert "--ladder" in ladderproof.refusal("adopt bad.toml")
    assert "cell-division" in ladderproof.refusal(
        "adopt --ladder ladder.toml --player hard", "other game.toml"
    )
    Path("run/candidate-1").mkdir()
    Path("run/candidate-1/hard.toml").write_text("[weights")
    assert "not valid TOML" in ladderproof.refusal("adopt run/candidate-1")
    assert load_table("run/hard.toml").weights == {"gain": 1}


def test_a_fitted_table_is_replaced_only_by_adoption_too(ladderproof):
    project()
    line, row = "fit log.jsonl --ladder ladder.toml --out people.csv", {"seat": 0}
    write_log("log.jsonl", [row | {"moves": [5, move, 4, 0]} for move in range(6)])
    ladderproof.output(line)
    old = Path("people.csv").read_bytes()
    assert not printed(ladderproof.output(line), "adopt")

    write_log("log.jsonl", [row | {"moves": [0, move, 1, 0]} for move in range(6)])
    out = ladderproof.output(line)
    assert Path("people.csv").read_bytes() == old
    adopt(ladderproof, out)
    assert load_table("people.csv").weights == {"gain": -1} and old in contents()
