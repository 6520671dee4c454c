"""A run's folder records its kind, and folders that record none still open."""

import json
import shutil
from pathlib import Path

import pytest
from small_games import project

from ladderproof.envs.io import OutputFolder, find_run
from ladderproof.envs.io.manifest import MANIFEST

RELEASE = Path(__file__).parents[1] / "release"
TOURNAMENT = "tournament ladder.toml --games 4 --no-plots --workers 1 --out out"
SIMULATE = "simulate --ladder ladder.toml --players easy,hard --games 4 --no-plots --workers 1"


def recorded(folder):
    manifest = json.loads(Path(folder, MANIFEST).read_text())
    return manifest["format"], manifest["kind"], manifest["main_file"]


@pytest.mark.parametrize(
    ("folder", "kind"),
    [
        ("files/tournaments/plain", "tournament"),
        ("files/simulations/cells", "batch"),
        ("files/stopped/tournament", None),
        ("bccb6ff/files/done/plain", "tournament"),
        ("bccb6ff/files/done/build", "tournament"),
        ("bccb6ff/files/done/hard/earlier-1", "tournament"),
        ("bccb6ff/files/done/gauntlet", "gauntlet"),
        ("bccb6ff/files/done/elite", "training"),
        ("bccb6ff/files/done/impact", "batch"),
        ("bccb6ff/files/done/sweep-weight", "sweep"),
        ("bccb6ff/files/done/sweep-number", "sweep"),
        ("bccb6ff/files/done/sweep-blend", "blend sweep"),
        ("bccb6ff/files/done/tune", "tune"),
        ("bccb6ff/files/done/people", "people"),
        ("bccb6ff/files/done/diff", "diff"),
        ("bccb6ff/files/done/exploit", None),
    ],
)
def test_the_kind_of_a_folder_that_a_release_wrote_is_inferred(folder, kind):
    assert (RELEASE / folder).is_dir()
    run = find_run(RELEASE / folder)
    assert (run and run.kind) == kind


def test_a_stray_file_does_not_change_what_a_folder_holds(ladderproof):
    project()
    ladderproof.output(TOURNAMENT)
    ladderproof.output(SIMULATE, "--out", "batch")
    shutil.copy("out/results.json", "batch")
    assert "dealt by seed" in ladderproof.output("replay batch --number 0")
    assert "hard (first)" in ladderproof.output("replay out --number 0")


def test_a_run_that_is_set_aside_takes_its_kind_along(ladderproof):
    project()
    ladderproof.output(TOURNAMENT)
    ladderproof.output(SIMULATE, "--out", "out")
    assert recorded("out") == (2, "batch", "metrics.json")
    assert recorded("out/earlier-1") == (2, "tournament", "results.json")


def test_a_diff_beside_a_run_leaves_its_kind_and_opens_by_its_own_name(ladderproof):
    project()
    ladderproof.output(TOURNAMENT)
    ladderproof.output("diff out out --no-plots --out out")
    assert recorded("out") == (2, "tournament", "results.json")
    assert find_run(Path("out/diff.json")).kind == "diff"


def test_renamed_results_and_a_damaged_manifest_still_open(ladderproof):
    project()
    ladderproof.output(TOURNAMENT)
    ladderproof.output(SIMULATE, "--out", "batch")
    assert find_run(Path(shutil.copy("out/results.json", "a.json"))).kind == "tournament"
    assert find_run(Path(shutil.copy("batch/metrics.json", "b.json"))).kind == "batch"
    Path("out", MANIFEST).write_text("{")
    assert "hard (first)" in ladderproof.output("replay out --number 0")


def test_a_new_run_has_no_kind_until_it_is_finished_and_then_keeps_it(tmp_path):
    OutputFolder(tmp_path, "simulate").write({"metrics.json": "{}"}, kind="batch")
    folder = OutputFolder(tmp_path, "build")
    folder.write({"ladder.toml": ""})
    assert recorded(tmp_path) == (2, None, None) and find_run(tmp_path) is None
    folder.write({"run.json": "{}", "results.json": "{}"}, kind="tournament")
    folder.write({"baseline.json": "{}"})
    assert recorded(tmp_path) == (2, "tournament", "results.json")
