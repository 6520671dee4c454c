"""Every stored file, damaged field by field, gives exit 2 or the right answer."""

import copy
import json
import os
import random
import re
import shutil
import tomllib
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest
import tomlkit
from ladders import write_ladder
from networks import write_kuhn_ladder
from small_games import project

from ladderproof.envs import InputError
from ladderproof.evaluation import judge, load_results

GONE = object()
DAMAGE = [GONE, None, "x", -1, 999, 10**400, 0.5, float("nan"), True, [], {}, [None]]
TRIES = int(os.environ.get("DAMAGE_TRIES", "1"))
"""Kinds of damage for each field. 12 is all."""

TOURNAMENT = "tournament ladder.toml --no-plots --workers 1 --out run"
SIMULATE = "simulate --ladder ladder.toml --players easy,hard --games 6 --no-plots --workers 1"
CSV, METRICS = "run/results.csv", "runs/simulate/metrics.json"
BATCH_GATE = f"gate --metrics {METRICS} --baseline batch.json"
GATE = "gate ladder.toml --workers 1"
TRAIN = "train hard --ladder two.toml --steps 1 --envs 2 --no-plots --workers 1 --out run"
TEACH = (
    "train teacher --boards 3 --generations 1 --games 2 --simulations 2 --blocks 1 --channels 32 "
    "--imitation 1 --out run"
)
LEARN = "train elite --game openspiel:kuhn_poker --generations 1 --games 2 --blocks 1 --out run"
LEARN += " --no-tournament --no-plots --workers 1"
BLENDS = "sweep blend --ladder ladder.toml --points 2 --games 20 --workers 1 --no-plots"
TUNE = (
    "tune --ladder ladder.toml --target turns=10 --vary gain=2:3 --games 100 --workers 1 --out run"
)
PERSONALITY = (
    "personality bold --ladder kuhn.toml --like easy --more Bet --games 2 --workers 1 --out run"
)
EXPORT = "export hard.toml --to json --out x.json"


def figures(ran):
    """A command's status and the decimal figures that it printed. Names may be any text."""
    return ran.status, re.findall(r"\d+\.\d+|\d+%", ran.out)


def verdict(ladderproof):
    try:
        found = judge(load_results("run"))
    except InputError:
        return 2, None
    return 0, [(step.share.value, [*step.judgements]) for step in found.steps]


def moves(command):
    def answer(ladderproof):
        ran = ladderproof(command)
        return ran.status, re.findall(r"^\d+\. .*: (\d+)", ran.out, re.M)

    return answer


def then_reading(command, path):
    def answer(ladderproof):
        status = ladderproof(command).status
        return status, status or Path(path).read_bytes()

    return answer


def exported(ladderproof):
    status = ladderproof("export run --out x.toml").status
    return status, status or [*tomllib.loads(Path("x.toml").read_text())["weights"]]


def printed(command):
    return lambda ladderproof: figures(ladderproof(command))


def drawn(folder):
    return status_of(f"report {folder}")


def status_of(command):
    return lambda ladderproof: (ladderproof(command).status, None)


class Case(NamedTuple):
    made_by: list[str]
    path: str
    answer: Callable
    may_fail: bool = False
    """A baseline that was changed to other good values rightly fails the gate."""


