"""No command loses a byte that the user made, and no folder holds a mix of two runs."""

import errno
import json
import os
import shutil
import tempfile
from pathlib import Path

import pytest
import small_games as games
import typer.main
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from ladders import write_ladder, write_table
from networks import write_kuhn_ladder
from simulated_people import write_log
from small_games import edit, project

from ladderproof.cli.app import app

TOURNAMENT = "tournament ladder.toml --workers 1 --out out"
SIMULATE = "simulate --ladder ladder.toml --players easy,hard --games 5 --workers 1 --out out"
TRAIN = "train hard --boards 3 --steps 1 --envs 2 --epochs 1 --games 2 --no-plots --workers 1"
CALIBRATE = (
    "calibrate --ladder ladder.toml --from easy --to hard --games 30 --tolerance 20 --workers 1 "
    "--out out"
)
NETWORK = "--boards 3 --generations 1 --games 2 --simulations 2 --blocks 1 --out out"

WRITERS = {
    "tournament": f"{TOURNAMENT} --game-log",
    "gauntlet": f"{TOURNAMENT} --gauntlet hard",
    "report": "report saved --out out",
    "diff": "diff saved saved --out out",
    "simulate": SIMULATE,
    "matchups": "simulate --boards 3,4 --games 2 --workers 1 --out out",
    "sweep blend": "sweep blend --ladder ladder.toml --from easy --to hard --points 2 --workers 1 "
    "--out out",
    "sweep weight": "sweep weight gain --ladder ladder.toml --table hard --values 1,2 --games 4 "
    "--workers 1 --out out",
    "sweep number": "sweep number gain=1,2 --ladder ladder.toml --games 4 --workers 1 --out out",
    "tune": "tune --target turns=10 --vary gain=2:3 --ladder ladder.toml --games 100 --workers 1 "
    "--no-tournament --out out",
    "options": "options --game corporate-cards --out out/numbers.csv",
    "calibrate": f"{CALIBRATE} --tiers 3",
    "exploit": "exploit hard --ladder ladder.toml --generations 1 --games 4 --workers 1 --out out",
    "levels": "levels --ladder out/kuhn.toml --games 1 --workers 1",
    "personality": "personality bold --like easy --more Bet --games 2 --workers 1 "
    "--ladder out/kuhn.toml --out out",
    "people": "people log.jsonl --ladder ladder.toml --workers 1 --out out",
    "fit": "fit log.jsonl --ladder ladder.toml --out out/people.toml",
    "explain": "explain --players easy,hard --board 3 --ply 2 --out out/why.png",
    "export": "export hard --out out/ai.ts",
    "export onnx": "export elite --out out/ai.onnx",
    "export folder": "export --ladder ladder.toml --to toml --out out",
    "adopt": "adopt mine.toml --ladder tiers.toml --player hard",
    "convert": "convert mine.toml out/mine.csv --force",
    "init": "init --out out/ladder.toml --force",
    "init a game": "init --language csharp --out out --force",
    "gate": "gate ladder.toml --init --force --workers 1 --baseline out/baseline.json",
    "train hard": f"{TRAIN} --out out",
    "train teacher": f"train teacher {NETWORK} --channels 32 --imitation 1",
    "train elite": f"train elite {NETWORK}",
    "self-play": "train elite --game openspiel:kuhn_poker --generations 1 --games 2 --blocks 1 "
    "--no-plots --workers 1 --out out",
    "build": "build openspiel:kuhn_poker --tiers 2 --no-plots --workers 1 --out out",
    "train elite-linear": "train elite-linear --boards 3 --generations 1 --games 2 --out out",
}
READERS = {"compare", "replay", "solve", "play", "check-game", "history"}


def contents(folder="out"):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def visible(folder="out"):
    return {path.name for path in Path(folder).iterdir() if not path.name.startswith(".")}


def test_every_command_is_listed_as_a_writer_or_a_reader():
    commands = typer.main.get_command(app).commands
    groups = {"train", "sweep"}
    found = commands.keys() - groups
    found |= {f"{group} {name}" for group in groups for name in commands[group].commands}
    assert found - set(WRITERS) == READERS


