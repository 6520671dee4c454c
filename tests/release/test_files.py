"""Files that release 0.1.0 wrote keep opening, and keep giving the same results.

`make_files.py` made them, and `files/record.json` has the commands. These tests use the command
and the documented imports alone. Of a game with luck they hold what was played, and not how many
of its games count as distinct, nor the intervals that follow from that.
"""

import csv
import json
import lzma
import os
import re
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

from ladderproof.agents import load_player, load_table, save_table
from ladderproof.envs import make_game
from ladderproof.evaluation import judge, load_results

FILES = Path(__file__).parent / "files"
RECORD = json.loads((FILES / "record.json").read_text(encoding="utf-8"))
QUICK = "--no-plots --workers 1"
LUCKY = {"cards", "long-cards", "coins"}
COUNTING = {"distinct_games", "trace", "low", "high"}
FORMS = ["toml", "csv", "xlsx"]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """Work in an unpacked copy of the files."""
    for path in FILES.rglob("*"):
        if path.is_file():
            data, copy = path.read_bytes(), tmp_path / path.relative_to(FILES)
            if path.suffix == ".xz":
                data, copy = lzma.decompress(data), copy.with_suffix("")
            if path.name == "setup.json":
                data = data.replace(b"<PROJECT>", tmp_path.as_posix().encode())
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(data)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.fixture
def run(ladderproof):
    """Run a command that must succeed."""

    def run(line):
        ran = ladderproof(line)
        assert ran.status == 0, ran.out + ran.err
        return ran

    return run


def read(*parts):
    return json.loads(Path(*parts).read_text(encoding="utf-8"))


def leaves(data, place=()):
    if not data or not isinstance(data, dict | list):
        return {place: data}
    items = data.items() if isinstance(data, dict) else enumerate(data)
    return {at: leaf for key, part in items for at, leaf in leaves(part, (*place, key)).items()}


def assert_holds(new, pinned, but=frozenset()):
    """Every pinned value is still there. A float may differ in the last digit that was kept."""
    found = leaves(new)
    for place, value in leaves(pinned).items():
        if not but & set(place):
            digit = 0.1 if place[-1] in ("elo", "error") else 1e-6
            wanted = pytest.approx(value, abs=1.5 * digit) if isinstance(value, float) else value
            assert found.get(place, "absent") == wanted, place


def assert_same_tournament(folder, name):
    new, pinned = Path(folder), Path("tournaments", name)
    if (pinned / "games.jsonl").exists():
        assert (new / "games.jsonl").read_bytes() == (pinned / "games.jsonl").read_bytes()
    if name in LUCKY:
        assert_holds(read(new, "results.json"), read(pinned, "results.json"), but=COUNTING)
        return
    for file in ("results.json", "results.csv"):
        assert (new / file).read_bytes() == (pinned / file).read_bytes()
    wording = {"headline", "findings"}
    assert_holds(read(new, "verdict.json"), read(pinned, "verdict.json"), but=wording)


def assert_same_simulation(folder, name):
    pinned = read("simulations", name, "metrics.json")
    assert_holds(read(folder, "metrics.json"), pinned, but=COUNTING if name in LUCKY else set())


def assert_plays_as_pinned(path, pinned):
    for row in RECORD["players"][pinned]:
        game = make_game("cell-division", row["board"])
        player = load_player(path, game)
        agent, state, moves = player.agent(game), game.new_state(0), []
        while state.to_move() is not None:
            moves.append(agent.choose_action(state, 7, moves))
            state.play(moves[-1])
        assert " ".join(map(str, moves)) == row["moves"]
        assert player.fingerprint(game) == row["fingerprint"]


def resumed(ran, what):
    return int(re.search(rf"resumed (\d+) {what}", ran.out + ran.err)[1])


@pytest.mark.parametrize("name", ["draft.toml", *(f"table.{form}" for form in FORMS)])
def test_a_table_opens_whole(name):
    table = load_table(f"tables/{name}")
    weights = {"immediate_ai": 1, "immediate_opp": 0.75, "openness": 0.300001, "edge": -0.125}
    assert (table.game, table.weights, table.temperature) == ("cell-division", weights, 0.02)
    assert_plays_as_pinned(f"tables/{name}", "tables/table.toml")
    save_table(table, "again.toml", make_game("cell-division"))
    again, draft = (Path(p).read_text("utf-8") for p in ("again.toml", "tables/draft.toml"))
    assert_holds(tomllib.loads(again), tomllib.loads(draft), but={"format"})


@pytest.mark.parametrize("path", ["teacher/teacher.npz", "elite/elite.npz"])
def test_a_network_plays_the_same_moves(path):
    assert_plays_as_pinned(path, path)
    digest = load_player(path, make_game("cell-division")).describe()["digest"]
    assert digest == read(path.replace(".npz", ".json"))["digest"]


