import io
import sys
from dataclasses import dataclass

import pytest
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
