import functools
import io
import math
import os
import shutil
import sys
from dataclasses import dataclass

import pytest
import typer.main
from hypothesis import HealthCheck, settings

from ladderproof.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@dataclass
class Ran:
    status: int
    out: str
    err: str


class Command:
    """Runs `main` in this process. A line is split at its spaces, and `typed` is its input."""

    def __init__(self, monkeypatch, capsys):
        self._monkeypatch, self._capsys = monkeypatch, capsys

    def __call__(self, line, *words, typed=""):
        self._monkeypatch.setattr(sys, "argv", ["ladderproof", *line.split(), *map(str, words)])
        self._monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        self._capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        return Ran(stop.value.code or 0, *self._capsys.readouterr())

    def output(self, *words, **options):
        """What a command that must succeed prints."""
        ran = self(*words, **options)
        assert ran.status == 0, ran
        return ran.out

    def refusal(self, *words):
        """The message of a command that must exit with 2."""
        ran = self(*words)
        assert ran.status == 2, ran
        return ran.err


@pytest.fixture
def ladderproof(tmp_path, monkeypatch, capsys):
    """The command, in a scratch folder."""
    monkeypatch.chdir(tmp_path)
    return Command(monkeypatch, capsys)


@pytest.fixture(scope="session", autouse=True)
def few_checkups():
    """The games behind PPO's learning curves bear on no table, and would be most of a short run."""
    from ladderproof.training.ppo import run

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(run, "_CHECKUP_GAMES", 10)
        yield


@pytest.fixture(scope="session", autouse=True)
def few_level_games():
    """A build measures its levels until its time is up, and no verdict rests on them."""
    from ladderproof.training.building import record

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(record, "USUAL_GAMES", 1)
        yield


@pytest.fixture(scope="session", autouse=True)
def one_parser():
    """Typer builds the parser of every command at each call, and the tests make thousands."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(typer.main, "get_command", functools.cache(typer.main.get_command))
        yield


@pytest.fixture(autouse=True)
def no_heartbeat(monkeypatch):
    """What a command prints must not depend on how busy the machine is."""
    from ladderproof.envs import heartbeat

    monkeypatch.setattr(heartbeat, "SILENT_SECONDS", 86_400)


@pytest.fixture
def few_recordings(monkeypatch):
    """Pick the games that a network records from only a few."""
    monkeypatch.setattr("ladderproof.agents.staleness.recording._MOST_GAMES", 32)


@pytest.fixture
def light_checks(few_recordings, monkeypatch):
    """Also skip the check of a user's game before `train elite`, which has tests of its own."""
    monkeypatch.setattr("ladderproof.training.self_play.retrain.require_sound", lambda *_: None)


@pytest.fixture
def few_games(light_checks, monkeypatch):
    """For tests of files and commands, a survey may be rough and a comparison stay undecided."""
    monkeypatch.setattr("ladderproof.training.self_play.survey._POSITIONS", 300)
    monkeypatch.setattr("ladderproof.evaluation.comparing.retraining._FIRST_GAMES", 20)
    monkeypatch.setattr("ladderproof.evaluation.comparing.retraining._MOST_GAMES", 20)


@pytest.fixture
def stop_self_play(ladderproof, monkeypatch):
    """Call it to run a command, press Ctrl-C `after` so many generations, and get the trainer."""
    from ladderproof.training.self_play.trainer import SelfPlay

    def run(*command, after):
        advance, stopped = SelfPlay.advance, []

        def stopping(trainer, *arguments):
            if trainer.done == after:
                stopped.append(trainer)
                raise KeyboardInterrupt
            return advance(trainer, *arguments)

        with monkeypatch.context() as patch:
            patch.setattr(SelfPlay, "advance", stopping)
            patch.setattr("ladderproof.training.self_play.run._SAVE_SECONDS", 0)
            assert ladderproof(*command).status != 0
        (trainer,) = stopped
        return trainer

    return run


@pytest.fixture
def untimed_build(few_recordings, monkeypatch):
    """Call it to give `build` its sizes, which the clock would otherwise find."""
    from ladderproof.agents.core import is_exact
    from ladderproof.evaluation.running import Deadline
    from ladderproof.training.building import budget, build, landmarks, start
    from ladderproof.training.building.pace import GamePace
    from ladderproof.training.building.request import BuildRequest
    from ladderproof.training.self_play.settings import SelfPlaySettings

    def fix(generations=12, games=40, aiming=200, proving=60, sketch=False, level_margin=1):
        sizes = {"generations": generations, "games": games, "blocks": 1, "channels": 128}
        proof = budget.Proof(
            simulations=2, aiming=aiming, proving=proving, watching=max(aiming // 20, 2)
        )

        def plan(*_, needs_table, **__):
            steps = 2000 * (needs_table and not sketch)
            return budget.Budget(hard_steps=steps, proving_seconds=1), sketch, "The plan"

        def costs(games, *_):
            is_searched = is_exact(games[0]) and not games[0].copy_fault
            return budget.Costs(plain=1e-6, simulation=1e-6 if is_searched else math.inf)

        def best_proof(costs, *_):
            return proof if costs.simulation < 1e9 else proof.model_copy(update={"simulations": 0})

        def settings(minutes, **given):
            return SelfPlaySettings(**given, **sizes)

        monkeypatch.setattr(start, "time_game", lambda _: GamePace(1e-5, 10))
        monkeypatch.setattr(build, "free_cores", lambda workers: workers)
        monkeypatch.setattr(build, "guessed_costs", costs)
        monkeypatch.setattr(build, "timed_costs", lambda guessed, *_: guessed)
        monkeypatch.setattr(build, "plan_budget", plan)
        monkeypatch.setattr(BuildRequest, "seconds_left", 600)
        monkeypatch.setattr(Deadline, "seconds_left", 600)
        monkeypatch.setattr(landmarks, "_LEVEL_MARGIN", level_margin)
        monkeypatch.setattr(budget.Costs, "games_in", lambda *_: proving)
        monkeypatch.setattr(build, "SelfPlaySettings", settings)
        monkeypatch.setattr(budget.Costs, "best_proof", best_proof)

    return fix


QUIET = "--disable-background-networking --disable-component-update --disable-sync --disable-quic"


@pytest.fixture(scope="module")
def playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, playwright):
    names = {"chromium": ["chromium", "google-chrome"], "firefox": ["firefox-esr", "firefox"]}
    path = next(filter(None, map(shutil.which, names[request.param])), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {request.param} on PATH")
    options = {"args": QUIET.split()} if request.param == "chromium" else {"channel": "moz-firefox"}
    with getattr(playwright, request.param).launch(executable_path=path, **options) as launched:
        yield launched