CASES = {
    "results, judged": Case([TOURNAMENT], "run/results.json", verdict),
    "results, replayed": Case([TOURNAMENT], "run/results.json", moves("replay run --number 3")),
    "results that played on": Case([f"{TOURNAMENT} --until-decided"], "run/results.json", verdict),
    "results from start positions": Case(
        [f"{TOURNAMENT} --starts starts.txt"], "run/results.json", moves("replay run --number 3")
    ),
    "gauntlet": Case([f"{TOURNAMENT} --gauntlet hard"], "run/gauntlet.json", drawn("run")),
    "gauntlet's record": Case(
        [f"{TOURNAMENT} --gauntlet hard --anchor easy --timing"], "run/run.json", drawn("run")
    ),
    "blend sweep": Case([BLENDS], "runs/sweep/sweep.json", drawn("runs/sweep")),
    "run record": Case([TOURNAMENT], "run/run.json", moves("replay run --number 3")),
    "progress": Case(
        [TOURNAMENT],
        "run/.progress.json",
        then_reading(f"{TOURNAMENT} --resume", CSV),
    ),
    "list of files": Case([TOURNAMENT], "run/.ladderproof.json", then_reading(TOURNAMENT, CSV)),
    "baseline": Case([f"{GATE} --init"], "baseline.json", status_of(GATE), may_fail=True),
    "metrics": Case(
        [SIMULATE, f"{BATCH_GATE} --init"],
        METRICS,
        status_of(BATCH_GATE),
        True,
    ),
    "batch baseline": Case(
        [SIMULATE, f"{BATCH_GATE} --init"], "batch.json", status_of(BATCH_GATE), may_fail=True
    ),
    "matchups": Case(
        ["simulate --boards 3,4 --games 2 --no-plots --workers 1 --out run"],
        "run/matchups.json",
        drawn("run"),
    ),
    "levels": Case(
        ["levels --ladder kuhn.toml --games 8 --workers 1"],
        "levels.json",
        status_of("export --ladder kuhn.toml --out tiers.ts --positions 1"),
    ),
    "personality": Case([PERSONALITY], "run/personality.json", drawn("run")),
    "tuned": Case([TUNE], "run/tuned.json", drawn("run")),
    "setup": Case([SIMULATE], "runs/simulate/setup.json", moves("replay runs/simulate --number 2")),
    "checkpoint, exported": Case([TRAIN], "run/checkpoint.npz", exported),
    "checkpoint, resumed": Case([TRAIN], "run/checkpoint.npz", status_of(f"{TRAIN} --resume")),
    "network": Case(
        [TEACH], "run/teacher.npz", printed("compare run/teacher.npz easy --boards 3 --games 2")
    ),
    "network training": Case([TEACH], "run/progress.npz", status_of(f"{TEACH} --resume")),
    "dense network": Case(
        [LEARN],
        "run/elite.npz",
        status_of("compare run random --game openspiel:kuhn_poker --games 2 --workers 1"),
    ),
    "self-play": Case([LEARN], "run/self-play.npz", status_of(f"{LEARN} --resume")),
    "table": Case(["export hard --out hard.toml"], "hard.toml", status_of(EXPORT)),
    "ladder": Case([], "ladder.toml", status_of(f"{TOURNAMENT} --games 2")),
}


def read(path):
    if path.suffix == ".npz":
        with zipfile.ZipFile(path) as archive:
            return json.loads(archive.read("header.json"))
    return (tomllib if path.suffix == ".toml" else json).loads(path.read_text(encoding="utf-8"))


def write(path, data):
    if path.suffix == ".npz":
        with zipfile.ZipFile(path) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in (members | {"header.json": json.dumps(data)}).items():
                archive.writestr(name, content)
    else:
        path.write_text((tomlkit if path.suffix == ".toml" else json).dumps(data), encoding="utf-8")


def fields(data, place=()):
    """Every place in `data`. Of a long list of rows, the second stands for all."""
    items = data.items() if isinstance(data, dict) else enumerate(data)
    if isinstance(data, list) and len(data) > 1 and isinstance(data[0], dict | list):
        items = [(1, data[1])]
    for key, value in items:
        yield (*place, key)
        if isinstance(value, dict | list):
            yield from fields(value, (*place, key))


def damaged(data, place, value):
    data = holder = copy.deepcopy(data)
    for key in place[:-1]:
        holder = holder[key]
    if value is GONE:
        del holder[place[-1]]
    else:
        holder[place[-1]] = value
    return data


def drop_candidates(folder):
    """A later training run in the folder would be resumed in place of the damaged one."""
    for candidate in folder.glob("candidate-*"):
        shutil.rmtree(candidate)


@pytest.mark.parametrize("name", CASES)
def test_damage_gives_exit_2_or_the_right_answer(ladderproof, few_games, name):
    case, chance = CASES[name], random.Random(name)
    project(games=6)
    write_ladder("two.toml", "medium", "hard", games=2, boards=[3])
    Path("starts.txt").write_text("0 1\n2\n")
    if "kuhn.toml" in " ".join(case.made_by):
        write_kuhn_ladder("kuhn.toml")
    for command in case.made_by:
        assert ladderproof(command).status == (command == PERSONALITY)  # Its games are too few.
    path = Path(case.path)
    data, whole, right = read(path), path.read_bytes(), case.answer(ladderproof)
    assert right[0] == 0
    drop_candidates(path.parent)
    kinds = [each for each in DAMAGE if path.suffix != ".toml" or each not in (None, [None])]
    wrong, refused = [], 0
    # A network file without `simulations` is a good one, of a player that doesn't search.
    for place in (place for place in fields(data) if place != ("simulations",)):
        for value in chance.sample(kinds, min(TRIES, len(kinds))):
            path.write_bytes(whole)
            write(path, damaged(data, place, value))
            try:
                found = case.answer(ladderproof)
            except Exception as error:
                found = -1, repr(error)[:100]
            drop_candidates(path.parent)
            refused += found[0] == 2
            if found != right and found[0] not in (2, 1 if case.may_fail else 2):
                wrong.append((place, "gone" if value is GONE else repr(value)[:9], found))
    for cut in (0, len(whole) // 2):
        path.write_bytes(whole[:cut])
        assert case.answer(ladderproof)[0] in (2, *[0] * (path.suffix == ".toml" or "list" in name))
    assert not wrong, "\n".join(map(str, wrong))
    assert refused or name == "list of files"