@pytest.mark.parametrize("name", WRITERS)
def test_a_users_files_survive_under_the_very_names_that_a_command_writes(
    ladderproof, name, request
):
    if name == "build":
        request.getfixturevalue("untimed_build")(generations=1, games=2, aiming=4, proving=4)
    project(games=6)
    write_table("mine.toml", openness=1)
    write_ladder("tiers.toml", {"name": "hard", "weights": "out/hard.toml"})
    row = {"person": "ann", "opponent": "hard", "seat": 0, "result": "loss"}
    write_log("log.jsonl", [row | {"moves": [move, 0]} for move in range(7)])
    if "saved" in WRITERS[name]:
        ladderproof.output(TOURNAMENT, "--no-plots", "--out", "saved")
    if "kuhn.toml" in WRITERS[name]:
        Path("out").mkdir()
        write_kuhn_ladder("out/kuhn.toml")
    inputs = contents()
    status = ladderproof(WRITERS[name]).status
    assert status == (name in ("build", "personality"))  # Four games prove nothing.
    ours = sorted(path.name for path in Path("out").iterdir() if path not in inputs)
    names = [*ours, ".x.part", "games.jsonl", "report.html", "earlier-1"]

    @settings(max_examples=2, phases=[Phase.generate])
    @given(st.sets(st.sampled_from(names)), st.binary(max_size=20))
    def check(spared, tail):
        # The first example spares nothing. Later ones leave some of the last run as it is.
        mine = {name: f"my own {name}\n".encode() + tail for name in names if name not in spared}
        for each, content in mine.items():
            if Path("out", each).is_dir():
                shutil.move(Path("out", each), tempfile.mkdtemp(dir="."))
            Path("out", each).write_bytes(content)
        ran = ladderproof(WRITERS[name])
        assert ran.status == status, ran
        assert set(mine.values()) <= set(contents().values())
        assert all(Path("out", each).exists() for each in ours)
        moved = [each for each in mine if mine[each] != contents().get(Path("out", each))]
        assert all(each in ran.err for each in moved)

    check()


def test_a_second_run_replaces_its_own_outputs_and_leaves_no_litter(ladderproof):
    project(games=4)
    ladderproof.output(TOURNAMENT, "--game-log")
    ran = ladderproof(TOURNAMENT, "--no-plots", "--seed", 1)
    assert visible() == {"results.json", "results.csv", "verdict.json", "run.json"}
    assert "aside" not in ran.err


def test_an_earlier_training_run_is_kept_as_history_and_can_be_resumed(ladderproof, few_games):
    ladderproof.output(TRAIN, "--out", "out", "--seed", 1)
    before = {path.name: data for path, data in contents().items() if path.parent.name == "out"}
    ran = ladderproof(TRAIN, "--out", "out", "--seed", 2)
    assert "earlier-1" in ran.err
    for name in ("hard.toml", "checkpoint.npz", "earlier-1/results.json"):
        assert Path("out", name).read_bytes() == before[Path(name).name]
    assert "Start" in ladderproof.output("replay out/earlier-1")
    out = ladderproof.output(TRAIN, "--out", "out", "--seed", 1, "--resume")
    assert int(out.split("resumed ")[1].split()[0]) > 0
    assert Path("out/hard.toml").read_bytes() == before["hard.toml"]


def test_forgetting_resume_costs_no_games(ladderproof):
    Path("bot.py").write_text(
        "import pathlib\n"
        "def choose(state, seed):\n"
        "    if pathlib.Path('broken').exists() and state.points == [5, 5]:\n"
        "        raise OSError\n"
        "    return state.legal_actions()[-1]\n"
    )
    project(players=[games.TIERS[0], {"name": "bot", "python": "bot.py:choose"}])
    ladderproof.output(TOURNAMENT, "--no-plots", "--out", "whole")
    ladderproof.output(TOURNAMENT, "--no-plots", "--out", "out", "--games", 2)
    Path("broken").touch()
    assert ladderproof(TOURNAMENT, "--no-plots").status == 2
    Path("broken").unlink()
    ladderproof.output(TOURNAMENT, "--no-plots", "--games", 3)
    out = ladderproof.output(TOURNAMENT, "--no-plots", "--resume")
    assert int(out.split("resumed ")[1].split()[0]) >= 40
    assert Path("out/results.json").read_bytes() == Path("whole/results.json").read_bytes()


