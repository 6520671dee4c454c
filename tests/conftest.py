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


@pytest.fixture
def ladderproof(tmp_path, monkeypatch, capsys):
    """Run the command in this process, in a scratch folder. A string is split at its spaces."""
    monkeypatch.chdir(tmp_path)

    def run(line, *words):
        monkeypatch.setattr(sys, "argv", ["ladderproof", *line.split(), *map(str, words)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        return Ran(stop.value.code or 0, *capsys.readouterr())

    return run
