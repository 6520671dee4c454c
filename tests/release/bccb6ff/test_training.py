"""What release bccb6ff built and trained keeps its moves, and its stopped training carries on."""

from pathlib import Path

import numpy as np
import pytest

from ladderproof.agents import load_player, load_table
from ladderproof.envs import make_game
from ladderproof.evaluation import load_ladder

from ..make_files import moves_of
from ..test_files import assert_holds, read, resumed
from .pinned import FINISHED, RECORD, unpack


@pytest.mark.parametrize("folder", ["done/build", "done/elite", "stopped/elite"])
def test_every_network_keeps_its_moves_and_its_fingerprint(folder):
    unpack(folder)
    networks = {path: row for path, row in RECORD["networks"].items() if path.startswith(folder)}
    assert len(networks) >= 3
    for path, pinned in networks.items():
        game = make_game(pinned["game"])
        player = load_player(path, game)
        assert moves_of(player, game) == pinned["moves"], path
        assert player.fingerprint(game) == pinned["fingerprint"], path


def test_a_built_ladder_passes_its_own_gate(ladderproof):
    unpack("done/build/*.*")
    line = "gate done/build/ladder.toml --baseline done/build/baseline.json --workers 1"
    assert "--accept" not in ladderproof.output(line), "a fingerprint has changed"


def test_a_stopped_build_carries_on_with_the_elite_that_it_trained(ladderproof):
    """It was stopped after its tiers were found, and before they were proved."""
    unpack("stopped/build", "done/build/*.*")
    done = sum(work["done"] for work in read("stopped/build/.progress.json")["work"].values())
    ran = ladderproof(f"{RECORD['build']} --resume --out stopped/build")
    assert ran.status in FINISHED, ran.err
    assert resumed(ran, "games") == done > 0
    new, pinned = (load_ladder(f"{folder}/build/ladder.toml") for folder in ("stopped", "done"))
    assert list(new.players) == list(pinned.players)
    assert new.players["elite"].describe()["simulations"] == 2
    assert_same_weights("stopped/build/elite.npz", "done/build/elite.npz", likeness=0.9999)
    assert Path("stopped/build/export/tiers.ts").is_file()
    assert Path("stopped/build/baseline.json").is_file()


def assert_same_weights(path, other, likeness):
    """Compare the first layers, as docs/reference/networks.md lays them out."""
    layers = []
    for each in (path, other):
        with np.load(each) as file:
            layers.append((file["board_0/weights_0"].T / 2.0 ** file["board_0/shifts_0"]).ravel())
    assert np.corrcoef(*layers)[0, 1] > likeness


def trained(folder, pattern):
    """The files of this kind in a run's folder, which may be beside the live player or be it."""
    return [path for path in Path(folder).rglob(pattern) if "earlier-" not in path.as_posix()]


def test_stopped_self_play_carries_on_from_its_weights(ladderproof):
    unpack("stopped/elite")
    ran = ladderproof(f"{RECORD['elite']} --resume --out stopped/elite")
    assert ran.status in FINISHED, ran.err
    assert resumed(ran, "generations") == 2
    # The last steps differ between processors, but they only bend what came before.
    (last,) = trained("stopped/elite", "4.npz")
    assert_same_weights(last, "done/elite/elite.npz", likeness=0.95)


def test_a_tables_run_resumes_with_more_steps(ladderproof):
    unpack("done/hard")
    steps = load_table("done/hard/hard.toml").origin["steps"]
    ran = ladderproof(f"{RECORD['hard']} --steps {2 * steps} --resume --out done/hard")
    assert ran.status in FINISHED, ran.err
    assert resumed(ran, "steps") == steps
    assert 2 * steps in [
        load_table(path).origin["steps"] for path in trained("done/hard", "*.toml")
    ]


@pytest.mark.parametrize("folder", ["done/hard", "done/hard/earlier-1", "done/build/training/hard"])
def test_a_runs_folder_stands_for_its_table(ladderproof, folder):
    unpack(folder)
    ladderproof.output(f"export {folder} --out again.toml")
    again, pinned = load_table("again.toml"), load_table(f"{folder}/hard.toml")
    assert again == pinned
    assert_holds(dict(again.origin), dict(pinned.origin))


def test_history_lists_the_saved_runs(ladderproof):
    unpack("done/hard", "done/elite/*.json")
    out = ladderproof.output("history done")
    outcome = read("done/hard/verdict.json")["retrain"]["outcome"]
    assert [word for word in ("earlier-1", "first", "elite", outcome) if word not in out] == []