@pytest.mark.parametrize("name", ["cards.csv", "cards.xlsx"])
def test_a_card_list_opens_whole(run, name):
    run(f"convert {name} again.csv")
    again, written = (
        {row["name"]: row for row in csv.DictReader(Path(p).read_text("utf-8-sig").splitlines())}
        for p in ("again.csv", "cards.csv")
    )
    assert_holds(again, {k: row | {"copies": row["copies"] or "1"} for k, row in written.items()})


@pytest.mark.parametrize("name", [name for name in RECORD["tournaments"] if "long" not in name])
def test_a_ladder_plays_the_same_games(run, name):
    run(f"{RECORD['tournaments'][name]} {QUICK} --out new")
    assert_same_tournament("new", name)


@pytest.mark.parametrize("name", RECORD["simulations"])
def test_a_simulation_gives_the_same_metrics(run, name):
    run(f"{RECORD['simulations'][name]} {QUICK} --out new")
    assert_same_simulation("new", name)


@pytest.mark.parametrize("name", RECORD["tournaments"])
def test_saved_results_open_whole_and_are_judged_the_same(name):
    folder = Path("tournaments", name)
    results, pinned = load_results(folder), read(folder, "verdict.json")
    assert_holds(results.data, read(folder, "results.json"), but={"format"})
    assert judge(results).status == pinned["status"]
    for step in pinned["steps"]:
        for figure in ("share", "diff"):
            found = getattr(results, figure)(step["board"], step["upper"], step["lower"])
            known = {key: value for key, value in step[figure].items() if value is not None}
            assert_holds({key: getattr(found, key) for key in known}, known)


@pytest.mark.parametrize("folder", ["tournaments/cards", "tournaments/coins", "calibrated"])
def test_a_report_is_drawn_from_a_saved_folder(run, folder):
    before = Path(folder, "results.json").read_bytes()
    ran = run(f"report {folder}")
    assert "no games to step through" not in ran.out + ran.err
    page = Path(folder, "report.html").read_text(encoding="utf-8")
    assert all(player in page for player in load_results(folder).players)
    assert Path(folder, "win_rate.png").read_bytes().startswith(b"\x89PNG")
    assert Path(folder, "calibration.png").exists() == (folder == "calibrated")
    assert Path(folder, "results.json").read_bytes() == before


@pytest.mark.parametrize("name", sorted(p.name.split(".")[0] for p in FILES.glob("printed/*")))
def test_a_saved_game_reads_the_same(run, name):
    line, _, printed = Path("printed", f"{name}.txt").read_text(encoding="utf-8").partition("\n")
    # A card game's replay has since become short, unless it is asked for in full.
    assert printed in run(line + " --full" * line.startswith("replay")).out


def test_saved_tournaments_are_compared(run):
    out = run("diff tournaments/plain tournaments/replaced").out
    assert "Changed players: hard." in out
    assert re.search(r"Of 4 cells, .* 1 (is|are) unchanged", out)


def test_a_saved_simulation_is_compared_with_a_new_one(run):
    run(f"{RECORD['simulations']['cells']} {QUICK} --players hard,easy --out new")
    out = run("diff simulations/cells new").out
    for folder in ("simulations/cells", "new"):
        assert f"{read(folder, 'metrics.json')['first_player_win_rate']:.1%}" in out


@pytest.mark.parametrize("name", ["tables", "outside", "cards"])
def test_a_ladder_passes_its_baseline(run, name):
    out = run(f"gate {name}.toml --baseline baselines/{name}.json --workers 1").out
    assert "Ladder gate: passed" in out
    assert "--accept" not in out, "a fingerprint has changed"


def test_a_baseline_still_catches_a_changed_player(ladderproof):
    table = Path("tables/table.toml")
    table.write_text(table.read_text("utf-8").replace("-0.125", "3.0"), "utf-8")
    ran = ladderproof("gate tables.toml --baseline baselines/tables.json --workers 1")
    assert (ran.status, "--accept mine" in ran.out) == (1, True)


@pytest.mark.parametrize("name", ["cells", "cards"])
def test_metrics_pass_their_baseline(run, ladderproof, name):
    gate = f"gate --baseline baselines/metrics-{name}.json --metrics"
    run(f"{RECORD['simulations'][name]} {QUICK} --out new")
    for folder in (f"simulations/{name}", "new"):
        assert "Balance gate: held" in run(f"{gate} {folder}").out
    run(f"{RECORD['simulations'][name]} {QUICK} --players random --out other")
    assert ladderproof(f"{gate} other").status == 1