def test_a_warm_start_in_the_output_folder_is_kept_and_the_command_names_the_copy(ladderproof):
    Path("out").mkdir()
    tuned = write_table("out/hard.toml", openness=1).read_bytes()
    for name in ("report.html", "games.jsonl", ".x.part"):
        Path("out", name).write_text(name)
    ladderproof.output(TRAIN, "--warm-start", "out/hard.toml", "--out", "out")
    assert Path("out/earlier-1/hard.toml").read_bytes() == tuned
    assert {b"report.html", b"games.jsonl", b".x.part"} <= set(contents().values())
    new = Path("out/candidate-1/hard.toml").read_text()
    assert f"--warm-start {Path('out/earlier-1/hard.toml')}" in new


def test_calibrating_again_keeps_an_edited_tier_and_drops_a_stale_one(ladderproof):
    project()
    ladderproof(CALIBRATE, "--no-plots", "--tiers", 4)
    assert {"tier-2.toml", "tier-3.toml"} <= visible()
    edit("out/tier-2.toml", "format = 1", "# Mine now.\nformat = 1")
    edit("out/ladder.toml", "format = 1", "# Remember to recalibrate.\nformat = 1")
    ladderproof(CALIBRATE, "--no-plots", "--tiers", 3)
    assert "Mine now" in Path("out/earlier-1/tier-2.toml").read_text()
    assert "recalibrate" in Path("out/earlier-1/ladder.toml").read_text()
    assert "tier-3.toml" not in visible()


def test_an_output_that_cannot_be_replaced_leaves_the_old_run_whole(ladderproof, monkeypatch):
    project(games=4)
    ladderproof.output(TOURNAMENT, "--no-plots")
    before = {name: Path("out", name).read_bytes() for name in visible()}

    def held_open(move):
        def refuse(source, target, **options):
            if "results.csv" in (Path(source).name, Path(target).name):
                raise PermissionError(errno.EACCES, "Permission denied")
            move(source, target, **options)

        return refuse

    with monkeypatch.context() as patch:
        for name in ("rename", "replace"):
            patch.setattr(os, name, held_open(getattr(os, name)))
        message = ladderproof.refusal(TOURNAMENT, "--no-plots", "--seed", 1)
    assert "results.csv" in message and "close any program" in message
    assert {name: Path("out", name).read_bytes() for name in visible()} == before
    assert "resumed 16" in ladderproof.output(TOURNAMENT, "--no-plots", "--seed", 1, "--resume")


def test_a_batch_in_a_tournaments_folder_is_what_replay_shows(ladderproof):
    project(games=4)
    ladderproof.output(TOURNAMENT, "--no-plots")
    results = Path("out/results.json").read_bytes()
    ladderproof.output(SIMULATE, "--no-plots")
    assert "easy (first)" in ladderproof.output("replay out --number 0")
    assert "results.json" not in visible()
    assert Path("out/earlier-1/results.json").read_bytes() == results
    assert "hard (first)" in ladderproof.output("replay out/earlier-1 --number 0")


def test_a_failing_render_costs_no_results(ladderproof):
    project("class Table(Scored):\n    def render(self): return 1 / 0\n", games=4)
    ran = ladderproof(TOURNAMENT)
    assert games.line_of("1 / 0") in ran.err
    assert json.loads(Path("out/results.json").read_text())["games"] == 4


def test_forgetting_resume_costs_no_lines_of_the_game_log(ladderproof, monkeypatch):
    rules = """
import os
class Table(Scored):
    made = 0
    def __init__(self, seed):
        super().__init__(seed)
        Table.made += 1
        if Table.made == int(os.environ["STOP_AT"]):
            Table.made = 0
            raise KeyboardInterrupt
"""
    project(rules, games=1200, players=games.TIERS[:1])
    for stop, status in ((1100, 130), (400, 130)):
        monkeypatch.setenv("STOP_AT", str(stop))
        assert ladderproof(TOURNAMENT, "--no-plots", "--game-log").status == status
    monkeypatch.setenv("STOP_AT", "0")
    out = ladderproof.output(TOURNAMENT, "--no-plots", "--game-log", "--resume")
    assert int(out.split()[1]) >= 450
    ladderproof.output(TOURNAMENT, "--no-plots", "--game-log", "--out", "whole")
    assert Path("out/games.jsonl").read_bytes() == Path("whole/games.jsonl").read_bytes()