@pytest.mark.parametrize(
    ("name", "whole", "assert_same"),
    [
        ("tournament", "long", assert_same_tournament),
        ("cards", "long-cards", assert_same_tournament),
        ("simulation", "cells", assert_same_simulation),
    ],
)
def test_a_stopped_run_ends_as_an_unbroken_one(run, name, whole, assert_same):
    done = sum(work["done"] for work in read("stopped", name, ".progress.json")["work"].values())
    ran = run(f"{RECORD['stopped'][name]} {QUICK} --resume --out stopped/{name}")
    assert resumed(ran, "games") == done > 0
    assert_same(f"stopped/{name}", whole)


def test_a_checkpoint_exports_the_same_table(run):
    pinned = load_table("hard/hard.toml")
    Path("hard/hard.toml").unlink()
    Path("hard").rename("trained")  # As a name, `hard` is the shipped player.
    run("export trained --out again.toml")
    again = load_table("again.toml")
    assert again == pinned
    assert_holds(dict(again.origin), dict(pinned.origin))


@pytest.mark.parametrize(
    "settings", ["--settings settings.toml", "--seed 3 --steps 200 --boards 4 --envs 8"]
)
def test_a_checkpoint_resumes(run, settings):
    """Resuming refuses any changed setting, so this holds the file's keys and the defaults too."""
    line = f"train hard {settings} --ladder plain.toml {QUICK} --out hard --resume"
    pinned = load_table("hard/hard.toml")
    Path("hard/hard.toml").unlink()
    assert resumed(run(line), "steps") == pinned.origin["steps"]
    assert load_table("hard/hard.toml") == pinned
    assert resumed(run(f"{line} --steps 400"), "steps") == pinned.origin["steps"]
    assert load_table("hard/hard.toml").origin["steps"] >= 400


def real_weights(path):
    """Of each of the four layers, as docs/guides/elite.md lays the file out."""
    with np.load(path) as file:
        layers = [(file[f"weights_{i}"], file[f"shifts_{i}"]) for i in range(4)]
    return [(weights.T / 2.0**shifts).ravel() for weights, shifts in layers]


def test_a_networks_run_resumes(run):
    before, stopped = real_weights("teacher/teacher.npz"), read("teacher/teacher.json")["spent"]
    ran = run(f"{RECORD['teacher']} --resume")
    played = [int(number) for number in re.findall(r"generation (\d+)/12", ran.out + ran.err)]
    assert played == list(range(stopped["generations"] + 1, 13))
    assert read("teacher/teacher.json")["spent"]["positions"] > stopped["positions"]
    # The last steps differ between processors, but they only bend what came before.
    for old, new in zip(before, real_weights("teacher/teacher.npz"), strict=True):
        assert (new != old).any()
        assert np.corrcoef(new, old)[0, 1] > 0.85


def test_a_calibrated_ladder_plays_the_same_games(run):
    run(f"tournament calibrated/ladder.toml {QUICK} --out new")
    assert Path("new/results.json").read_bytes() == Path("calibrated/results.json").read_bytes()


def test_a_calibrated_folder_is_not_taken_for_a_designers_own(run):
    run(f"calibrate --tiers 2 --boards 4 --games 100 --tolerance 15 {QUICK} --out calibrated")
    assert load_results("calibrated").tiers == ["easy", "hard"]


@pytest.mark.parametrize("name", RECORD["exports"])
def test_an_export_keeps_all_that_it_held(run, name):
    """TypeScript and the vectors may gain parts. JSON, which users' ports read, is the same."""
    run(f"{RECORD['exports'][name]} --out new/{name}")
    new, old = (Path(folder, name).read_text(encoding="utf-8") for folder in ("new", "export"))
    if name.endswith(".json"):
        assert new == old
    offered = re.findall(r'(?m)^(?:export .*| +\{?".*)$', old)
    assert len(offered) > 5
    assert [line for line in new.splitlines() if line in offered] == offered
    vectors = Path(name).with_suffix(".vectors.json")
    new, old = (json.loads(Path(folder, vectors).read_bytes()) for folder in ("new", "export"))
    for position in new["positions"]:
        del position["chance"]
        position.pop("levels", None)
    new.pop("nextLevels", None)
    assert new == old


def test_an_onnx_export_computes_the_same(run):
    """Its bytes depend on the onnx package. Its sums are whole numbers, so they are exact."""
    import onnxruntime

    run("export elite/elite.npz --out new.onnx")
    inputs = {
        "planes": (np.arange(2 * 25 * 17) ** 2 % 23).astype(np.uint8).reshape(2, 5, 5, 17),
        "plies_left": np.array([17, 16], np.int64),
        "legal": np.arange(50).reshape(2, 25) % 3 > 0,
    }
    new, pinned = (
        onnxruntime.InferenceSession(path).run(["move", "logits"], inputs)
        for path in ("new.onnx", "export/elite.onnx")
    )
    assert len(np.unique(pinned[1])) > 10
    assert [part.tolist() for part in new] == [part.tolist() for part in pinned]
